#include "walls/wall.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "interactions/history_map.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {

void Wall::prepare(const WallSettings& settings, const Materials& materials, const Box& box,
                   const Particles& particles) {
  groups_ = settings.group | only_;
  heat_area_ = settings.heat_area;
  is_linear_ = settings.model.is_linear();
  model_ = std::make_unique<ContactModel>(settings.model);
  model_->prepare(materials);
  range_ = 2 * model_->range() - 1;
  const std::string names = join(model_->history_names());
  const HistoryMap map(history_names_, names);
  const bool other_memories = std::exchange(history_names_, names) != names;
  frame_ = WallFrame(surface_.placement());
  follow_box(box);
  if (!other_memories && !unresolved_) return;

  const auto indices = unresolved_ ? particles.index_by_id() : decltype(particles.index_by_id())();
  std::vector<WallContact> contacts = all_contacts();
  for (WallContact& contact : contacts) {
    if (other_memories) contact.history = map(contact.history.data());
    if (!unresolved_) continue;
    const auto found = indices.find(contact.id);
    contact.particle = found == indices.end() ? -1 : found->second;
  }
  std::erase_if(contacts, [](const WallContact& c) { return c.particle < 0; });
  replace_contacts(contacts);
  unresolved_ = false;
}

void Wall::forget_contacts() { partitions_.clear(); }

std::vector<WallContact> Wall::all_contacts() const {
  std::vector<WallContact> contacts;
  for_each_contact([&](const WallContact& contact) { contacts.push_back(contact); });
  return contacts;
}

void Wall::replace_contacts(std::span<const WallContact> contacts) {
  partitions_.assign(1, {});
  partitions_[0].adopt(contacts);
}

void Wall::pack(Migration& migration) const {
  ranks::PerRank<WallContact> messages(ranks::count());
  for_each_contact([&](const WallContact& contact) {
    const Index i = contact.particle;
    if (migration.leaves(i)) {
      messages[migration.destination(i)].emplace_back(contact).particle = migration.seat(i);
    }
  });
  migration.pack(messages);
}

void Wall::unpack(std::vector<Migration::Arrival>& arrivals) {
  if (partitions_.empty()) partitions_.resize(1);
  for (auto& [first, attachments] : arrivals) {
    std::vector<WallContact> contacts = attachments.take_list<WallContact>();
    for (WallContact& contact : contacts) contact.particle += first;
    partitions_.back().adopt(contacts);
  }
}

void Wall::rebuild(const Particles& particles, const ThreadPartitions& partitions, double skin,
                   double dt, std::span<const Index> new_index) {
  std::vector<WallContact> contacts = all_contacts();
  if (!new_index.empty()) {
    for (WallContact& contact : contacts) contact.particle = new_index[contact.particle];
    std::erase_if(contacts, [](const WallContact& contact) { return contact.particle < 0; });
  }
  sort_contacts(contacts, &WallContact::particle);
  pose_at_rebuild_ = frame_.body().pose;
  repeats_at_rebuild_ = images_.repeating_axes();
  partitions_.resize(partitions.count());
  for_each_partition("find particles near a wall", partitions.count(), [&](int k) {
    partitions_[k].rebuild(scene(particles, dt), partitions[k], groups_, skin, contacts);
  });
}

double Wall::follow_surface() {
  if (!surface_.can_move()) return 0;
  frame_ = WallFrame(surface_.placement());
  const Pose& pose = frame_.body().pose;
  images_.follow(pose);
  images_.check();
  if (images_.repeating_axes() != repeats_at_rebuild_) return infinity;
  if (pose == pose_at_rebuild_) return 0;
  double furthest = 0;
  for (unsigned k = 0; k < 8; ++k) {
    const Vec3 corner = surface_.bounds().corner(k);
    furthest =
        std::max(furthest, norm_squared(pose.to_lab(corner) - pose_at_rebuild_.to_lab(corner)));
  }
  return std::sqrt(furthest);
}

