#include "dialects/common/particles/edits.hpp"

#include <algorithm>

#include "analysis/displacement.hpp"
#include "analysis/pair_distances.hpp"
#include "dialects/common/particles/coarse_graining.hpp"
#include "dialects/liggghts/selection.hpp"
#include "dynamics/springs.hpp"
#include "math/random.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "particles/totals.hpp"
#include "population/rigid_bodies.hpp"
#include "script/checker.hpp"

namespace scree {
namespace {

/// These remember where each particle began, and a copy has begun nowhere.
/// Copies would share the places that the originals are tied to or measured from, and their bodies.
void refuse_what_copies_cannot_share(const Session& session) {
  const auto check = [&particles = session.simulation.particles()](const std::string& id,
                                                                   const std::string& label) {
    if (has_origins(particles, id) || particles.find_extra_field(anchor_field(id, 0)) != nullptr) {
      throw Error(
          "{} measures from earlier positions; define it after this command, so that it includes "
          "the copies",
          label);
    }
  };
  const FixList& fixes = session.simulation.fixes();
  for (const auto& [id, compute] : session.names.computes) check(id, "compute " + id);
  for (const FixList::Entry& entry : fixes.entries()) check(entry.id, "fix " + entry.id);
  if (const std::vector<Named<RigidBodies>> rigid = fixes.all<RigidBodies>(); !rigid.empty()) {
    throw Error(
        "fix {} has chosen its rigid bodies; define it after this command, so that it includes the "
        "copies",
        rigid[0].id);
  }
}

void assign_molecules(Particles& particles, const std::vector<Index>& indices,
                      const std::vector<double>& values) {
  Field<double>& molecules = particles.molecule_field();
  for (std::size_t k = 0; k < indices.size(); ++k) {
    const bool is_sound = values[k] >= 0 && values[k] <= 0x1p53;
    if (!is_sound) throw Error("the ID of a molecule must be from 0 to 2^53, not {}", values[k]);
    molecules[indices[k]] = std::round(values[k]);
  }
}

}  // namespace

ParticleTest being_of_type(int type) {
  return [type](const Particles& p, Index i) { return p.type(i) == type; };
}

ParticleTest random_share(double share, std::int64_t seed) {
  return [share, seed](const Particles& p, Index i) {
    return Random(seed, Random::Use::removal, 0, p.id[i]).uniform() < share;
  };
}

ParticleTest crowding(const Engine& simulation, double distance, Groups group, Groups others) {
  return [ids = crowded_particles(simulation.particles(), simulation.setup().cell, distance, group,
                                  others)](const Particles& p, Index i) {
    return std::ranges::binary_search(ids, p.id[i]);
  };
}

void assign_values(Session& session, const Word& word, Attribute attribute,
                   const std::vector<Index>& indices, const std::vector<double>& values) {
  if (!ranks::any(!indices.empty())) return;
  Particles& particles = session.simulation.edit_particles();
  at(word.place, [&] {
    if (attribute == Attribute::mol) {
      assign_molecules(particles, indices, values);
      return;
    }
    for (std::size_t k = 0; k < indices.size(); ++k) {
      if (attribute == Attribute::type) {
        std::ignore = session.simulation.checked_type(std::llround(values[k]));
      }
      write(particles, indices[k], attribute, values[k]);
    }
  });
}

void set_attributes(Session& session, Attribute first, std::span<const Value> words,
                    const std::vector<Index>& indices) {
  std::vector<std::vector<double>> values(words.size());
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (words[k].text != "NULL") values[k] = values_for(session, words[k], indices);
  }
  const bool is_a_size = first == Attribute::diameter || first == Attribute::radius;
  for (std::size_t n = 0; is_a_size && n < indices.size(); ++n) {
    values[0][n] *=
        coarse_graining_factor(session, session.simulation.particles().type(indices[n]));
  }
  for (int k = 0; k < std::ssize(words); ++k) {
    if (words[k].text == "NULL") continue;
    assign_values(session, words[k], component(first, k), indices, values[k]);
  }
}

void set_property(Session& session, const Value& name, const std::vector<Value>& words,
                  const std::vector<Index>& indices) {
  Particles& particles = session.edit_field(name.text);
  const std::vector<std::string> fields = fields_named(particles, name.text);
  if (fields.empty()) name.place.fail("the particles have no such property");
  if (fields.size() != words.size()) {
    name.place.fail(fmt::format("this property has {} values", fields.size()));
  }
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const std::vector<double> values = values_for(session, words[k], indices);
    for (std::size_t n = 0; n < indices.size(); ++n) {
      write_field(particles, indices[n], fields[k], values[n]);
    }
  }
}

Displacement random_displacement(const Engine& simulation, const Vec3& most, std::int64_t seed) {
  return [most, seed, step = simulation.clock().step](ParticleId id, const Vec3& /*centre*/) {
    return Random(seed, Random::Use::position, step, id).uniform(-most, most);
  };
}

void turn_particles(Session& session, const std::vector<Index>& indices, const Vec3& origin,
                    const Rotation& turn) {
  session.simulation.turn_bonds(indices, turn);
  displace_bodies(
      session.simulation.edit_particles(), indices,
      [&](ParticleId /*id*/, const Vec3& p) { return turn(p - origin) - (p - origin); }, turn);
  wrap_displaced(session.simulation.edit_particles(), session.simulation.setup().cell);
}

void replicate_sample(Session& session, const Arguments& a,
                      const std::array<std::int64_t, 3>& copies) {
  refuse_what_copies_cannot_share(session);
  session.require_box(a);
  Engine& simulation = session.simulation;
  const Vec3 size = simulation.setup().cell.bounds.size();
  // How much further than a box the copies lie apart. Scripts round the box's lengths.
  Vec3 excess = a.has("offset") ? a.clause("offset").vector() - size : Vec3{};
  for (int k = 0; k < 3; ++k) {
    if (copies[k] == 1 || std::abs(excess[k]) <= 1e-6 * size[k]) excess[k] = 0;
  }
  const ParticleId originals = simulation.particles().last_id();
  simulation.replicate(copies);
  if (Checker* checker = session.interpreter.checker) {
    for (const std::int64_t factor : copies) checker->note_copies(static_cast<double>(factor));
  }

  const Vec3 shift = a.clause("shift").vector();
  if (excess != Vec3{} || shift != Vec3{}) {
    const auto displacement = [&](ParticleId id, const Vec3& /*centre*/) {
      Vec3 sum = shift;
      std::int64_t copy = (id - 1) / originals;
      for (int k = 0; k < 3; copy /= copies[k++]) {
        sum[k] += static_cast<double>(copy % copies[k]) * excess[k];
      }
      return sum;
    };
    Particles& particles = simulation.edit_particles();
    displace_bodies(particles, particles.in_id_order(), displacement);
    Bounds& box = simulation.edit_setup().cell.bounds;
    box = {box.low + shift, box.high + shift};
  }
  session.log.line(fmt::format("  {} atoms", count(simulation.particles())));
}

}  // namespace scree
