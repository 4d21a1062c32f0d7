#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "geometry/bounds.hpp"

namespace scree {

/// What a face of the box does. Each has the letter that scripts and dumps use.
enum class Face : char { fixed = 'f', periodic = 'p', shrink_wrapped = 's', growing = 'm' };

/// How many periods a particle has travelled along each axis.
using Image = std::array<std::int64_t, 3>;

/// The period along each axis, zero where there is none.
template <class Scalar>
struct BasicPeriods {
  Vector<Scalar> length{};
  Vector<Scalar> inverse{};

  [[nodiscard]] bool any() const { return length.x + length.y + length.z > 0; }

  /// The shortest of the separations that differ from this one by whole periods.
  template <class Real>
  [[nodiscard]] Vector<Real> nearest_image(const Vector<Real>& separation) const {
    using std::nearbyint;
    return {separation.x - length.x * nearbyint(inverse.x * separation.x),
            separation.y - length.y * nearbyint(inverse.y * separation.y),
            separation.z - length.z * nearbyint(inverse.z * separation.z)};
  }
};

using Periods = BasicPeriods<double>;

/// The simulation box as it was defined.
struct Box {
  Bounds bounds;
  /// The lower and the upper face along each axis.
  std::array<std::array<Face, 2>, 3> faces{{{Face::periodic, Face::periodic},
                                            {Face::periodic, Face::periodic},
                                            {Face::periodic, Face::periodic}}};

  [[nodiscard]] bool periodic(int axis) const { return faces[axis][0] == Face::periodic; }
  template <class Scalar = double>
  [[nodiscard]] BasicPeriods<Scalar> periods() const {
    BasicPeriods<Scalar> result;
    for (int axis = 0; axis < 3; ++axis) {
      if (!periodic(axis)) continue;
      result.length[axis] = static_cast<Scalar>(bounds.size()[axis]);
      result.inverse[axis] = 1 / result.length[axis];
    }
    return result;
  }
  [[nodiscard]] bool can_change() const;

  /// The faces that stay where they are; the others are at infinity.
  [[nodiscard]] Bounds limits() const;
  /// The box as it is when it holds `contents`.
  [[nodiscard]] Bounds around(const Bounds& contents) const;
  /// Brings a point back through the periodic faces. False if it is beyond a fixed face.
  bool wrap(Vec3& point, Image& image) const;

  /// Such as "pp ff fm".
  [[nodiscard]] std::string letters() const;
  /// Sets an axis from one letter for both faces, or one for each.
  void set_faces(int axis, std::string_view letters);
};

}  // namespace scree
