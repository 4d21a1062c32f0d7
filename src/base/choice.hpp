#pragma once

#include <cstddef>
#include <variant>

#include "base/portable.hpp"

namespace scree {

/// `std::visit` without a table of functions or an exception, so that it also runs on a GPU.
template <std::size_t index = 0, class Variant, class Visit>
SCREE_PORTABLE void with_choice(const Variant& variant, const Visit& visit) {
  if constexpr (index < std::variant_size_v<Variant>) {
    if (const auto* chosen = std::get_if<index>(&variant)) {
      visit(*chosen);
    } else {
      with_choice<index + 1>(variant, visit);
    }
  }
}

}  // namespace scree
