#include "walls/wall.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// How a particle moved against a wall in the last step, if that is so far that it may have jumped
/// over it, and otherwise zero.
Vec3 leap(const Particles& particles, Index i, const RigidBody& wall, double dt) {
  const auto& [centre, radius] = particles.sphere[i];
  const Vec3 move = dt * (particles.motion[i].velocity - wall.velocity_at(centre));
  return 4 * norm_squared(move) > radius * radius ? move : Vec3{};
}

double length_of(const Vec3& leap) { return leap == Vec3{} ? 0 : norm(leap); }

/// Takes the contacts of `particle`, and any before them, from the front of a sorted list.
std::span<const WallContact> take_contacts_of(Index particle, std::span<const WallContact>& list) {
  while (!list.empty() && list.front().particle < particle) list = list.subspan(1);
  std::size_t count = 0;
  while (count < list.size() && list[count].particle == particle) ++count;
  return std::exchange(list, list.subspan(count)).first(count);
}

}  // namespace

void Wall::prepare(const WallSettings& settings, const Materials& materials, const Box& box,
                   const Particles& particles) {
  groups_ = settings.group | only_;
  heat_area_ = settings.heat_area;
  model_ = std::make_unique<ContactModel>(settings.model);
  model_->prepare(materials);
  range_ = 2 * model_->range() - 1;
  const std::string names = join(model_->memories());
  const bool other_memories = std::exchange(memory_names_, names) != names;
  body_ = surface_.placement();
  follow_box(box);

  const auto indices = unresolved_ ? particles.index_by_id() : decltype(particles.index_by_id())();
  for (Share& share : shares_) {
    for (WallContact& contact : share.contacts) {
      if (other_memories) contact.memory = {};
      if (!unresolved_) continue;
      const auto found = indices.find(contact.id);
      contact.particle = found == indices.end() ? -1 : found->second;
    }
    std::erase_if(share.contacts, [](const WallContact& c) { return c.particle < 0; });
  }
  unresolved_ = false;
}

void Wall::forget_contacts() { shares_.clear(); }

std::vector<WallContact> Wall::all_contacts() const {
  std::vector<WallContact> contacts;
  for (const Share& share : shares_) {
    contacts.insert(contacts.end(), share.contacts.begin(), share.contacts.end());
  }
  return contacts;
}

void Wall::pack(Migration& migration) const {
  ranks::Mail<WallContact> mail(ranks::count());
  for_each_contact([&](const WallContact& contact) {
    const Index i = contact.particle;
    if (migration.leaves(i)) {
      mail[migration.destination(i)].emplace_back(contact).particle = migration.seat(i);
    }
  });
  migration.pack(mail);
}

void Wall::unpack(std::vector<Migration::Arrival>& arrivals) {
  if (shares_.empty()) shares_.resize(1);
  for (auto& [first, luggage] : arrivals) {
    for (const WallContact& contact : luggage.take_list<WallContact>()) {
      shares_.back().contacts.emplace_back(contact).particle += first;
    }
  }
}

void Wall::find_near(std::span<const Vec3> images, double reach, std::vector<Index>& pieces) const {
  const auto known = static_cast<std::ptrdiff_t>(pieces.size());
  for (const Vec3& image : images) surface_.find_near(image, reach, pieces);
  if (images.size() == 1) return;
  std::sort(pieces.begin() + known, pieces.end());
  pieces.erase(std::unique(pieces.begin() + known, pieces.end()), pieces.end());
}

