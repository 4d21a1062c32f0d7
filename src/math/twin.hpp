#pragma once

#include "math/fused.hpp"
#include "math/real.hpp"

namespace scree {

template <class Mask>
struct TwinMask {
  Mask low, high;
};

/// Two SIMD packs of doubles that act as one, beside a pack of as many floats. It has only the
/// arithmetic that must come before the rounding.
template <class Half>
struct Twin {
  Half low, high;

  Twin() = default;
  Twin(double number) : low(number), high(number) {}
  Twin(const Half& first, const Half& second) : low(first), high(second) {}

  using T = Twin;
  friend T operator+(const T& a, const T& b) { return {a.low + b.low, a.high + b.high}; }
  friend T operator-(const T& a, const T& b) { return {a.low - b.low, a.high - b.high}; }
  friend T operator*(const T& a, const T& b) { return {a.low * b.low, a.high * b.high}; }
  friend T nearbyint(const T& a) { return {nearbyint(a.low), nearbyint(a.high)}; }
  friend TwinMask<decltype(low > high)> operator>(const T& a, const T& b) {
    return {a.low > b.low, a.high > b.high};
  }
};

template <class Half>
struct Fused<Twin<Half>> {
  using T = Twin<Half>;
  static T add(const T& a, const T& b, const T& c) {
    return {Fused<Half>::add(a.low, b.low, c.low), Fused<Half>::add(a.high, b.high, c.high)};
  }
};

}  // namespace scree
