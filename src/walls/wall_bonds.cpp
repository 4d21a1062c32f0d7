#include "walls/wall_bonds.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/state.hpp"
#include "interactions/bonds/bonds.hpp"
#include "interactions/bonds/cohesion_bond.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

struct SavedAnchor {
  Vec3 anchor, branch, force, torque;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.anchor, self.branch, self.force, self.torque);
  }
};

constexpr const char* anchor_table = "anchor_branch_force_torque";

/// Of equally near points, that of the first piece.
std::optional<Touch> nearest_touch(const Surface& surface, const Sphere& sphere, double reach) {
  const WallState& wall = surface.state().value();
  std::optional<Touch> nearest;
  std::visit(
      [&](const auto& shape) {
        wall.images.for_each(sphere.centre, reach, 0, [&](const Vec3& image) {
          const Probe probe{wall.frame.to_body(image), sphere.radius, reach};
          shape.for_each_near(probe.centre, reach, [&](Index piece) {
            Touch touch{};
            if (!shape.touch(piece, probe, touch) || touch.distance <= 0) return;
            if (!nearest ||
                std::tie(touch.distance, piece) < std::tie(nearest->distance, nearest->piece))
              nearest = touch;
          });
        });
      },
      surface.shape(Executor()));
  return nearest;
}

Vec3 surface_velocity(const Surface& surface, const Touch& touch) {
  return std::visit([&](const auto& shape) { return shape.motion_at(touch).velocity; },
                    surface.shape(Executor()));
}

}  // namespace

void WallBonds::prepare(const ModelSettings& model, const Materials& materials, int wall_type,
                        const Particles& particles) {
  wall_type_ = wall_type;
  type_count_ = materials.type_count();
  rule_ = bond_rule_of(model, materials);
  laws_ = rule_ ? BondLaws({}, &model, materials) : BondLaws();
  replace_contacts_ = rule_ && laws_[0].replaces_contact;
  are_used_ = are_used_ || rule_;
  if (rule_ && surface_.is_mesh() && !surface_.is_rigid())
    throw Error("particles cannot be bonded to a mesh that deforms, such as a membrane");
  find_particles(particles);
  if (!rule_) drop_all();
}

void WallBonds::drop_those_off_surface() {
  edit([&](const WallBond& own) {
    const bool stays = is_on_surface(own);
    dropped_ += stays ? 0 : 1;
    return stays;
  });
}

void WallBonds::drop_all() {
  edit([&](WallBond& /*bond*/) {
    ++dropped_;
    return false;
  });
}

void WallBonds::warn_of_dropped(Log& log) {
  if (const std::int64_t count = ranks::sum(std::exchange(dropped_, 0)); count > 0) {
    log.warn(
        fmt::format("{} bonds with a wall are removed, because the wall has been removed or "
                    "defined anew, or no longer has 'cohesion bond'",
                    count));
  }
}

bool WallBonds::is_on_surface(const WallBond& bond) const {
  if (surface_.is_mesh()) return true;
  const WallBondView bonds = view(Executor());
  const double reach = 1e-6 * bond.bond.rest_length;
  const Probe probe{bonds.wall->frame.to_body(bonds.point_of(bond)), reach, reach};
  Touch touch{};
  return std::visit([&](const auto& shape) { return shape.touch(bond.piece, probe, touch); },
                    surface_.shape(Executor()));
}

void WallBonds::shift_steps(Step change) {
  record_.shift_steps(change);
  for (Index k = 0; k < bonds_.count(); ++k) bonds_[k].fracture.step += change;
}

void WallBonds::remove_within(const Particles& particles, Groups group) {
  find_particles(particles);
  edit([&](const WallBond& own) { return !particles.in(own.particle, group); });
}

void WallBonds::find_particles(const Particles& particles) {
  if (!std::exchange(unresolved_, false)) return;
  edit([indices = particles.index_by_id()](WallBond& own) {
    const auto found = indices.find(own.bond.ids[0]);
    if (found == indices.end()) return false;
    own.particle = found->second;
    return true;
  });
}

std::optional<WallBond> WallBonds::new_bond(const ParticleView& p, Index i, double elapsed) const {
  if (!rule_) return std::nullopt;
  const Sphere& sphere = p.sphere[i];
  const double reach = rule_->distances[material_row(p.type(i), wall_type_, type_count_)] +
                       (rule_->spans_surfaces ? sphere.radius : 0);
  if (reach <= 0) return std::nullopt;
  const std::optional<Touch> touch = nearest_touch(surface_, sphere, reach);
  if (!touch) return std::nullopt;
  const WallBondView bonds = view(Executor());
  const WallState& wall = *bonds.wall;
  WallBond made{.bond = {.ids = {p.id[i], 0}},
                .anchor = touch->point(),
                .particle = i,
                .piece = touch->piece,
                .branch = touch->distance * wall.frame.direction_in_lab(touch->normal)};
  if (bonds.cylinder) made.anchor -= wall.growth.length * bonds.cylinder->outwards_at(made.anchor);
  const Vec3 velocity = surface_velocity(surface_, *touch);
  const double turning = norm(wall.body.spin) * norm(bonds.point_of(made));
  if (norm(velocity - bonds.velocity_of(made)) > 1e-9 * (norm(velocity) + turning)) {
    throw Error(
        "particles cannot be bonded to a wall whose surface slides along it, as a conveyor belt's "
        "does; move the wall itself instead");
  }
  measure(made.bond, made.branch, p.spin[i].omega, wall.body.spin, elapsed);
  return made;
}

