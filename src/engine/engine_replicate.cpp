#include <unordered_map>

#include "base/text.hpp"
#include "engine/engine.hpp"
#include "engine/neighbours.hpp"
#include "engine/stepper.hpp"
#include "interactions/bulge.hpp"
#include "parallel/ranks.hpp"
#include "particles/capacity.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

/// The copies of a cell, numbered with x running fastest.
struct Tiling {
  Cell cell;
  Image copies;
  /// From a particle's ID to that of its next copy.
  ParticleId id_stride;

  [[nodiscard]] std::int64_t count() const { return copies[0] * copies[1] * copies[2]; }
  [[nodiscard]] Image tile(std::int64_t copy) const {
    return {copy % copies[0], copy / copies[0] % copies[1], copy / (copies[0] * copies[1])};
  }
  /// So many periods on from a copy, going round the new box.
  [[nodiscard]] std::int64_t copy_beyond(std::int64_t copy, const Image& periods) const {
    std::int64_t number = 0;
    for (int k = 2; k >= 0; --k) {
      number =
          number * copies[k] + ((tile(copy)[k] + periods[k]) % copies[k] + copies[k]) % copies[k];
    }
    return number;
  }
  [[nodiscard]] Vec3 shift(std::int64_t copy) const {
    const auto [x, y, z] = tile(copy);
    return cell.edges() *
           Vec3{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
  }
  /// The whole periods that come nearest to a vector.
  [[nodiscard]] Image periods_in(const Vec3& vector) const {
    const Vec3 turns = cell.periods().turns(vector);
    return {std::llround(turns.x), std::llround(turns.y), std::llround(turns.z)};
  }
  /// Those that bring a sphere to the rest of its clump or molecule.
  [[nodiscard]] Image periods_to_body(const Particles& p, Index i) const {
    if (!p.in(i, in_a_body) && p.molecule(i) > 0) return p.image[i];
    return periods_in(p.home(i) + p.arm(i) - p.sphere[i].centre);
  }

  [[nodiscard]] Cell whole() const {
    Cell result = cell;
    const Edges factors{{static_cast<double>(copies[0]), static_cast<double>(copies[1]),
                         static_cast<double>(copies[2])}};
    const Edges edges = cell.edges() * factors;
    for (int k = 0; k < 3; ++k) {
      if (copies[k] > 1) result.bounds.high[k] = cell.bounds.low[k] + edges.length[k];
    }
    result.tilt = edges.tilt;
    result.rate.edges = cell.rate.edges * factors;
    return result;
  }
};

/// Where each sphere of any rank is when its clump is in one piece.
std::unordered_map<ParticleId, Vec3> joined_centres(const Tiling& tiling, const Particles& p) {
  struct Centre {
    ParticleId id;
    Vec3 point;
  };
  std::vector<Centre> own;
  for (const Index i : p.in_id_order()) {
    own.push_back(
        {p.id[i], tiling.cell.unwrapped(p.sphere[i].centre, tiling.periods_to_body(p, i))});
  }
  std::unordered_map<ParticleId, Vec3> all;
  for (const auto& [id, point] : ranks::pool(own)) all[id] = point;
  return all;
}

/// A record of a contact whose two particles have changed places.
Record reversed_history(std::string_view name, Record record) {
  if (name == FrictionState::history || name == "rolling_torque") record.vector = -record.vector;
  if (name == bulges_history) std::swap(record.vector.x, record.vector.y);
  // Without a gain, the narrow phase searches anew.
  return name == PairGeometry<double>::names[1] ? Record{} : record;
}

/// From and to the saved form, with each contact on the rank that its first ID picks.
State replicated_contacts(const State& saved, const Tiling& tiling, const Particles& particles) {
  using IdPair = std::array<ParticleId, 2>;
  const auto ids = saved.rows<IdPair, std::int64_t>("ids");
  const auto centres = joined_centres(tiling, particles);
  const std::vector<Vec3> branches = saved.tables.contains("branches")
                                         ? saved.rows<Vec3>("branches")
                                         : std::vector<Vec3>(ids.size());
  struct Copy {
    std::size_t original;
    IdPair ids;
    /// The lower ID is now the other particle's.
    bool is_reversed;
  };
  std::vector<Copy> copies;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const auto [first, second] = ids[row];
    if (!centres.contains(second)) continue;
    const Image periods = tiling.periods_in(centres.at(first) - centres.at(second) - branches[row]);
    for (std::int64_t copy = 0; copy < tiling.count(); ++copy) {
      const ParticleId one = first + copy * tiling.id_stride;
      const ParticleId other = second + tiling.copy_beyond(copy, periods) * tiling.id_stride;
      copies.push_back({row, {std::min(one, other), std::max(one, other)}, other < one});
    }
  }
  const auto column = [&](const auto& value_of) {
    ranks::PerRank<decltype(value_of(copies[0]))> messages(ranks::count());
    for (const Copy& copy : copies)
      messages[ranks::holder_of(copy.ids[0])].push_back(value_of(copy));
    return ranks::deliver(std::move(messages));
  };
  State result{.texts = saved.texts};
  result.put_rows<std::int64_t>("ids", column([](const Copy& copy) { return copy.ids; }));
  for (const std::string_view name : split_words(saved.text("memories"))) {
    const auto records = saved.rows<Record>(std::string(name));
    result.put_rows(std::string(name), column([&](const Copy& copy) {
                      const Record& record = records[copy.original];
                      return copy.is_reversed ? reversed_history(name, record) : record;
                    }));
  }
  if (saved.tables.contains("branches")) {
    result.put_rows("branches", column([&](const Copy& copy) {
                      return (copy.is_reversed ? -1.0 : 1.0) * branches[copy.original];
                    }));
  }
  return result;
}