void Wall::meet(const Particles& particles, int partition, const Evaluation& evaluation) {
  partitions_[partition].find_contacts(
      scene(particles, evaluation.elapsed()), [&](std::span<WallContact* const> contacts) {
        evaluate_wall_contacts(contacts, particles, *model_, type_, frame_, evaluation);
      });
}

void Wall::find_contacts(const Particles& particles, int partition, const Evaluation& evaluation) {
  partitions_[partition].find_contacts(scene(particles, evaluation.elapsed()),
                                       [](std::span<WallContact* const>) {});
}

void Wall::count_points_of_clumps(const Particles& particles) {
  std::unordered_map<ParticleId, Index> points;
  for_each_contact(
      [&](const WallContact& contact) { ++points[particles.body_id(contact.particle)]; });
  for (WallPartition& partition : partitions_) {
    partition.for_each_contact([&](WallContact& contact) {
      contact.wall_velocity.scalar = points[particles.body_id(contact.particle)];
    });
  }
}

void Wall::evaluate(const Particles& particles, int partition, const Evaluation& evaluation) {
  std::vector<WallContact*> contacts;
  partitions_[partition].for_each_contact(
      [&](WallContact& contact) { contacts.push_back(&contact); });
  evaluate_wall_contacts(contacts, particles, *model_, type_, frame_, evaluation);
}

bool Wall::any_particle_within(const Particles& particles, double gap) const {
  const WallShape shape = surface_.shape();
  std::vector<Index> pieces;
  bool found = false;
  for (Index i = 0; i < particles.size() && !found; ++i) {
    if (!particles.in_all(i, groups_)) continue;
    const double radius = particles.sphere[i].radius;
    images_.for_each(particles.sphere[i].centre, radius + gap, 0, [&](const Vec3& image) {
      const Probe probe{frame_.to_body(image), radius, radius + gap};
      pieces.clear();
      surface_.find_near(probe.centre, probe.reach, pieces);
      with_choice(shape, [&](const auto& chosen) {
        Touch touch;
        for (const Index piece : pieces) found = found || chosen.touch(piece, probe, touch);
      });
    });
  }
  return ranks::any(found);
}

void Wall::report(const Particles& particles, std::vector<ContactReport>& reports) const {
  const FrictionReader friction = friction_reader();
  for_each_contact([&](const WallContact& c) {
    const double overlap = c.imprint.overlap;
    if (overlap < 0 && c.force.vector == Vec3{}) return;
    const auto& [centre, radius] = particles.sphere[c.particle];
    const Vec3 normal = frame_.direction_in_lab(c.imprint.normal);
    reports.push_back({.first = c.id,
                       .second = c.piece,
                       .wall = number,
                       .groups = particles.groups[c.particle],
                       .from = centre,
                       .to = centre - (radius - overlap) * normal,
                       .normal = normal,
                       .force = c.force.vector,
                       .overlap = overlap,
                       .smaller_radius = radius,
                       .friction = friction(c.history.data()),
                       .torque = c.torque.vector,
                       .index = {c.particle, -1},
                       .mesh = mesh_number,
                       .wall_velocity = c.wall_velocity.vector,
                       .history = c.history.data(),
                       .history_names = history_names_});
  });
}

void Wall::renumber(const Renumbering& new_id) {
  std::vector<WallContact> contacts = all_contacts();
  for (WallContact& contact : contacts) contact.id = new_id(contact.id);
  std::erase_if(contacts, [](const WallContact& contact) { return contact.id == 0; });
  replace_contacts(contacts);
}

void Wall::save(State& state) const {
  State& saved = state.children["contacts"];
  saved.texts["memories"] = history_names_;
  save_wall_contacts(all_contacts(), split_words(history_names_).size(), saved);
}

void Wall::load(const State& state) {
  const State& saved = state.child("contacts");
  history_names_ = saved.text("memories");
  replace_contacts(load_wall_contacts(saved));
  unresolved_ = true;
}

}  // namespace scree
