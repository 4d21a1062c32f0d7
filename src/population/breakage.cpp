#include "population/breakage.hpp"

#include "base/state.hpp"
#include "interactions/bonds/bonds.hpp"
#include "math/exact_sum.hpp"
#include "parallel/ranks.hpp"
#include "particles/capacity.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// A particle that breaks.
struct Parent {
  Index index;
  std::vector<Fragmentation::Fragment> fragments;
  ParticleId first_id = 0;

  /// The fragments turn on together, with as much of the angular momentum as gives them no more
  /// energy.
  [[nodiscard]] Vec3 omega_of_fragments(double radius, const Vec3& omega) const {
    double inertia = 0;
    for (const auto& [offset, own, kind] : fragments) {
      inertia += sphere_volume(own) *
                 (0.4 * own * own + norm_squared(across(offset, unit_or_zero(omega))));
    }
    const double ratio = 0.4 * sphere_volume(radius) * radius * radius / inertia;
    return std::min(ratio, std::sqrt(ratio)) * omega;
  }
};

class Breakage final : public ParticleModifier, public ContactReader {
 public:
  Breakage(ReplacementSettings settings, Particles& particles)
      : settings_(std::move(settings)),
        fields_{particles.extra_field("damage_by_" + settings_.id),
                particles.extra_field("impact_by_" + settings_.id),
                particles.extra_field("margin_by_" + settings_.id)} {
    for (const auto& field : {fields_.damage, fields_.impact, fields_.margin})
      field->inheritance = Inheritance::none;
    double& least = settings_.criterion.least_radius;
    least = std::max(least, settings_.fragmentation.least_radius_to_break());
  }

  Edit begin_run(const EditContext& context) override {
    if (context.cell.dimension == 2) throw Error("breakage by replacement needs three dimensions");
    const Particles& p = context.particles;
    const auto is_in_a_body = [&](Index i) { return p.in(i, in_a_body); };
    if (p.has_bodies() &&
        ranks::any(std::ranges::any_of(p.in_id_order(settings_.criterion.group), is_in_a_body))) {
      throw Error(
          "only free spheres can be replaced by fragments; give a group without clumps and shapes");
    }
    log_ = &context.log;
    warn_if_no_fragments_fit(p);
    return Edit::none;
  }
  Edit end_run(Particles& particles) override {
    warn_if_no_fragments_fit(particles);
    return Edit::none;
  }

  [[nodiscard]] bool reads_at(Step step) const override {
    return step >= settings_.first_step && step % settings_.every == 0;
  }
  void read(const Pass& pass) override {
    if (pass.advances) is_due_ = ranks::any(judge_(pass, settings_.criterion, fields_) > 0);
  }

  [[nodiscard]] bool is_due(Step /*step*/) const override { return is_due_; }
  [[nodiscard]] bool will_add() const override { return true; }
  [[nodiscard]] bool replaces() const override { return true; }
  [[nodiscard]] bool needs_walls() const override { return false; }
  [[nodiscard]] std::vector<std::int64_t> bond_types() const override { return {separator_bond}; }
  [[nodiscard]] std::vector<NewParticle> planned() const override {
    std::vector<NewParticle> smallest;
    for (const ParticleKind& kind : settings_.fragmentation.sizes().kinds()) {
      NewParticle& own = smallest.emplace_back(kind.particle);
      own.radius = settings_.fragmentation.least_fragment(settings_.criterion.least_radius);
      own.groups |= settings_.criterion.group;
    }
    return smallest;
  }

  Edit edit(const EditContext& context) override {
    is_due_ = false;
    Particles& particles = context.particles;
    std::vector<Parent> parents;
    ranks::fail_together([&] { parents = choose(context); });
    const ParticleId last_old_id = particles.last_id();
    give_ids(parents, particles);
    if (particles.last_id() == last_old_id) return Edit::none;

    // Fragments start as copies, so that they have their parent's temperature and other values.
    std::vector<Index> originals;
    for (const Parent& parent : parents)
      originals.insert(originals.end(), parent.fragments.size(), parent.index);
    MessageBuffer copies;
    particles.pack(originals, copies);
    Index next = particles.size();
    particles.unpack(copies);
    ExactSum mass;
    for (const Parent& parent : parents) {
      mass.add(particles.mass[parent.index]);
      for (std::size_t k = 0; k < parent.fragments.size(); ++k)
        make_fragment(context, parent, k, next++);
      particles.remove(parent.index);
    }
    totals_[0] += static_cast<double>(ranks::sum(std::ssize(parents)));
    totals_[1] += ranks::merged(mass).value();
    totals_[2] += static_cast<double>(particles.last_id() - last_old_id);
    context.bonds.requests.push_back({.type = separator_bond,
                                      .after_id = last_old_id,
                                      .distances = {0},
                                      .spans_surfaces = true});
    return Edit::change;
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    return {totals_.begin(), totals_.end()};
  }
  [[nodiscard]] std::vector<std::string> output_names() const override {
    return {"count", "mass", "fragments"};
  }

