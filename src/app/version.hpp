#pragma once

#include <string_view>

namespace scree {

std::string_view version();

}  // namespace scree
