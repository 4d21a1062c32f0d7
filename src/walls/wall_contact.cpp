#include "walls/wall_contact.hpp"

#include <algorithm>

#include "contact/contact_block.hpp"
#include "contact/liquid_film.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// A normal turns by much less than this cosine in one step, unless the centre passes through the
/// wall. Then it turns round, if not fully where that happens at a crease or a corner.
constexpr double least_alignment = 0.9;
constexpr double least_reversal = -0.1;

/// How far the wall point has moved as seen from the centre, squared, if one can become the other.
double mismatch(const Touch& touch, const WallContact& earlier, double radius) {
  const double alignment = dot(touch.normal, earlier.normal);
  if (alignment < least_alignment && alignment > least_reversal) return infinity;
  return norm_squared(touch.distance * touch.normal - (radius - earlier.overlap) * earlier.normal);
}

/// What has to be saved of a contact, apart from its IDs and memory.
struct SavedContact {
  Vec3 normal;
  double overlap;
  Vec3 point;
  Vec3 force;
};
using SavedIds = std::array<std::int64_t, 2>;

constexpr const char* turning_table = "torque_wall_velocity";

std::string memory_table(int slot) { return fmt::format("memory_{}", slot + 1); }

[[gnu::flatten]] void fill_pack(ContactBlock& block, int pack,
                                const std::array<WallContact*, lanes>& contacts,
                                const Particles& particles, const Rotation& to_lab,
                                const Pack& wall_type, int type_count) {
  std::array<Record, lanes> normals;
  std::array<Record, lanes> velocities;
  std::array<Record, lanes> spins;

  for (int lane = 0; lane < lanes; ++lane) {
    WallContact& contact = *contacts[lane];
    const Index i = contact.particle;
    normals[lane] = {to_lab(contact.normal), std::max(contact.overlap, 0.0)};
    velocities[lane] = {particles.motion[i].velocity - contact.surface.velocity,
                        particles.motion[i].signed_inverse_mass};
    spins[lane] = {contact.surface.spin, particles.sphere[i].radius};

    block.memory[pack * lanes + lane] = contact.memory.data();
  }
  const auto [normal, overlap] = gather([&](int lane) { return &normals[lane]; });
  const auto [velocity, inverse_mass] = gather([&](int lane) { return &velocities[lane]; });
  const auto [wall_spin, radius] = gather([&](int lane) { return &spins[lane]; });
  const auto [omega, type] =
      gather([&](int lane) { return &particles.spin[contacts[lane]->particle]; });

  const Pack arm = max(lever_arm(radius, overlap), Pack(0.0));
  const Pack distance = max(radius - overlap, 0.25 * radius);
  Contact<Pack>& c = block.contacts[pack];
  c = {.normal = normal,
       .overlap = overlap,
       .radius = radius,
       .mass = 1.0 / abs(inverse_mass),
       .radius1 = radius,
       .radius2 = 0.0,
       .inverse_mass1 = abs(inverse_mass),
       .inverse_mass2 = 0.0,
       .spin = (arm / distance) * (omega - wall_spin),
       .points = pack_of([&](int lane) { return contacts[lane]->points; })};
  set_motion(c, velocity, arm * omega);
  block.set_materials(pack, material_row(type, wall_type, type_count));
}

Wetting<Pack> wetting_of(const std::array<WallContact*, lanes>& contacts,
                         const LiquidFilm& liquid) {
  return {.gap = pack_of([&](int lane) { return std::max(-contacts[lane]->overlap, 0.0); }),
          .content1 = pack_of([&](int lane) { return liquid.content(contacts[lane]->particle); }),
          .content2 = 0.0};
}

}  // namespace

const WallContact* find_predecessor(const Touch& touch, std::span<const Touch> touches,
                                    std::span<const WallContact> earlier, double radius,
                                    double furthest_move) {
  const WallContact* best = nullptr;
  double least = furthest_move * furthest_move;
  for (const WallContact& candidate : earlier) {
    const double moved = mismatch(touch, candidate, radius);
    if (moved < least) {
      least = moved;
      best = &candidate;
    }
  }
  if (best == nullptr || touches.size() == 1) return best;
  const auto closest = std::ranges::min_element(
      touches, {}, [&](const Touch& t) { return mismatch(t, *best, radius); });
  return &*closest == &touch ? best : nullptr;
}

