#pragma once

#include <cmath>

#include <Kokkos_Macros.hpp>

// Contact laws are written once for any number type. These give `double` the vocabulary of a pack.
namespace scree {

using std::abs;
using std::cos;
using std::exp;
using std::log;
using std::sin;
using std::sqrt;

KOKKOS_INLINE_FUNCTION double min(double a, double b) { return b < a ? b : a; }
KOKKOS_INLINE_FUNCTION double max(double a, double b) { return a < b ? b : a; }
KOKKOS_INLINE_FUNCTION double select(bool condition, double yes, double no) {
  return condition ? yes : no;
}

/// For a base that is not negative.
template <class Real>
KOKKOS_INLINE_FUNCTION Real power(const Real& base, double exponent) {
  return exp(exponent * log(max(base, Real(1e-300))));
}

}  // namespace scree
