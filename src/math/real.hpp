#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "base/portable.hpp"

// Contact laws are written once for any number type. These give `double` the vocabulary of a pack.
namespace scree {

using std::abs;
using std::cos;
using std::exp;
using std::log;
using std::nearbyint;
using std::sin;
using std::sqrt;

constexpr double min(double a, double b) { return a < b ? a : b; }
constexpr double max(double a, double b) { return a > b ? a : b; }
constexpr double select(bool condition, double yes, double no) { return condition ? yes : no; }

/// The unsigned integers that hold the bits of a number type.
template <class Real>
struct BitsOf {
  using Type = std::uint64_t;
};

// Libraries round their exponentials and logarithms differently. These are good to two units in the
// last place, and give the same bits for a pack, a `double` and a GPU.
namespace elementary {

inline constexpr int mantissa_bits = 52;
/// Added to a small whole number, this leaves it, as a biased exponent, in the lowest bits.
inline constexpr double exponent_carrier = 0x1p52 + 1023;
/// The first part of ln 2 is short enough for its multiples to be exact.
// NOLINTNEXTLINE(modernize-use-std-numbers)
inline constexpr double ln2_high = 0x1.62e42feep-1;
inline constexpr double ln2_low = 0x1.a39ef35793c76p-33;

template <class Real>
SCREE_PORTABLE Real two_to_the(const Real& whole) {
  using Bits = typename BitsOf<Real>::Type;
  return std::bit_cast<Real>(std::bit_cast<Bits>(whole + Real(exponent_carrier)) << mantissa_bits);
}

template <class Real>
SCREE_PORTABLE Real exponent_of(const Real& positive) {
  using Bits = typename BitsOf<Real>::Type;
  const Bits biased = std::bit_cast<Bits>(positive) >> mantissa_bits;
  return std::bit_cast<Real>(biased | std::bit_cast<Bits>(Real(0x1p52))) - Real(exponent_carrier);
}

/// 1/first! + x/(first+1)! + ... up to `last`, with `coefficient` = 1/first!.
template <int first, int last, class Real>
SCREE_PORTABLE Real exponential_series(const Real& x, double coefficient) {
  if constexpr (first == last) {
    return Real(coefficient);
  } else {
    return coefficient + x * exponential_series<first + 1, last>(x, coefficient / (first + 1));
  }
}

/// 1/first + x/(first+2) + ... up to `last`.
template <int first, int last, class Real>
SCREE_PORTABLE Real odd_series(const Real& x) {
  if constexpr (first == last) {
    return Real(1.0 / first);
  } else {
    return 1.0 / first + x * odd_series<first + 2, last>(x);
  }
}

}  // namespace elementary

/// It levels off at the ends of the range of normal numbers.
template <class Real>
SCREE_PORTABLE Real exponential(const Real& argument) {
  using namespace elementary;
  const Real x = min(max(argument, Real(-708)), Real(709));
  const Real twos = nearbyint(x * Real(1 / (ln2_high + ln2_low)));
  const Real rest = (x - twos * Real(ln2_high)) - twos * Real(ln2_low);
  return two_to_the(twos) * exponential_series<0, 13>(rest, 1);
}

/// An argument under 1e-300 counts as that.
template <class Real>
SCREE_PORTABLE Real logarithm(const Real& argument) {
  using namespace elementary;
  const Real x = min(max(argument, Real(1e-300)), Real(1e300));
  const Real twos = exponent_of(Real(std::numbers::sqrt2) * x);
  const Real excess = x * two_to_the(-twos) - 1.0;
  // ln(1 + f) = 2 atanh(s) = f - s (f - 2 s^2 (1/3 + s^2/5 + ...)), with s = f / (2 + f).
  const Real s = excess / (2.0 + excess);
  const Real rest = excess - s * (excess - 2.0 * s * s * odd_series<3, 21>(s * s));
  return twos * Real(ln2_high) + (rest + twos * Real(ln2_low));
}

/// For a base that is not negative.
template <class Real>
SCREE_PORTABLE Real power(const Real& base, double exponent) {
  return exponential(exponent * logarithm(base));
}

template <class Real>
struct SineCosine {
  Real sine, cosine;
};

/// For an angle from 0 to a quarter turn. The polynomials are the usual minimax ones on an eighth
/// of a turn, and the three parts of pi/2 are Cody and Waite's.
template <class Real>
SCREE_PORTABLE SineCosine<Real> sine_and_cosine(const Real& angle) {
  const auto is_steep = angle > Real(std::numbers::pi / 4);
  const Real x =
      select(is_steep, angle - 0x1.921fb544p0 - 0x1.0b4611a6p-34 - 0x1.3198a2ep-69, angle);
  const Real z = x * x;
  const auto polynomial = [&z](auto... coefficients) {
    Real sum(0);
    ((sum = sum * z + coefficients), ...);
    return sum;
  };
  const Real odd = polynomial(0x1.5d8fd1fcf0ec1p-33, -0x1.ae5e5a9291691p-26, 0x1.71de3567d4896p-19,
                              -0x1.a01a019bfdf03p-13, 0x1.111111110f7dp-7, -0x1.5555555555548p-3);
  const Real even =
      polynomial(0x1.8ff831ad9b219p-37, -0x1.1eea7c1e514d4p-29, 0x1.27e4f8e06d9a5p-22,
                 -0x1.a01a019ddbcd9p-16, 0x1.6c16c16c15d47p-10, -0x1.5555555555551p-5, 0.5);
  const Real sine = odd * z * x + x;
  const Real cosine = 1.0 - even * z;
  return {select(is_steep, cosine, sine), select(is_steep, -sine, cosine)};
}

}  // namespace scree
