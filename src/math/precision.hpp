#pragma once

#include <cstdint>
#include <type_traits>

namespace scree {

/// The state and the sums of loads are always in double precision. In mixed precision, the contact
/// laws and their history are single.
enum class Precision : std::uint8_t { all_double, mixed };

/// Calls `action(constant)` with the precision as a `std::integral_constant`.
template <class Action>
void with_precision(Precision precision, const Action& action) {
  if (precision == Precision::mixed) {
    action(std::integral_constant<Precision, Precision::mixed>());
  } else {
    action(std::integral_constant<Precision, Precision::all_double>());
  }
}

}  // namespace scree