void evaluate_wall_contacts(std::span<WallContact> contacts, const Particles& particles,
                            const ContactModel& model, int wall_type, const Rotation& to_lab,
                            Evaluation evaluation) {
  evaluation.at_wall = true;
  evaluation.frame = to_lab;
  ContactBlock block;
  for (; !contacts.empty(); contacts = contacts.subspan(block.size)) {
    block.size = static_cast<int>(std::min<std::size_t>(contacts.size(), ContactBlock::capacity));
    const auto contacts_of = [&](int pack) {
      std::array<WallContact*, lanes> result{};
      for (int lane = 0; lane < lanes; ++lane) {
        result[lane] = &contacts[std::min(pack * lanes + lane, block.size - 1)];
      }
      return result;
    };
    for (int pack = 0; pack < block.packs(); ++pack) {
      fill_pack(block, pack, contacts_of(pack), particles, to_lab, Pack(wall_type * 1.0),
                model.type_count());
      if (model.is_wet()) block.wettings[pack] = wetting_of(contacts_of(pack), *evaluation.liquid);
    }
    model.evaluate(block, evaluation);
    for (int pack = 0; pack < block.packs(); ++pack) {
      const Contact<Pack>& c = block.contacts[pack];
      const Response<Pack>& r = block.responses[pack];
      const Pack arm = max(lever_arm(c.radius, c.overlap), Pack(0.0));
      const auto targets = contacts_of(pack);
      // A Hertz force grows half as fast again as its secant.
      const Stiffness<Pack>& k = r.stiffness;
      scatter(RecordPack{r.normal_force * c.normal + r.tangential_force,
                         max(1.5 * k.normal, k.tangential)},
              [&](int lane) { return &targets[lane]->force; });
      scatter(RecordPack{arm * cross(r.tangential_force, c.normal) - r.rolling_torque,
                         max(k.normal_damping, k.tangential_damping)},
              [&](int lane) { return &targets[lane]->torque; });
    }
  }
}

void save_wall_contacts(std::vector<WallContact> contacts, std::size_t memories, State& state) {
  std::ranges::stable_sort(contacts, {}, &WallContact::id);
  std::vector<SavedIds> ids;
  std::vector<SavedContact> geometry;
  std::vector<std::array<Vec3, 2>> turning;
  std::vector<std::vector<Record>> columns(memories);
  for (const WallContact& c : contacts) {
    ids.push_back({c.id, c.piece});
    geometry.push_back({c.normal, c.overlap, c.point, c.force.vector});
    turning.push_back({c.torque.vector, c.surface.velocity});
    for (std::size_t r = 0; r < memories; ++r) columns[r].push_back(c.memory[r]);
  }
  state.put_rows<std::int64_t>("particle_triangle", ids);
  state.spread_by("particle_triangle");
  state.put_rows("normal_overlap_point_force", geometry);
  state.put_rows(turning_table, turning);
  for (int r = 0; r < std::ssize(columns); ++r) state.put_rows(memory_table(r), columns[r]);
}

std::vector<WallContact> load_wall_contacts(const State& state) {
  const auto ids = state.rows<SavedIds, std::int64_t>("particle_triangle");
  const auto geometry = state.rows<SavedContact>("normal_overlap_point_force", ids.size());
  std::vector<WallContact> contacts(ids.size());
  for (std::size_t k = 0; k < ids.size(); ++k) {
    const auto& [normal, overlap, point, force] = geometry[k];
    contacts[k] = {.force = {force, 0},
                   .normal = normal,
                   .overlap = overlap,
                   .point = point,
                   .id = ids[k][0],
                   .piece = static_cast<Index>(ids[k][1])};
  }
  if (state.tables.contains(turning_table)) {
    const auto turning = state.rows<std::array<Vec3, 2>>(turning_table, ids.size());
    for (std::size_t k = 0; k < ids.size(); ++k) {
      std::tie(contacts[k].torque.vector, contacts[k].surface.velocity) =
          std::tie(turning[k][0], turning[k][1]);
    }
  }
  for (int r = 0; r < ContactModel::most_memories && state.tables.contains(memory_table(r)); ++r) {
    const auto column = state.rows<Record>(memory_table(r), ids.size());
    for (std::size_t k = 0; k < ids.size(); ++k) contacts[k].memory[r] = column[k];
  }
  return contacts;
}

}  // namespace scree
