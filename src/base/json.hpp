#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace scree {

/// For the inside of a JSON string.
inline std::string escaped_for_json(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool is_plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    escaped += is_plain ? std::string(1, c) : fmt::format("\\u{:04x}", c);
  }
  return escaped;
}

}  // namespace scree
