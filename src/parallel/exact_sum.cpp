#include "parallel/exact_sum.hpp"

#include <algorithm>

namespace scree {

void ExactSum::carry(Digits& digits) {
  for (std::size_t k = 0; k + 1 < digits.size(); ++k) {
    digits[k + 1] += digits[k] >> digit_bits;
    digits[k] &= static_cast<std::int64_t>(digit_mask);
  }
}

void ExactSum::merge(const ExactSum& other) {
  carry(digits_);
  for (std::size_t k = 0; k < digits_.size(); ++k) digits_[k] += other.digits_[k];
  not_finite_ += other.not_finite_;
}

double ExactSum::value() const {
  if (not_finite_ != 0) return not_finite_;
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
  for (int k = std::max(0, top - 2); k <= top; ++k) {
    sum += std::ldexp(static_cast<double>(digits[k]), k * static_cast<int>(digit_bits) - 1074);
  }
  return negative ? -sum : sum;
}

}  // namespace scree
