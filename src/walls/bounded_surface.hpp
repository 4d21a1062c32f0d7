#pragma once

#include "walls/surface.hpp"

namespace scree {

class BoundedSurface final : public FixedSurface<BoundedShape> {
 public:
  using Shape = BoundedShape::Form;

  BoundedSurface(const Shape& form, const SurfaceMotion& motion) : FixedSurface({form, motion}) {}
};

}  // namespace scree
