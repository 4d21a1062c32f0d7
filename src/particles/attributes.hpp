#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.hpp"
#include "math/formula.hpp"
#include "particles/new_particle.hpp"

namespace scree {

class Particles;

/// A number that each particle has. The components of a vector follow each other.
enum class Attribute : std::uint8_t {
  id,
  mol,
  type,
  mass,
  density,
  radius,
  diameter,
  x,
  y,
  z,
  vx,
  vy,
  vz,
  fx,
  fy,
  fz,
  omegax,
  omegay,
  omegaz,
  tqx,
  tqy,
  tqz,
  ix,
  iy,
  iz
};

inline constexpr std::array<std::string_view, 25> attribute_names{
    "id",     "mol", "type", "mass", "density", "radius", "diameter", "x",      "y",
    "z",      "vx",  "vy",   "vz",   "fx",      "fy",     "fz",       "omegax", "omegay",
    "omegaz", "tqx", "tqy",  "tqz",  "ix",      "iy",     "iz"};

std::optional<Attribute> find_attribute(std::string_view name);

/// The attribute for one axis of the vector that starts with `first`.
constexpr Attribute component(Attribute first, int axis) {
  return static_cast<Attribute>(static_cast<int>(first) + axis);
}

constexpr bool is_integer(Attribute attribute) {
  return attribute <= Attribute::type || attribute >= Attribute::ix;
}

inline Formula formula_for(Attribute attribute) {
  return Formula::attribute(static_cast<int>(attribute));
}

/// 1 for the particles of one group, and 0 for the others.
Formula formula_for_membership(Groups group);

/// For an extra field, which is looked up anew at each refresh.
Formula formula_for_field(const Particles& particles, const std::string& name);
/// The field with this name, or those of a vector: `name[1]` and so on.
std::vector<std::string> fields_named(const Particles& particles, const std::string& name);
void write_field(Particles& particles, Index i, const std::string& name, double value);

double read(const Particles& particles, Index i, Attribute attribute);
std::int64_t id_of(const Particles& particles, Index i);
Vec3 centre_of(const Particles& particles, Index i);
Groups groups_of(const Particles& particles, Index i);

/// Changes an attribute. A new size or density changes the mass too.
void write(Particles& particles, Index i, Attribute attribute, double value);

void move_to(Particles& particles, Index i, const Vec3& centre);

/// The value of a refreshed formula for one particle.
double evaluate(const Formula& formula, const Particles& particles, Index i);

/// The indices of a group's particles, in the order of their IDs.
std::vector<Index> members(const Particles& particles, Groups group);

/// Finds one particle on this rank, quickly if it is still where it was last time, or still absent.
class ParticleFinder {
 public:
  explicit ParticleFinder(ParticleId id) : id_(id) {}
  std::optional<Index> in(const Particles& particles);

 private:
  ParticleId id_;
  Index last_ = 0;
  /// The revision of the particles that was last searched in full.
  std::int64_t searched_ = -1;
};

}  // namespace scree
