#pragma once

#include <cmath>

#include "math/vec3.hpp"

// The compiler may not fuse a multiply and an add, since it would do so differently in each loop.
// The contact loop asks for it here, so that packs, single numbers and GPUs all round alike.
#if defined(__AVX2__) && defined(__FMA__) && !defined(SCREE_HAS_FMA)
#define SCREE_HAS_FMA
#endif

namespace scree {

template <class Real>
struct Fused {
  /// a b + c.
  SCREE_PORTABLE static Real add(const Real& a, const Real& b, const Real& c) {
#ifdef SCREE_HAS_FMA
    return std::fma(a, b, c);
#else
    return a * b + c;
#endif
  }

  /// c - a b.
  SCREE_PORTABLE static Real subtract(const Real& a, const Real& b, const Real& c) {
#ifdef SCREE_HAS_FMA
    return std::fma(-a, b, c);
#else
    return c - a * b;
#endif
  }
};

template <class Real>
SCREE_PORTABLE Real plus_product(const Real& c, const Real& a, const Real& b) {
  return Fused<Real>::add(a, b, c);
}
template <class Real>
SCREE_PORTABLE Real minus_product(const Real& c, const Real& a, const Real& b) {
  return Fused<Real>::subtract(a, b, c);
}

template <class Real>
SCREE_PORTABLE Vector<Real> plus_product(const Vector<Real>& c, const Real& a,
                                         const Vector<Real>& b) {
  return {plus_product(c.x, a, b.x), plus_product(c.y, a, b.y), plus_product(c.z, a, b.z)};
}
template <class Real>
SCREE_PORTABLE Vector<Real> minus_product(const Vector<Real>& c, const Real& a,
                                          const Vector<Real>& b) {
  return {minus_product(c.x, a, b.x), minus_product(c.y, a, b.y), minus_product(c.z, a, b.z)};
}

template <class Real>
SCREE_PORTABLE Real fused_dot(const Vector<Real>& a, const Vector<Real>& b) {
  return plus_product(plus_product(a.x * b.x, a.y, b.y), a.z, b.z);
}

template <class Real>
SCREE_PORTABLE Vector<Real> fused_cross(const Vector<Real>& a, const Vector<Real>& b) {
  return {minus_product(a.y * b.z, a.z, b.y), minus_product(a.z * b.x, a.x, b.z),
          minus_product(a.x * b.y, a.y, b.x)};
}

}  // namespace scree
