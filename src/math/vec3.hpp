#pragma once

#include <cmath>
#include <numbers>
#include <type_traits>

#include "base/portable.hpp"

namespace scree {

/// Three components of a number type: `double`, or a SIMD pack that holds several vectors at once.
template <class Real>
struct Vector {
  Real x, y, z;

  constexpr Real& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  constexpr const Real& operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }

  constexpr Vector& operator+=(const Vector& b) { return *this = *this + b; }
  constexpr Vector& operator-=(const Vector& b) { return *this = *this - b; }

  friend constexpr Vector operator+(const Vector& a, const Vector& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Vector operator-(const Vector& a, const Vector& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend constexpr Vector operator-(const Vector& a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vector operator*(const Real& s, const Vector& a) {
    return {s * a.x, s * a.y, s * a.z};
  }
  friend constexpr Vector operator/(const Vector& a, const Real& s) {
    return {a.x / s, a.y / s, a.z / s};
  }
  friend constexpr Real dot(const Vector& a, const Vector& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
  friend constexpr Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend constexpr Real norm_squared(const Vector& a) { return dot(a, a); }
  friend constexpr Real norm(const Vector& a) {
    using std::sqrt;
    return sqrt(dot(a, a));
  }
  /// What is left of `a` without its component along the unit vector `normal`.
  friend constexpr Vector across(const Vector& a, const Vector& normal) {
    return a - dot(a, normal) * normal;
  }

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.x, self.y, self.z);
  }
};

using Vec3 = Vector<double>;

constexpr bool operator==(const Vec3& a, const Vec3& b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

/// Component by component.
constexpr Vec3 scaled(const Vec3& a, const Vec3& by) {
  return {by.x * a.x, by.y * a.y, by.z * a.z};
}

/// The direction of `a`, or zero if it has none.
SCREE_PORTABLE Vec3 unit_or_zero(const Vec3& a) {
  const double length = norm(a);
  return length > 0 ? a / length : Vec3{};
}

constexpr Vec3 unit_along(int axis) {
  Vec3 result{};
  result[axis] = 1;
  return result;
}

inline constexpr double pi = std::numbers::pi;

constexpr double radians(double degrees) { return degrees * (pi / 180); }

}  // namespace scree
