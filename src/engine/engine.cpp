#include "engine/engine.hpp"

#include "base/limits.hpp"
#include "dynamics/cell_motion.hpp"
#include "engine/stepper.hpp"
#include "interactions/bonds/bonds_as_contacts.hpp"
#include "parallel/ranks.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

void reset_fields(const FixList::Entry& entry) {
  if (auto* modifier = dynamic_cast<ParticleModifier*>(entry.fix.get())) modifier->reset_fields();
}

}  // namespace

Engine::Engine(Log& log)
    : log_(log),
      particles_(std::make_unique<Particles>()),
      neighbours_(std::make_unique<Neighbours>()) {}

Engine::~Engine() = default;

const Particles& Engine::particles() const {
  particles_->executor().wait();
  return *particles_;
}

Bounds Engine::bounds() const {
  if (!setup_.cell.can_change()) return setup_.cell.bounds;
  Bounds contents = extent_of_centres(*particles_);
  contents.merge(bounds_of_meshes(fixes_));
  return setup_.cell.around(contents);
}

std::vector<RankLoad> Engine::rank_loads() const {
  const Halo& halo = neighbours_->halo();
  return ranks::gather(RankLoad{particles_->count(), halo.ghost_count(), halo.source_count(),
                                neighbours_->balancer().work()});
}

std::vector<Bounds> Engine::rank_boxes() const {
  return neighbours_->balancer().decomposition().boxes(setup_.cell.hull(bounds()));
}

std::vector<Wall*> Engine::walls() const {
  particles_->executor().wait();
  return all_walls(fixes_);
}

void Engine::require_contacts() const {
  if (ranks::any(!lists_are_valid_)) {
    throw Error(Missing::contacts(), "{}",
                running_
                    ? "contacts are not known in the part of a step that moves and edits "
                      "particles, or after a callback has changed those, so nothing there can use "
                      "values that depend on them"
                    : "contacts are not known, because the particles have changed since the last "
                      "run; add 'run 0' first, after removing any fix that resets diameters");
  }
  particles_->executor().wait();
}

VirialSum Engine::pair_virial(const std::uint8_t* selected, double largest_radius) const {
  require_contacts();
  if (dry_run_done_) return {};
  VirialSum sum = contacts_->pair_virial(setup_.cell, selected, largest_radius);
  add_virial(contacts_->report_bonds(setup_.cell, clock_.dt), particles_->size(), selected, sum);
  return sum;
}

std::vector<ContactReport> Engine::contacts(bool pairs, bool walls, bool either_end) const {
  require_contacts();
  if (dry_run_done_) return {};
  std::vector<ContactReport> reports;
  if (pairs) {
    reports = contacts_->report_pairs(setup_.cell);
    add_to_contacts(contacts_->report_bonds(setup_.cell, clock_.dt), *particles_,
                    {.history_names = contact_history().names()}, reports);
  }
  if (!either_end) {
    std::erase_if(reports, [](const ContactReport& report) { return !report.owned[0]; });
  }
  for (const Wall* wall : this->walls()) {
    if (walls) wall->report(*particles_, clock_.dt, reports);
  }
  return reports;
}

std::vector<double> Engine::field_with_ghosts(const std::string& name) const {
  neighbours_->update_ghosts(*particles_);
  const std::span<const double> values = particles().find_extra_field(name)->span();
  return {values.begin(), values.end()};
}

const ContactHistory& Engine::contact_history() const {
  particles_->executor().wait();
  return neighbours_->history();
}

Mobility Engine::mobility() const { return contacts_ ? contacts_->mobility() : Mobility{}; }

const ContactModel* Engine::pair_model() const {
  return contacts_ ? contacts_->pair_model() : nullptr;
}

Vec3 Engine::gravity() const {
  Vec3 sum{};
  for (const Named<BodyForce>& force : fixes_.all<BodyForce>()) sum += force.fix->acceleration();
  return sum;
}

