#pragma once

#include <cstdint>
#include <optional>

#include "particles/attributes.hpp"
#include "particles/selection.hpp"

// Numbers about the particles of all ranks. None depends on how they are ordered or shared out.
namespace scree {

std::int64_t count(const Particles& particles, const Selection& selection = {});
/// A clump counts as one, or as the share of its mass that is selected.
double count_bodies(const Particles& particles, const Selection& selection);
double total_mass(const Particles& particles, const Selection& selection = {});
double solid_volume(const Particles& particles, const Selection& selection = {});
double kinetic_energy(const Particles& particles, const Selection& selection = {});
double rotational_energy(const Particles& particles, const Selection& selection = {});

/// Of free spheres alone, or of clumps alone.
double spin_energy_of_spheres(const Particles& particles, const Selection& selection);
double spin_energy_of_clumps(const Particles& particles, const Selection& selection);
double total(const Particles& particles, const Selection& selection, Attribute attribute);
/// Of a position, with periodic images undone, or of any other attribute. Zero without particles.
double mass_weighted_mean(const Particles& particles, const Selection& selection,
                          Attribute attribute, const Box& box);

Bounds extent_of_centres(const Particles& particles, const Selection& selection = {});

struct Interval {
  double least = infinity;
  double greatest = -infinity;

  constexpr void include(double value) { merge({value, value}); }
  constexpr void merge(const Interval& other) {
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
  }
};
Interval range_of_radii(const Particles& particles);
double greatest_speed(const Particles& particles);
double greatest_force_component(const Particles& particles);
double force_norm(const Particles& particles);

}  // namespace scree
