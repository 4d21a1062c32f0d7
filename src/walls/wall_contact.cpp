#include "walls/wall_contact.hpp"

#include <algorithm>

#include "base/state.hpp"
#include "interactions/contact_block.hpp"

namespace scree {
namespace {

/// What has to be saved of a contact, apart from its IDs and memory.
struct SavedContact {
  Vec3 normal;
  double overlap;
  Vec3 point;
  Vec3 force;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.normal, self.overlap, self.point, self.force);
  }
};
using SavedIds = std::array<std::int64_t, 2>;

constexpr const char* turning_table = "torque_wall_velocity";

std::string memory_table(int slot) { return fmt::format("memory_{}", slot + 1); }

/// Keeps the order of a particle's contacts.
void sort_by_id(std::vector<WallContact>& contacts) {
  // The buffer of `std::stable_sort` is not aligned well enough.
  std::vector<std::pair<ParticleId, std::size_t>> order;
  order.reserve(contacts.size());
  for (const WallContact& contact : contacts) order.emplace_back(contact.id, order.size());
  std::ranges::sort(order);
  std::vector<WallContact> sorted;
  sorted.reserve(contacts.size());
  for (const auto& [id, place] : order) sorted.push_back(contacts[place]);
  contacts = std::move(sorted);
}

Wetting<Pack> wetting_of(WallContact* const* contacts, const double* liquid) {
  return {.gap = pack_of([&](int lane) { return contacts[lane]->gap(); }),
          .content1 = pack_of([&](int lane) { return liquid[contacts[lane]->particle]; }),
          .content2 = 0.0};
}

[[gnu::flatten]] void fill_block(ContactBlock& block, WallContact* const* contacts,
                                 const ParticleView& particles, const WallFrame& frame,
                                 int wall_type, int type_count, double elapsed) {
  std::array<Pack, ContactBlock::most_packs> materials;
  for (int pack = 0; pack < block.packs(); ++pack) {
    WallContact* const* own = contacts + pack * lanes;
    const auto of_particles = [&](const auto* field) {
      return gather([&](int lane) { return field + own[lane]->particle; });
    };
    const auto [normal, overlap] = gather([&](int lane) { return &own[lane]->imprint; });
    const auto [wall_velocity, points] =
        gather([&](int lane) { return &own[lane]->wall_velocity; });
    const auto [wall_spin, radius] = gather([&](int lane) { return &own[lane]->wall_spin; });
    const auto [velocity, inverse_mass] = of_particles(particles.motion);
    const auto [omega, type] = of_particles(particles.spin);
    const AtWall<Pack> at_wall{
        .normal = normal,
        .earlier_normal = gather([&](int lane) { return &own[lane]->earlier; }).vector,
        .overlap = overlap,
        .radius = radius,
        .signed_inverse_mass = inverse_mass,
        .velocity = velocity,
        .omega = omega,
        .wall_velocity = wall_velocity,
        .wall_spin = wall_spin,
        .points = points};
    block.contacts[pack] = at_wall.contact(frame, elapsed);
    materials[pack] = material_row(type, Pack(wall_type * 1.0), type_count);
  }
  block.set_materials(materials);
}

}  // namespace

void evaluate_wall_contacts(std::span<WallContact* const> contacts, const WallEvaluation& wall,
                            const ContactModel& model) {
  const Evaluation evaluation = wall.evaluation_in_frame();
  ContactBlock block;
  std::array<WallContact*, ContactBlock::capacity> padded;
  for (; !contacts.empty(); contacts = contacts.subspan(block.size)) {
    block.size = static_cast<int>(std::min<std::size_t>(contacts.size(), ContactBlock::capacity));
    for (int k = 0; k < block.packs() * lanes; ++k) {
      padded[k] = contacts[std::min(k, block.size - 1)];
      block.history[k] = padded[k]->history.data();
    }
    fill_block(block, padded.data(), wall.particles, *wall.frame, wall.type, model.type_count(),
               evaluation.elapsed());
    for (int pack = 0; model.is_wet() && pack < block.packs(); ++pack) {
      block.wettings[pack] = wetting_of(&padded[pack * lanes], wall.liquid);
    }
    model.evaluate(block, evaluation);
    for (int pack = 0; pack < block.packs(); ++pack) {
      const WallLoad<Pack> load(block.contacts[pack], block.responses[pack]);
      scatter(load.force, [&](int lane) { return &padded[pack * lanes + lane]->force; });
      scatter(load.torque, [&](int lane) { return &padded[pack * lanes + lane]->torque; });
    }
  }
}

void save_wall_contacts(std::vector<WallContact> contacts, std::size_t history_names,
                        State& state) {
  sort_by_id(contacts);
  std::vector<SavedIds> ids;
  std::vector<SavedContact> geometry;
  std::vector<std::array<Vec3, 2>> turning;
  std::vector<double> radii;
  std::vector<std::vector<Record>> columns(history_names);
  for (const WallContact& c : contacts) {
    ids.push_back({c.id, c.piece});
    geometry.push_back({c.imprint.normal, c.imprint.overlap, c.point, c.force.vector});
    turning.push_back({c.torque.vector, c.wall_velocity.vector});
    radii.push_back(c.wall_spin.scalar);
    for (std::size_t r = 0; r < history_names; ++r) columns[r].push_back(c.history[r]);
  }
  state.put_rows<std::int64_t>("particle_triangle", ids);
  state.spread_by("particle_triangle");
  state.put_rows("normal_overlap_point_force", geometry);
  state.put_rows(turning_table, turning);
  state.put_rows("radius", radii);
  for (int r = 0; r < std::ssize(columns); ++r) state.put_rows(memory_table(r), columns[r]);
}

std::vector<WallContact> load_wall_contacts(const State& state) {
  const auto ids = state.rows<SavedIds, std::int64_t>("particle_triangle");
  const auto geometry = state.rows<SavedContact>("normal_overlap_point_force", ids.size());
  const auto radii = state.rows<double>("radius", ids.size());
  std::vector<WallContact> contacts(ids.size());
  for (std::size_t k = 0; k < ids.size(); ++k) {
    const auto& [normal, overlap, point, force] = geometry[k];
    contacts[k] = {.imprint = {normal, overlap},
                   .wall_spin = {{}, radii[k]},
                   .point = point,
                   .piece = static_cast<Index>(ids[k][1]),
                   .force = {force, 0},
                   .id = ids[k][0]};
  }
  const auto turning = state.rows<std::array<Vec3, 2>>(turning_table, ids.size());
  for (std::size_t k = 0; k < ids.size(); ++k) {
    std::tie(contacts[k].torque.vector, contacts[k].wall_velocity.vector) =
        std::tie(turning[k][0], turning[k][1]);
  }
  for (int r = 0; r < ContactModel::most_records && state.tables.contains(memory_table(r)); ++r) {
    const auto column = state.rows<Record>(memory_table(r), ids.size());
    for (std::size_t k = 0; k < ids.size(); ++k) contacts[k].history[r] = column[k];
  }
  return contacts;
}

}  // namespace scree
