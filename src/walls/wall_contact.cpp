#include "walls/wall_contact.hpp"

#include <algorithm>

#include "interactions/contact_block.hpp"

namespace scree {
namespace {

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
    const auto [normal, overlap] = gather([&](int lane) { return &own[lane]->geometry; });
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

}  // namespace scree
