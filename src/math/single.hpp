#pragma once

#include <type_traits>

#include "math/fused.hpp"
#include "math/precision.hpp"
#include "math/real.hpp"

namespace scree {

/// A `float`, or a SIMD register of them. A `double` that meets one is rounded first, where C++
/// would widen a plain `float`. A law with constants such as `2.0` thus stays in single precision,
/// and gives the same bits for one number and for a pack.
template <class Floats>
struct SingleOf {
  Floats value;

  SingleOf() = default;
  constexpr SingleOf(double number) : value(static_cast<float>(number)) {}
  static constexpr SingleOf of(const Floats& floats) {
    SingleOf result;
    result.value = floats;
    return result;
  }

  using S = SingleOf;
  friend constexpr S operator+(const S& a, const S& b) { return of(a.value + b.value); }
  friend constexpr S operator-(const S& a, const S& b) { return of(a.value - b.value); }
  friend constexpr S operator*(const S& a, const S& b) { return of(a.value * b.value); }
  friend constexpr S operator/(const S& a, const S& b) { return of(a.value / b.value); }
  friend constexpr S operator-(const S& a) { return of(-a.value); }
  constexpr S& operator+=(const S& b) { return *this = *this + b; }
  constexpr S& operator-=(const S& b) { return *this = *this - b; }
  constexpr S& operator*=(const S& b) { return *this = *this * b; }

  friend constexpr auto operator<(const S& a, const S& b) { return a.value < b.value; }
  friend constexpr auto operator>(const S& a, const S& b) { return a.value > b.value; }
  friend constexpr auto operator<=(const S& a, const S& b) { return a.value <= b.value; }
  friend constexpr auto operator>=(const S& a, const S& b) { return a.value >= b.value; }
  using Mask = decltype(std::declval<Floats>() < std::declval<Floats>());

  friend constexpr S select(const Mask& mask, const S& yes, const S& no) {
    return of(select(mask, yes.value, no.value));
  }
  friend constexpr S min(const S& a, const S& b) { return of(min(a.value, b.value)); }
  friend constexpr S max(const S& a, const S& b) { return of(max(a.value, b.value)); }
  friend SCREE_PORTABLE S abs(const S& a) { return of(abs(a.value)); }
  friend SCREE_PORTABLE S sqrt(const S& a) { return of(sqrt(a.value)); }
  friend SCREE_PORTABLE S nearbyint(const S& a) { return of(nearbyint(a.value)); }
};

using Single = SingleOf<float>;

template <class Floats>
inline constexpr bool is_single<SingleOf<Floats>> = true;

template <>
struct BitsOf<Single> {
  using Type = std::uint32_t;
};

template <class Floats>
struct Fused<SingleOf<Floats>> {
  using S = SingleOf<Floats>;
  SCREE_PORTABLE static S add(const S& a, const S& b, const S& c) {
    return S::of(Fused<Floats>::add(a.value, b.value, c.value));
  }
  SCREE_PORTABLE static S subtract(const S& a, const S& b, const S& c) {
    return S::of(Fused<Floats>::subtract(a.value, b.value, c.value));
  }
};

/// The number type of the laws, for one contact at a time.
template <Precision precision>
using RealIn = std::conditional_t<precision == Precision::mixed, Single, double>;

constexpr double widened(double number) { return number; }
constexpr double widened(Single number) { return number.value; }
template <class Real>
constexpr Vec3 widened(const Vector<Real>& v) {
  return {widened(v.x), widened(v.y), widened(v.z)};
}

/// From double precision to that of the laws. Packs have their own.
template <class Real>
struct Narrowing {
  template <class Wide>
  static constexpr Real of(const Wide& wide) {
    return wide;
  }
};
template <class Real, class Wide>
constexpr Real narrowed(const Wide& wide) {
  return Narrowing<Real>::of(wide);
}
template <class Real, class Wide>
constexpr Vector<Real> narrowed(const Vector<Wide>& v) {
  return {narrowed<Real>(v.x), narrowed<Real>(v.y), narrowed<Real>(v.z)};
}

}  // namespace scree