/// The copies of the bonds whose first particles this rank owns.
std::vector<Bond> replicated_bonds(const Bonds& bonds, const Tiling& tiling,
                                   const Particles& particles) {
  std::vector<Bond> copies;
  const auto centres = joined_centres(tiling, particles);
  bonds.for_each_own(particles, [&](const Bond& bond) {
    const Image periods = tiling.periods_in(centres.at(bond.ids[0]) - centres.at(bond.ids[1]));
    for (std::int64_t copy = 0; copy < tiling.count(); ++copy) {
      Bond own = bond;
      own.ids[0] += copy * tiling.id_stride;
      own.ids[1] += tiling.copy_beyond(copy, periods) * tiling.id_stride;
      copies.push_back(own.ids[0] < own.ids[1] ? own : own.reversed());
    }
  });
  return copies;
}

/// Turns a sphere that is still as the original was into one of its copies.
void move_to_copy(const ParticleView& p, Index i, const Tiling& tiling, std::int64_t copy,
                  const Image& to_body) {
  const std::int64_t place = tiling.copy_beyond(copy, to_body);
  Vec3& centre = p.sphere[i].centre;
  p.motion[i].velocity += tiling.cell.streaming_velocity(centre + tiling.shift(place)) -
                          tiling.cell.streaming_velocity(centre);
  centre += tiling.shift(place);
  for (int k = 0; k < 3; ++k) {
    p.image[i][k] = (tiling.tile(copy)[k] + to_body[k] - tiling.tile(place)[k]) / tiling.copies[k];
  }
  if (!p.in(i, in_a_body)) return;
  p.member(i).body += static_cast<double>(copy * tiling.id_stride);
  p.body_state(i).home += tiling.shift(copy);
}

/// Each goes to the rank that its ID picks, as if it came from a restart file.
void replicate_particles(Particles& particles, const Tiling& tiling) {
  const std::vector<Index> originals = particles.in_id_order();
  const double last_molecule = particles.last_molecule();
  for (std::int64_t copy = 0; copy < tiling.count(); ++copy) {
    ranks::PerRank<Index> leaving(ranks::count());
    for (const Index i : originals) {
      leaving[ranks::holder_of(particles.id[i] + copy * tiling.id_stride)].push_back(i);
    }
    std::vector<MessageBuffer> buffers(ranks::count());
    for (int rank = 0; rank < ranks::count(); ++rank) particles.pack(leaving[rank], buffers[rank]);
    const Index first = particles.size();
    for (MessageBuffer& buffer : ranks::exchange(std::move(buffers))) particles.unpack(buffer);
    for (Index i = first; i < particles.size(); ++i) particles.id[i] += copy * tiling.id_stride;
    for (Index i = first; i < particles.size(); ++i) {
      if (particles.molecule(i) == 0) continue;
      particles.molecule_field()[i] += static_cast<double>(copy) * last_molecule;
    }
    const ParticleView view = particles.view(Executor(), writes::everything);
    for (Index i = first; i < particles.size(); ++i) {
      move_to_copy(view, i, tiling, copy, tiling.periods_to_body(particles, i));
    }
  }
  for (const Index i : originals) particles.remove(i);
  particles.use_ids_to(tiling.count() * tiling.id_stride);
}

}  // namespace

void Engine::replicate(const std::array<std::int64_t, 3>& copies) {
  pause_flow();
  const Tiling tiling{setup_.cell, copies, particles().last_id()};
  double factor = 1;
  for (int k = 0; k < 3; ++k) {
    factor *= static_cast<double>(copies[k]);
    if (copies[k] == 1) continue;
    if (k == setup_.cell.dimension)
      throw Error("in two dimensions, the box cannot be replicated along z");
    if (std::ranges::any_of(setup_.cell.faces[k], [](Face face) { return moves(face); })) {
      throw Error("the boundary along {} is shrink-wrapped (s or m), so the copies would overlap",
                  "xyz"[k]);
    }
  }
  if (factor == 1) return;
  require_room_for(factor * static_cast<double>(std::max<std::int64_t>(1, count(*particles_))));
  // The ID of a clump is kept as a real number.
  if (factor * static_cast<double>(tiling.id_stride) > 0x1p53)
    throw Error("the IDs of the copies would be above 2^53");

  if (bond_count(true) > 0)
    throw Error("particles that are bonded to walls cannot be replicated, since walls are not");

  Bonds bonds = std::move(neighbours_->bonds());
  const std::vector<Bond> bond_copies =
      bonds.are_used() ? replicated_bonds(bonds, tiling, *particles_) : std::vector<Bond>();
  bonds.edit_within(
      *particles_, [](Index /*i*/) { return true; }, [](Bond& /*bond*/) { return false; });
  State contacts;
  neighbours_->history().save(contacts, *particles_);
  contacts = replicated_contacts(contacts, tiling, *particles_);
  stepper_.reset();
  contacts_.reset();
  replicate_particles(edit_particles(), tiling);
  edit_setup().cell = tiling.whole();
  neighbours_ = std::make_unique<Neighbours>();
  neighbours_->history().load(contacts, *particles_);
  if (bonds.are_used()) bonds.add_by_ids(bond_copies, *particles_);
  neighbours_->bonds() = std::move(bonds);
}

}  // namespace scree