  void save(State& state) const override {
    state.put("count_mass_fragments", totals_);
    state.put_integer("is_due", is_due_ ? 1 : 0);
  }
  void load(const State& state) override {
    totals_ = state.get<decltype(totals_)>("count_mass_fragments");
    is_due_ = state.integer("is_due") != 0;
  }

 private:
  void warn_if_no_fragments_fit(const Particles& particles) const {
    const double least = settings_.fragmentation.least_radius_to_break();
    if (least == 0 || totals_[0] > 0) return;
    particles.executor().wait();
    double largest = 0;
    for (Index i = 0; i < particles.size(); ++i) {
      if (particles.in(i, settings_.criterion.group))
        largest = std::max(largest, particles.sphere[i].radius);
    }
    if (!ranks::any(largest > 0) || ranks::any(largest >= least)) return;
    log_->warn_once(
        "fragments of " + settings_.id,
        fmt::format(
            "{} can break none of its particles, because its finest fragments need a sphere with a "
            "radius of {:g}; give finer ones, or declare their sizes as relative",
            settings_.id, least));
  }

  [[nodiscard]] std::vector<Parent> choose(const EditContext& context) const {
    const Particles& particles = context.particles;
    const std::span<const double> margins = fields_.margin->span();
    std::vector<Parent> parents;
    for (Index i = 0; i < particles.size(); ++i) {
      if (margins[i] == 0 || !particles.in(i, all_particles)) continue;
      Random random(settings_.criterion.seed, Random::Use::breakage, context.clock.step,
                    particles.id[i]);
      parents.push_back(
          {i, settings_.fragmentation(particles.sphere[i].radius, margins[i], random)});
    }
    return parents;
  }

  /// In the order of the parents' IDs.
  static void give_ids(std::vector<Parent>& parents, Particles& particles) {
    std::vector<std::array<std::int64_t, 2>> all;
    all.reserve(parents.size());
    for (const Parent& parent : parents)
      all.push_back({std::as_const(particles).id[parent.index], std::ssize(parent.fragments)});
    all = ranks::pool(all);
    std::ranges::sort(all);
    std::int64_t count = 0;
    for (auto& [id, fragments] : all) count += std::exchange(fragments, count);
    require_room_for(static_cast<double>(count));
    for (Parent& parent : parents) {
      const std::array<std::int64_t, 2> key{std::as_const(particles).id[parent.index], 0};
      parent.first_id = particles.last_id() + 1 + (*std::ranges::lower_bound(all, key))[1];
    }
    particles.use_ids_to(particles.last_id() + count);
  }

  static void make_fragment(const EditContext& context, const Parent& parent, std::size_t number,
                            Index i) {
    Particles& p = context.particles;
    const auto& [offset, radius, kind] = parent.fragments[number];
    const double whole = p.sphere[i].radius;
    const Vec3 omega = parent.omega_of_fragments(whole, p.spin[i].omega);
    p.id[i] = parent.first_id + static_cast<ParticleId>(number);
    p.groups[i] |= kind->particle.groups;
    p.sphere[i] = {p.sphere[i].centre + offset, radius};
    const double share = sphere_volume(radius) / sphere_volume(whole);
    p.set_mass(i, p.mass[i] * share);
    p.inherit_extra_fields(i, share, offset);
    p.spin[i] = {omega, static_cast<double>(kind->particle.type)};
    p.motion[i].velocity += cross(omega, offset);
    const Image earlier = p.image[i];
    context.cell.wrap(p.sphere[i].centre, p.image[i]);
    if (context.cell.flow != Flow::none)
      p.motion[i].velocity -= context.cell.flow_between(earlier, p.image[i]);
  }

  ReplacementSettings settings_;
  BreakageFields fields_;
  BreakageJudge judge_;
  Log* log_ = nullptr;
  /// Some rank has particles that are to break.
  bool is_due_ = false;
  std::array<double, 3> totals_{};
};

}  // namespace

std::unique_ptr<Fix> make_breakage(ReplacementSettings settings, Particles& particles) {
  return std::make_unique<Breakage>(std::move(settings), particles);
}

}  // namespace scree
