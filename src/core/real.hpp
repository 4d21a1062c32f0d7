#pragma once

#include <cmath>

#include <Kokkos_Macros.hpp>

// Contact laws are written once for any number type. These give `double` the vocabulary of a pack.
namespace scree {

using std::abs;
using std::exp;
using std::log;
using std::sqrt;

KOKKOS_INLINE_FUNCTION double min(double a, double b) { return b < a ? b : a; }
KOKKOS_INLINE_FUNCTION double max(double a, double b) { return a < b ? b : a; }
KOKKOS_INLINE_FUNCTION double select(bool condition, double yes, double no) {
  return condition ? yes : no;
}

}  // namespace scree