int Engine::checked_type(std::int64_t type) const {
  if (type < 1 || type > setup_.type_count) {
    throw Error("there is no type {}: the box has the types 1 to {}", type, setup_.type_count);
  }
  return static_cast<int>(type);
}

Setup& Engine::edit_setup() {
  definitions_edited_ = true;
  return setup_;
}

void Engine::pause_flow() {
  if (running_ || setup_.cell.flow != Flow::carried || !setup_.cell.rate.edges.any()) return;
  change_flow(particles_->executor(), *particles_, setup_.cell, {});
  particles_->executor().wait();
  forces_stale_ = true;
}

Particles& Engine::edit_particles() {
  pause_flow();
  return edit_particles_in_flow();
}

Particles& Engine::edit_particles_in_flow() {
  forces_stale_ = true;
  lists_are_valid_ = false;
  return edit_step_inputs();
}

Particles& Engine::edit_labels() {
  definitions_edited_ = true;
  return edit_step_inputs();
}

Particles& Engine::edit_step_inputs() {
  ++moment_;
  return *particles_;
}

void Engine::create_box(const Bounds& bounds, std::int64_t type_count) {
  if (setup_.type_count > 0) throw Error("the box is already defined");
  if (bounds.volume() <= 0 || !std::isfinite(bounds.volume())) {
    throw Error("the box must have a finite length, above zero, along each axis");
  }
  add_types(type_count);
  setup_.cell.bounds = bounds;
  particles_->set_dimension(setup_.cell.dimension);
}

void Engine::tilt_box(const Tilt& tilt) {
  setup_.cell.check_tilt(tilt);
  if (tilt != setup_.cell.tilt) edit_particles();
  setup_.cell.tilt = tilt;
  setup_.cell.is_triclinic = true;
}

void Engine::add_types(std::int64_t type_count) {
  if (type_count < 1 || type_count > limits::types) {
    throw Error("the number of types must be from 1 to {}, not {}", limits::types, type_count);
  }
  setup_.type_count = std::max(
      {setup_.type_count, static_cast<int>(type_count), static_cast<int>(setup_.materials.size())});
}

bool Engine::add_particle(NewParticle particle) {
  particle.type = checked_type(particle.type);
  if (!setup_.cell.wrap(particle.centre, particle.image)) return false;
  pause_flow();
  if (particle.id == 0) particle.id = particles_->last_id() + 1;
  use_ids_to(particle.id);
  if (ranks::holder_of(particle.id) == ranks::own()) edit_particles().add(particle);
  return true;
}

void Engine::use_ids_to(ParticleId last) { particles_->use_ids_to(last); }

std::int64_t Engine::ids_given() const { return particles_->last_id() + ids_freed_; }

void Engine::compress_ids() {
  edit_particles();
  renumber();
}

void Engine::renumber() {
  std::vector<ParticleId> ids;
  for (const Index i : particles_->in_id_order()) ids.push_back(particles_->id[i]);
  ids = ranks::pool(ids);
  std::ranges::sort(ids);
  const Renumbering new_id = [&](ParticleId old) -> ParticleId {
    const auto found = std::ranges::lower_bound(ids, old);
    return found != ids.end() && *found == old ? found - ids.begin() + 1 : 0;
  };
  ids_freed_ += particles_->last_id() - std::ssize(ids);
  neighbours_->bonds().renumber(*particles_, new_id);
  particles_->renumber(new_id, std::ssize(ids));
  neighbours_->history().renumber(new_id);
  for (Wall* wall : walls()) wall->renumber(new_id);
}

void Engine::clear() {
  stepper_.reset();
  fixes_ = {};
  contacts_.reset();
  particles_ = std::make_unique<Particles>();
  neighbours_ = std::make_unique<Neighbours>();
  setup_ = {.precision = setup_.precision};
  clock_ = {};
  schedule_ = {};
  progress_ = {};
  unclaimed_.clear();
  lost_ = ids_freed_ = steps_shifted_since_load_ = 0;
  forces_stale_ = definitions_edited_ = true;
  lists_are_valid_ = false;
}

