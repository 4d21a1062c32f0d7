#pragma once

#include "particles/groups.hpp"

namespace scree {

/// Which particles respond to their loads. The others, such as the spheres of a rough wall or a
/// piston, may overlap each other and walls at will.
struct Mobility {
  Groups integrated = ~Groups{0};
  /// Frozen, or taken along a path.
  Groups prescribed = 0;

  [[nodiscard]] constexpr bool responds(Groups member_of) const {
    return (member_of & integrated) != 0 && (member_of & prescribed) == 0;
  }
};

}  // namespace scree