Index WallBonds::create(const Particles& particles, const std::vector<Index>& candidates,
                        double elapsed) {
  const ParticleView p = particles.view(Executor());
  std::vector<WallBond> made;
  for (const Index i : candidates) {
    if (!p.in(i, all_particles) || of(i) != nullptr) continue;
    if (const std::optional<WallBond> bond = new_bond(p, i, elapsed)) {
      made.push_back(*bond);
      record_.note_creation();
    }
  }
  bonds_.append(made);
  return static_cast<Index>(made.size());
}

void WallBonds::note_breaks(BondRecord& record) const {
  for (const WallBond& own : all()) {
    if (own.fate.broken != BreakMode::none)
      record.note({own.bond.ids, own.bond.type, own.fate.broken, own.fracture});
  }
}

BondRecord WallBonds::record(bool with_breaks) const {
  BondRecord result = record_.copy(with_breaks);
  note_breaks(result);
  return result;
}

void WallBonds::edit(const std::function<bool(WallBond&)>& edit) {
  if (bonds_.size() == 0) return;
  note_breaks(record_);
  std::vector<WallBond> kept;
  for (WallBond own : all()) {
    if (own.is_intact() && edit(own)) kept.push_back(own);
  }
  bonds_.assign(kept);
}

void WallBonds::carry() {
  edit([](WallBond& /*bond*/) { return true; });
}

BondLaws::Joint WallBonds::joint_of(const WallBond& bond, const ParticleView& p) const {
  const Index i = bond.particle;
  return {bond_of_contact_model,   {p.type(i), wall_type_},
          {p.sphere[i].radius, 0}, {std::abs(p.motion[i].signed_inverse_mass), 0},
          bond.bond.rest_length,   p.inertia_factor()};
}

void WallBonds::attach(const Particles& particles, const Mirrored<Index>* new_index) {
  if (bonds_.size() == 0) return;
  const ParticleView p = particles.view(Executor());
  edit([&](WallBond& own) {
    if (new_index != nullptr) own.particle = (*new_index)[own.particle];
    if (own.particle < 0 || !p.in(own.particle, all_particles)) return false;
    const BondLaws::Joint joint = joint_of(own, p);
    // A particle may have been given a material that takes no bonds.
    own.law = material_row(joint.materials[0], wall_type_, type_count_);
    if (laws_[own.law].outer_radius == 0) return false;
    own.springs = laws_.springs_of(joint, own.law);
    return true;
  });
  of_particle_.assign(p.size, -1);
  for (Index k = 0; k < bonds_.count(); ++k) of_particle_[all()[k].particle] = k;
}

std::int64_t WallBonds::count(const Particles& particles) const {
  return std::ranges::count_if(all(), [&](const WallBond& own) {
    return own.is_intact() && (unresolved_ || particles.in(own.particle, all_particles));
  });
}

void WallBonds::report(const Particles& particles, int number, double dt,
                       std::vector<BondReport>& reports) const {
  if (bonds_.size() == 0) return;
  const ParticleView p = particles.view(Executor());
  const WallBondView bonds = view(Executor());
  for (const WallBond& own : all()) {
    if (!own.is_intact()) continue;
    BondReport& report = reports.emplace_back(
        report_of(bonds.evaluated(own, p, {laws_.features(), dt}), bonds.laws[own.law],
                  p.sphere[own.particle].centre, own.branch));
    report.ids = {own.bond.ids[0], -number};
    report.groups = p.groups[own.particle];
    report.index = {own.particle, -1};
    report.loads = {own.force, own.torque, cross(own.force, own.branch) - own.torque};
    report.piece = own.piece;
    report.wall_velocity = bonds.velocity_of(own);
    report.rest_length = own.bond.rest_length;
    report.radius = laws_.radius_of(joint_of(own, p), own.law);
  }
}

void WallBonds::save(State& state) const {
  if (!are_used_) return;
  std::vector<WallBond> sorted;
  std::ranges::copy_if(all(), std::back_inserter(sorted), &WallBond::is_intact);
  std::ranges::sort(sorted, {}, [](const WallBond& own) { return own.bond.ids; });
  std::vector<Bond> bonds;
  std::vector<SavedAnchor> anchors;
  std::vector<std::int64_t> pieces;
  for (const WallBond& own : sorted) {
    bonds.push_back(own.bond);
    anchors.push_back({own.anchor, own.branch, own.force, own.torque});
    pieces.push_back(own.piece);
  }
  State& saved = state.children["bonds"];
  State& intact = saved.children["intact"];
  save_bonds(std::move(bonds), intact);
  intact.put_rows(anchor_table, anchors);
  intact.put_rows<std::int64_t>("triangle", pieces);
  record(true).save(saved);
}

void WallBonds::load(const State& state) {
  bonds_.reset(0);
  if (!state.children.contains("bonds")) return;
  const State& intact = state.child("bonds").child("intact");
  const std::vector<Bond> bonds = load_bonds(intact);
  const auto anchors = intact.rows<SavedAnchor>(anchor_table, bonds.size());
  const auto pieces = intact.rows<std::int64_t, std::int64_t>("triangle", bonds.size());
  for (std::size_t k = 0; k < bonds.size(); ++k) {
    const auto& [anchor, branch, force, torque] = anchors[k];
    bonds_.append(std::array{WallBond{.bond = bonds[k],
                                      .anchor = anchor,
                                      .piece = static_cast<Index>(pieces[k]),
                                      .branch = branch,
                                      .force = force,
                                      .torque = torque}});
  }
  record_.load(state.child("bonds"));
  are_used_ = unresolved_ = true;
}

}  // namespace scree