void Engine::set_membership(Groups group, std::span<const Index> indices, bool member) {
  for (const Index i : indices) {
    Groups& groups = particles_->groups[i];
    groups = member ? groups | group : groups & ~group;
  }
  definitions_edited_ = true;
}

void Engine::reset_step(Step step, std::optional<double> time) {
  stepper_.reset();
  for (const Named<ParticleModifier>& modifier : fixes_.all<ParticleModifier>()) {
    modifier.fix->shift_steps(step - clock_.step);
  }
  shift_steps_of_breaks(step - clock_.step);
  steps_shifted_since_load_ += step - clock_.step;
  schedule_.drop_steps();
  // Steps that have had any length stand for no time.
  if (!time && timestep_varies()) time = step == 0 ? 0 : clock_.time();
  clock_.step = step;
  if (time) clock_ = {step, clock_.dt, step, *time, clock_.varies};
}

void Engine::add_fix(const std::string& id, const std::string& style, std::unique_ptr<Fix> fix,
                     const std::function<void()>& before_loading, const std::string& definition) {
  fix->definition = definition;
  const bool replaces = fixes_.has(id);
  if (replaces) retire_bonds_of(id);
  fixes_.add({id, style, std::move(fix)});
  if (replaces) reset_fields(fixes_.find(id));
  definitions_edited_ = true;
  inherit_state(fixes_.find(id), before_loading);
}

State Engine::earlier_state(const std::string& id) const {
  if (!fixes_.has(id)) return unclaimed_.contains(id) ? unclaimed_.at(id) : State{};
  State state;
  fixes_.find(id).fix->save(state);
  return state;
}

void Engine::inherit_state(const FixList::Entry& entry,
                           const std::function<void()>& before_loading) {
  const auto saved = unclaimed_.find(entry.id);
  if (saved == unclaimed_.end()) return;
  if (saved->second.text("style") != entry.style) {
    reset_fields(entry);
    return;
  }
  if (before_loading) before_loading();
  const std::string anew =
      entry.fix->inherit({saved->second, *particles_, steps_shifted_since_load_, log_, entry.id});
  if (!anew.empty()) {
    log_.line(
        fmt::format("the settings of {} differ from those in the restart file. Reinitialising: {}",
                    entry.id, anew));
  }
  unclaimed_.erase(saved);
}

void Engine::remove_fix(const std::string& id) {
  auto* modifier = dynamic_cast<ParticleModifier*>(fixes_.find(id).fix.get());
  if (modifier != nullptr && modifier->withdraw(*particles_)) edit_particles();
  retire_bonds_of(id);
  fixes_.remove(id);
  // Commands before the next run must meet the velocities that it will have.
  const auto carries = [](const Named<Integrator>& named) {
    return named.fix->cell_change().flow == Flow::carried;
  };
  if (setup_.cell.flow == Flow::carried &&
      std::ranges::none_of(fixes_.all<Integrator>(), carries)) {
    pause_flow();
  }
  definitions_edited_ = true;
}

void Engine::drop_unheld_fields() { particles_->drop_unheld_fields(true); }

void Engine::describe_forces(std::string description) {
  stepper_.reset();
  ++moment_;
  definitions_edited_ = description != force_description_;
  force_description_ = std::move(description);
}

void Engine::drop_unclaimed_state() {
  for (const auto& [id, state] : std::exchange(unclaimed_, {})) {
    if (state.tables.contains(Fix::dispensable_flag)) continue;
    // The fix of a compute has that compute's label for an ID.
    if (id.starts_with("compute ")) {
      log_.warn(fmt::format(
          "the restart file has accumulated values for {}, but the script does not define it", id));
      continue;
    }
    const bool is_defined = std::ranges::count(fixes_.entries(), id, &FixList::Entry::id) > 0;
    log_.warn(
        fmt::format("the restart file has state for fix {} ({}), but {}", id, state.text("style"),
                    is_defined ? "that fix now has another style, so its saved state is not used"
                               : "no such fix is defined"));
  }
}

}  // namespace scree