void Wall::rebuild(const Particles& particles, const Shares& shares, double skin, double dt,
                   std::span<const Index> new_index) {
  std::vector<WallContact> contacts = all_contacts();
  if (!new_index.empty()) {
    for (WallContact& contact : contacts) contact.particle = new_index[contact.particle];
    std::erase_if(contacts, [](const WallContact& contact) { return contact.particle < 0; });
  }
  if (!std::ranges::is_sorted(contacts, {}, &WallContact::particle)) {
    std::ranges::stable_sort(contacts, {}, &WallContact::particle);
  }
  pose_at_rebuild_ = body_.pose;
  shares_.resize(shares.count());
  for_each_share("find particles near a wall", shares.count(), [&](int k) {
    Share& share = shares_[k];
    share.near.clear();
    share.pieces.clear();
    share.contacts.clear();
    std::span<const WallContact> rest = contacts;
    const Range range = shares[k];
    for (Index i = range.begin; i < range.end; ++i) {
      if (!particles.in_all(i, groups_)) continue;
      const Sphere& sphere = particles.sphere[i];
      const double reach = range_ * sphere.radius + skin + length_of(leap(particles, i, body_, dt));
      const auto begin = static_cast<Index>(share.pieces.size());
      images_.list(sphere.centre, reach, skin, share.images);
      find_near(share.images, reach, share.pieces);
      const Range pieces{begin, static_cast<Index>(share.pieces.size())};
      const std::span<const WallContact> own = take_contacts_of(i, rest);
      if (pieces.size() == 0 && own.empty()) continue;
      share.near.push_back({i, pieces});
      share.contacts.insert(share.contacts.end(), own.begin(), own.end());
    }
  });
}

double Wall::follow_surface() {
  body_ = surface_.placement();
  const Pose& pose = body_.pose;
  images_.follow(pose);
  if (pose == pose_at_rebuild_) return 0;
  double furthest = 0;
  for (unsigned k = 0; k < 8; ++k) {
    const Vec3 corner = surface_.bounds().corner(k);
    furthest =
        std::max(furthest, norm_squared(pose.to_lab(corner) - pose_at_rebuild_.to_lab(corner)));
  }
  return std::sqrt(furthest);
}

void Wall::find_contacts(Share& share, const Particles& particles, const Near& near,
                         std::span<const WallContact> earlier, double dt) const {
  const Index i = near.particle;
  const auto& [centre, radius] = particles.sphere[i];
  const Vec3 jump = leap(particles, i, body_, dt);
  const double leapt = length_of(jump);
  const double range = range_ * radius;
  double reach = range;
  for (const WallContact& contact : earlier) reach = std::max(reach, contact.overlap);
  reach += leapt;

  images_.list(centre, reach, 0, share.images);
  auto pieces = std::span<const Index>(share.pieces).subspan(near.pieces.begin, near.pieces.size());
  if (reach > range) {
    share.further_pieces.clear();
    find_near(share.images, 2 * reach, share.further_pieces);
    pieces = share.further_pieces;
  }
  share.touches.clear();
  surface_.touch({share.images, radius, reach}, pieces, share.touches);

  const std::size_t first = share.contacts.size();
  for (const Touch& touch : share.touches) {
    const WallContact* before =
        find_predecessor(touch, share.touches, earlier, radius, radius + leapt);
    // A centre that has passed through the surface is pushed back, not out on the far side.
    bool passed = before != nullptr && dot(before->normal, touch.normal) < 0;
    if (before == nullptr && leapt > 0) {
      passed = dot(jump, body_.pose.rotation(touch.normal)) > touch.distance;
    }
    passed = passed && !touch.at_rim;
    if (!passed && touch.distance >= range) continue;
    WallContact& contact = share.contacts.emplace_back();
    if (before != nullptr) contact.memory = before->memory;
    contact.normal = passed ? -touch.normal : touch.normal;
    contact.overlap = passed ? radius + touch.distance : radius - touch.distance;
    contact.point = touch.point();
    contact.surface = surface_.motion_at(touch);
    contact.id = particles.id[i];
    contact.particle = i;
    contact.piece = touch.piece;
  }
  const std::span<WallContact> own = std::span(share.contacts).subspan(first);
  for (WallContact& contact : own) contact.points = static_cast<Index>(own.size());
}

