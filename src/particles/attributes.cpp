#include "particles/attributes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "particles/particles.hpp"

namespace scree {
namespace {

/// In a formula, the groups follow the attributes.
constexpr int first_group_number = attribute_names.size();

/// Which component of the vector that starts with `first` this is.
int axis_of(Attribute attribute, Attribute first) {
  return static_cast<int>(attribute) - static_cast<int>(first);
}

double positive(double value, Attribute attribute, ParticleId id) {
  if (value <= 0 || !std::isfinite(value)) {
    throw Error("the {} of particle {} would be {}, but it must be positive",
                attribute_names[static_cast<int>(attribute)], id, value);
  }
  return value;
}

}  // namespace

std::optional<Attribute> find_attribute(std::string_view name) {
  const auto* found = std::ranges::find(attribute_names, name);
  if (found == attribute_names.end()) return std::nullopt;
  return static_cast<Attribute>(found - attribute_names.begin());
}

double read(const Particles& particles, Index i, Attribute attribute) {
  using enum Attribute;
  if (attribute >= ix) return static_cast<double>(particles.image[i][axis_of(attribute, ix)]);
  if (attribute >= tqx) return particles.load[i].torque.vector[axis_of(attribute, tqx)];
  if (attribute >= omegax) return particles.spin[i].omega[axis_of(attribute, omegax)];
  if (attribute >= fx) return particles.load[i].force.vector[axis_of(attribute, fx)];
  if (attribute >= vx) return particles.motion[i].velocity[axis_of(attribute, vx)];
  if (attribute >= x) return particles.sphere[i].centre[axis_of(attribute, x)];
  switch (attribute) {
    case id: return static_cast<double>(particles.id[i]);
    case type: return particles.spin[i].type;
    case mass: return particles.mass[i];
    case density: return particles.density[i];
    case radius: return particles.sphere[i].radius;
    default: return 2 * particles.sphere[i].radius;
  }
}

void write(Particles& particles, Index i, Attribute attribute, double value) {
  using enum Attribute;
  if (attribute >= omegax && attribute <= omegaz) {
    particles.spin[i].omega[axis_of(attribute, omegax)] = value;
  } else if (attribute >= vx && attribute <= vz) {
    particles.motion[i].velocity[axis_of(attribute, vx)] = value;
  } else if (attribute >= x && attribute <= z) {
    particles.sphere[i].centre[axis_of(attribute, x)] = value;
  } else if (attribute == type) {
    particles.spin[i].type = std::round(value);
  } else if (attribute == mass) {
    particles.set_mass(i, positive(value, attribute, particles.id[i]));
  } else if (attribute == density || attribute == diameter) {
    positive(value, attribute, particles.id[i]);
    if (attribute == density) particles.density[i] = value;
    if (attribute == diameter) particles.sphere[i].radius = value / 2;
    particles.set_mass(i, particles.density[i] * sphere_volume(particles.sphere[i].radius));
  } else {
    throw Error("a particle's {} cannot be set", attribute_names[static_cast<int>(attribute)]);
  }
}

double evaluate(const Formula& formula, const Particles& particles, Index i) {
  return formula.evaluate([&](int number) {
    if (number < first_group_number) return read(particles, i, static_cast<Attribute>(number));
    return static_cast<double>(
        particles.groups[i] >> static_cast<unsigned>(number - first_group_number) & 1U);
  });
}

Formula formula_for_membership(Groups group) {
  return Formula::attribute(first_group_number + std::countr_zero(group));
}

std::int64_t id_of(const Particles& particles, Index i) { return particles.id[i]; }
Vec3 centre_of(const Particles& particles, Index i) { return particles.sphere[i].centre; }

Groups groups_of(const Particles& particles, Index i) { return particles.groups[i]; }

std::vector<Index> members(const Particles& particles, Groups group) {
  return particles.in_id_order(group);
}

std::optional<Index> ParticleFinder::in(const Particles& particles) {
  const auto is_at = [&](Index i) {
    return particles.id[i] == id_ && particles.in(i, all_particles);
  };
  if (last_ < particles.size() && is_at(last_)) return last_;
  if (std::exchange(searched_, particles.revision()) == particles.revision()) return std::nullopt;
  for (last_ = 0; last_ < particles.size(); ++last_) {
    if (is_at(last_)) return last_;
  }
  return std::nullopt;
}

}  // namespace scree
