#pragma once

#include "interactions/virial_sum.hpp"
#include "math/lanes.hpp"

namespace scree {

/// Adds packs of products to a `VirialSum`. The result does not depend on their order or lanes.
class VirialInPacks {
 public:
  /// No product may be far above `scale`. Each is rounded to 2^-70 of that.
  explicit VirialInPacks(double scale)
      : bound_(std::ldexp(1.0, std::ilogb(std::max(scale, 1e-200)) + 22)) {
    sums_.fill({0.0, 0.0});
  }

  /// `times` is a small whole number.
  [[gnu::always_inline]] void add(const Vector<Pack>& a, const Vector<Pack>& b, const Pack& times) {
    const std::array products{a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z};
    for (std::size_t k = 0; k < products.size(); ++k) {
      const auto [high, low] = BoundedSum::split(products[k], Pack(bound_));
      sums_[k] = {plus_product(sums_[k].high, times, high), plus_product(sums_[k].low, times, low)};
    }
    if (++pending_ == most_pending) flush();
  }

  [[nodiscard]] const VirialSum& total() {
    flush();
    return total_;
  }

 private:
  /// So many add up without rounding.
  static constexpr int most_pending = 1024;

  [[gnu::noinline]] void flush() {
    for (std::size_t k = 0; k < sums_.size(); ++k) {
      for (const double part : values_of(sums_[k].high)) total_.components[k].add(part);
      for (const double part : values_of(sums_[k].low)) total_.components[k].add(part);
    }
    sums_.fill({0.0, 0.0});
    pending_ = 0;
  }

  double bound_;
  std::array<BoundedSum::Term<Pack>, 6> sums_;
  int pending_ = 0;
  VirialSum total_;
};

}  // namespace scree