void Wall::find_contacts(const Particles& particles, int share_number,
                         const Evaluation& evaluation) {
  Share& share = shares_[share_number];
  share.contacts.swap(share.earlier);
  share.contacts.clear();
  share.next_to_add = 0;
  std::span<const WallContact> rest = share.earlier;
  for (const Near& near : share.near) {
    if (!particles.in_all(near.particle, groups_)) continue;
    find_contacts(share, particles, near, take_contacts_of(near.particle, rest),
                  evaluation.advances ? evaluation.dt : 0);
  }
}

void Wall::count_points_of_clumps(const Particles& particles) {
  std::unordered_map<ParticleId, Index> points;
  for_each_contact(
      [&](const WallContact& contact) { ++points[particles.body_id(contact.particle)]; });
  for (Share& share : shares_) {
    for (WallContact& contact : share.contacts) {
      contact.points = points[particles.body_id(contact.particle)];
    }
  }
}

void Wall::evaluate(const Particles& particles, int share, const Evaluation& evaluation) {
  evaluate_wall_contacts(shares_[share].contacts, particles, *model_, type_, body_.pose.rotation,
                         evaluation);
}

void Wall::add_loads(Particles& particles, int share_number, Range chunk) {
  Share& share = shares_[share_number];
  for (; share.next_to_add < share.contacts.size(); ++share.next_to_add) {
    const WallContact& contact = share.contacts[share.next_to_add];
    if (contact.particle >= chunk.end) break;
    particles.load[contact.particle].force.vector += contact.force.vector;
    particles.load[contact.particle].torque.vector += contact.torque.vector;
  }
}

bool Wall::any_particle_within(const Particles& particles, double gap) const {
  std::vector<Vec3> images;
  std::vector<Index> pieces;
  std::vector<Touch> touches;
  for (Index i = 0; i < particles.size() && touches.empty(); ++i) {
    if (!particles.in_all(i, groups_)) continue;
    const auto& [centre, radius] = particles.sphere[i];
    pieces.clear();
    images_.list(centre, radius + gap, 0, images);
    find_near(images, radius + gap, pieces);
    if (!pieces.empty()) surface_.touch({images, radius, radius + gap}, pieces, touches);
  }
  return ranks::any(!touches.empty());
}

void Wall::report(const Particles& particles, std::vector<ContactReport>& reports) const {
  const FrictionReader friction = friction_reader();
  for_each_contact([&](const WallContact& c) {
    if (c.overlap < 0 && c.force.vector == Vec3{}) return;
    const auto& [centre, radius] = particles.sphere[c.particle];
    const Vec3 normal = body_.pose.rotation(c.normal);
    reports.push_back({.first = c.id,
                       .second = c.piece,
                       .wall = number,
                       .groups = particles.groups[c.particle],
                       .from = centre,
                       .to = centre - (radius - c.overlap) * normal,
                       .normal = normal,
                       .force = c.force.vector,
                       .overlap = c.overlap,
                       .smaller_radius = radius,
                       .friction = friction(c.memory.data()),
                       .torque = c.torque.vector,
                       .index = {c.particle, -1},
                       .mesh = mesh_number,
                       .wall_velocity = c.surface.velocity,
                       .memory = c.memory.data(),
                       .memory_names = memory_names_});
  });
}

void Wall::renumber(const Renumbering& new_id) {
  for (Share& share : shares_) {
    for (WallContact& contact : share.contacts) contact.id = new_id(contact.id);
    std::erase_if(share.contacts, [](const WallContact& contact) { return contact.id == 0; });
  }
}

void Wall::save(State& state) const {
  State& saved = state.children["contacts"];
  saved.texts["memories"] = memory_names_;
  save_wall_contacts(all_contacts(), split_words(memory_names_).size(), saved);
}

void Wall::load(const State& state) {
  const State& saved = state.child("contacts");
  memory_names_ = saved.text("memories");
  shares_.assign(1, {});
  shares_[0].contacts = load_wall_contacts(saved);
  unresolved_ = true;
}

}  // namespace scree
