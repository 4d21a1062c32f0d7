#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "math/vec3.hpp"

namespace scree {

struct PlainIncrease {
  template <class Number>
  constexpr void operator()(Number& sum, Number term) const {
    sum += term;
  }
};

/// A sum of up to 2^31 doubles with no rounding, so its value does not depend on their order or on
/// how they were shared out. It is a fixed-point number wide enough for any double.
class ExactSum {
 public:
  /// Threads can share a sum, with an `increase` that is atomic.
  template <class Increase = PlainIncrease>
  SCREE_PORTABLE void add(double term, const Increase& increase = {}) {
    if (!std::isfinite(term)) {
      if (!(term < 0)) increase(plus_infinities_, std::int64_t{1});
      if (!(term > 0)) increase(minus_infinities_, std::int64_t{1});
      return;
    }
    const auto raw = std::bit_cast<std::uint64_t>(term);
    const auto exponent = static_cast<unsigned>(raw >> 52U & 0x7FFU);
    const std::uint64_t hidden_bit = exponent == 0 ? 0 : 1ULL << 52U;
    const std::uint64_t mantissa = (raw & ((1ULL << 52U) - 1)) | hidden_bit;
    const unsigned lowest_bit = exponent == 0 ? 0 : exponent - 1;
    const unsigned shift = lowest_bit % digit_bits;
    const std::uint64_t upper = mantissa >> (digit_bits - shift);
    const std::int64_t sign = term < 0 ? -1 : 1;
    std::int64_t* digit = &digits_[lowest_bit / digit_bits];
    increase(digit[0], sign * static_cast<std::int64_t>(mantissa << shift & digit_mask));
    increase(digit[1], sign * static_cast<std::int64_t>(upper & digit_mask));
    increase(digit[2], sign * static_cast<std::int64_t>(upper >> digit_bits));
  }

  constexpr void merge(const ExactSum& other) {
    carry(digits_);
    for (std::size_t k = 0; k < digits_.size(); ++k) digits_[k] += other.digits_[k];
    plus_infinities_ += other.plus_infinities_;
    minus_infinities_ += other.minus_infinities_;
  }

  /// The sum, to within a unit in the last place.
  [[nodiscard]] SCREE_PORTABLE double value() const {
    using Limits = std::numeric_limits<double>;
    if (plus_infinities_ > 0)
      return minus_infinities_ > 0 ? Limits::quiet_NaN() : Limits::infinity();
    if (minus_infinities_ > 0) return -Limits::infinity();
    Digits digits = digits_;
    carry(digits);
    const bool negative = digits.back() < 0;
    if (negative) {
      for (std::int64_t& digit : digits) digit = -digit;
      carry(digits);
    }
    int top = static_cast<int>(digits.size()) - 1;
    while (top > 0 && digits[top] == 0) --top;
    double sum = 0;
    for (int k = top > 2 ? top - 2 : 0; k <= top; ++k) {
      sum += std::ldexp(static_cast<double>(digits[k]), k * static_cast<int>(digit_bits) - 1074);
    }
    return negative ? -sum : sum;
  }

 private:
  static constexpr unsigned digit_bits = 32;
  static constexpr std::uint64_t digit_mask = (1ULL << digit_bits) - 1;
  using Digits = std::array<std::int64_t, 68>;

  static constexpr void carry(Digits& digits) {
    for (std::size_t k = 0; k + 1 < digits.size(); ++k) {
      digits[k + 1] += digits[k] >> digit_bits;
      digits[k] &= static_cast<std::int64_t>(digit_mask);
    }
  }

  /// Digit k counts units of 2^(32 k - 1074). Its spare bits hold the carries.
  Digits digits_{};
  /// A NaN counts as one of each.
  std::int64_t plus_infinities_ = 0;
  std::int64_t minus_infinities_ = 0;
};

class ExactVectorSum {
 public:
  template <class Increase = PlainIncrease>
  SCREE_PORTABLE void add(const Vec3& term, const Increase& increase = {}) {
    for (int k = 0; k < 3; ++k) sums_[k].add(term[k], increase);
  }
  constexpr void merge(const ExactVectorSum& other) {
    for (int k = 0; k < 3; ++k) sums_[k].merge(other.sums_[k]);
  }
  [[nodiscard]] SCREE_PORTABLE Vec3 value() const {
    return {sums_[0].value(), sums_[1].value(), sums_[2].value()};
  }
  [[nodiscard]] SCREE_PORTABLE double value(int axis) const { return sums_[axis].value(); }

 private:
  std::array<ExactSum, 3> sums_;
};

/// A small and fast sum that does not depend on the order of its terms, as long as they all come
/// with the same bound and it stays under half of that. It resolves 2^-92 of the bound.
class BoundedSum {
 public:
  template <class Real>
  struct Term {
    Real high, low;
  };

  template <class Real>
  static constexpr Term<Real> split(const Real& term, const Real& bound) {
    const Real high = (term + bound) - bound;
    const Real fine_bound = 0x1p-40 * bound;
    return {high, ((term - high) + fine_bound) - fine_bound};
  }

  template <class Increase = PlainIncrease>
  SCREE_PORTABLE void add(const Term<double>& term, const Increase& increase = {}) {
    increase(high_, term.high);
    increase(low_, term.low);
  }
  [[nodiscard]] constexpr double value() const { return high_ + low_; }

 private:
  double high_ = 0;
  double low_ = 0;
};

}  // namespace scree
