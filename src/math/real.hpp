#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>

#include "base/portable.hpp"
#include "math/fused.hpp"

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

// Templates, so that they take nothing but floats.
template <std::same_as<float> Float>
constexpr Float min(Float a, Float b) {
  return a < b ? a : b;
}
template <std::same_as<float> Float>
constexpr Float max(Float a, Float b) {
  return a > b ? a : b;
}
template <std::same_as<float> Float>
constexpr Float select(bool condition, Float yes, Float no) {
  return condition ? yes : no;
}

template <class Real>
inline constexpr bool is_single = false;
template <class Real>
inline constexpr int mantissa_bits = is_single<Real> ? 23 : 52;
/// A floor for divisors, near the least normal number.
template <class Real>
inline constexpr double tiny = is_single<Real> ? 1e-37 : 1e-300;

/// The unsigned integers that hold the bits of a number type.
template <class Real>
struct BitsOf {
  using Type = std::uint64_t;
};

/// Added to a small whole number, this leaves it, as a biased exponent, in the lowest bits.
template <class Real>
inline constexpr double exponent_carrier = is_single<Real> ? 0x1p23 + 127 : 0x1p52 + 1023;

template <class Real>
SCREE_PORTABLE Real two_to_the(const Real& whole) {
  using Bits = typename BitsOf<Real>::Type;
  return std::bit_cast<Real>(std::bit_cast<Bits>(whole + Real(exponent_carrier<Real>))
                             << mantissa_bits<Real>);
}

template <class Real>
SCREE_PORTABLE Real exponent_of(const Real& positive) {
  using Bits = typename BitsOf<Real>::Type;
  const Bits biased = std::bit_cast<Bits>(positive) >> mantissa_bits<Real>;
  const Bits whole = std::bit_cast<Bits>(Real(is_single<Real> ? 0x1p23 : 0x1p52));
  return std::bit_cast<Real>(biased | whole) - Real(exponent_carrier<Real>);
}

// Libraries round their exponentials and logarithms differently. These are good to two units in the
// last place, and give the same bits for a pack, one number and a GPU.
namespace elementary {

/// The first part of ln 2 is short enough for its multiples to be exact.
template <class Real>
// NOLINTNEXTLINE(modernize-use-std-numbers)
inline constexpr double ln2_high = is_single<Real> ? 0x1.62e4p-1 : 0x1.62e42feep-1;
template <class Real>
inline constexpr double ln2_low = is_single<Real> ? 0x1.7f7d1cf79abc9p-20 : 0x1.a39ef35793c76p-33;

/// The sum of `Series::coefficient(k) x^((k - first) / 2)` for every other k up to `last`.
template <class Series, int first, int last, class Real>
SCREE_PORTABLE Real every_other_term(const Real& x) {
  constexpr double coefficient = Series::coefficient(first);
  if constexpr (first + 2 > last) {
    return Real(coefficient);
  } else {
    return plus_product(Real(coefficient), x, every_other_term<Series, first + 2, last>(x));
  }
}

/// Up to the power `last`. The even and the odd terms need not wait for each other.
template <class Series, int last, class Real>
SCREE_PORTABLE Real series(const Real& x) {
  const Real square = x * x;
  return plus_product(every_other_term<Series, 0, last>(square), x,
                      every_other_term<Series, 1, last>(square));
}

/// Of (e^x - 1 - x) / x^2.
struct ExponentialSeries {
  static constexpr double coefficient(int k) { return k == 0 ? 0.5 : coefficient(k - 1) / (k + 2); }
};

/// Of 2 (atanh(s) - s) / s^3, in s^2.
struct LogarithmSeries {
  static constexpr double coefficient(int k) { return 2.0 / (2 * k + 3); }
};

}  // namespace elementary

/// It levels off at the ends of the range of normal numbers.
template <class Real>
SCREE_PORTABLE Real exponential(const Real& argument) {
  using namespace elementary;
  constexpr double greatest = is_single<Real> ? 87 : 708;
  const Real x = min(max(argument, Real(-greatest)), Real(greatest + 1));
  const Real twos = nearbyint(x * Real(std::numbers::log2e));
  const Real rest =
      minus_product(minus_product(x, twos, Real(ln2_high<Real>)), twos, Real(ln2_low<Real>));
  const Real tail = series<ExponentialSeries, (is_single<Real> ? 5 : 11)>(rest);
  return two_to_the(twos) * (1.0 + plus_product(rest, rest * rest, tail));
}

/// An argument under `tiny` counts as that.
template <class Real>
SCREE_PORTABLE Real logarithm(const Real& argument) {
  using namespace elementary;
  const Real x = min(max(argument, Real(tiny<Real>)), Real(1 / tiny<Real>));
  const Real twos = exponent_of(Real(std::numbers::sqrt2) * x);
  const Real excess = x * two_to_the(-twos) - 1.0;
  // ln(1 + f) = 2 atanh(s) = f - s (f - 2 s^2 (1/3 + s^2/5 + ...)), with s = f / (2 + f).
  const Real s = excess / (2.0 + excess);
  const Real tail = series<LogarithmSeries, (is_single<Real> ? 3 : 9)>(s * s);
  const Real rest = minus_product(excess, s, minus_product(excess, s * s, tail));
  return plus_product(plus_product(rest, twos, Real(ln2_low<Real>)), twos, Real(ln2_high<Real>));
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
/// of a turn, and the parts of pi/2 are Cody and Waite's.
template <class Real>
SCREE_PORTABLE SineCosine<Real> sine_and_cosine(const Real& angle) {
  const auto is_steep = angle > Real(std::numbers::pi / 4);
  const Real beyond = is_single<Real> ? angle - 0x1.921fb4p0 - 0x1.4442d2p-24
                                      : angle - 0x1.921fb544p0 - 0x1.0b4611a6p-34 - 0x1.3198a2ep-69;
  const Real x = select(is_steep, beyond, angle);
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
