#include "simulation/simulation.hpp"

#include "measure/totals.hpp"
#include "simulation/stepper.hpp"

namespace scree {
namespace {

/// Tables of coefficients grow with the square of this.
constexpr std::int64_t most_types = 1000;

void save_setup(const Setup& setup, State& state) {
  state.texts["units"] = setup.units;
  state.texts["boundary"] = setup.box.letters();
  state.texts["groups"] = setup.groups.saved();
  state.put("box", setup.box.bounds);
  state.put("skin", setup.skin);
  state.put_integer("type_count", setup.type_count);
  if (!setup.pair_model) return;
  State& model = state.children["pair_model"];
  model.texts = setup.pair_model->laws;
  for (const auto& [name, on] : setup.pair_model->switches) model.put_integer(name, on ? 1 : 0);
}

void load_setup(const State& state, Setup& setup) {
  setup.units = state.text("units");
  setup.skin = state.get("skin");
  const std::string& letters = state.text("boundary");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    setup.box.set_faces(static_cast<int>(axis),
                        letters.substr(std::min(3 * axis, letters.size()), 2));
  }
  setup.groups.load(state.text("groups"));
  if (!state.children.contains("pair_model")) return;
  const State& saved = state.child("pair_model");
  ModelSettings& model = setup.pair_model.emplace(ModelSettings{.laws = saved.texts});
  for (const auto& [name, table] : saved.tables) model.switches[name] = saved.integer(name) != 0;
}

}  // namespace

Simulation::Simulation(Log& log)
    : log_(log),
      particles_(std::make_unique<Particles>()),
      neighbours_(std::make_unique<Neighbours>()) {}

Simulation::~Simulation() = default;

Bounds Simulation::bounds() const {
  if (!setup_.box.can_change()) return setup_.box.bounds;
  Bounds contents = extent_of_centres(*particles_);
  for (const Named<Mesh>& mesh : parts_.all<Mesh>()) contents.merge(mesh.part->placed_bounds());
  return setup_.box.around(contents);
}

int Simulation::checked_type(std::int64_t type) const {
  if (type < 1 || type > setup_.type_count) {
    throw Error("there is no type {}: the box has the types 1 to {}", type, setup_.type_count);
  }
  return static_cast<int>(type);
}

Setup& Simulation::edit_setup() {
  definitions_edited_ = true;
  return setup_;
}

Particles& Simulation::edit_particles() {
  forces_stale_ = true;
  return *particles_;
}

void Simulation::create_box(const Bounds& bounds, std::int64_t type_count) {
  if (setup_.type_count > 0) throw Error("the box is already defined");
  if (bounds.volume() <= 0 || !std::isfinite(bounds.volume())) {
    throw Error("the box must have a finite length, above zero, along each axis");
  }
  if (type_count < 1 || type_count > most_types) {
    throw Error("the number of types must be from 1 to {}, not {}", most_types, type_count);
  }
  setup_.box.bounds = bounds;
  setup_.type_count = static_cast<int>(type_count);
}

bool Simulation::add_particle(NewParticle particle) {
  particle.type = checked_type(particle.type);
  if (!setup_.box.wrap(particle.centre, particle.image)) return false;
  edit_particles().add(particle);
  return true;
}

void Simulation::set_membership(Groups group, std::span<const Index> indices, bool member) {
  for (const Index i : indices) {
    Groups& groups = particles_->groups[i];
    groups = member ? groups | group : groups & ~group;
  }
  definitions_edited_ = true;
}

void Simulation::reset_step(Step step) {
  for (const Named<Editor>& editor : parts_.all<Editor>()) {
    editor.part->shift_steps(step - clock_.step);
  }
  steps_shifted_since_load_ += step - clock_.step;
  clock_.step = step;
}

void Simulation::add_part(const std::string& id, const std::string& style,
                          std::unique_ptr<Part> part, const std::function<void()>& before_loading) {
  Part& added = *part;
  parts_.add({id, style, std::move(part)});
  definitions_edited_ = true;
  const auto saved = unclaimed_.find(id);
  if (saved == unclaimed_.end() || saved->second.text("style") != style) return;
  if (before_loading) before_loading();
  added.load(saved->second);
  if (auto* editor = dynamic_cast<Editor*>(&added)) editor->shift_steps(steps_shifted_since_load_);
  unclaimed_.erase(saved);
}

void Simulation::remove_part(const std::string& id) {
  parts_.remove(id);
  definitions_edited_ = true;
}

void Simulation::describe_forces(std::string description) {
  definitions_edited_ = description != force_description_;
  force_description_ = std::move(description);
}

void Simulation::drop_unclaimed_state() {
  for (const auto& [id, state] : std::exchange(unclaimed_, {})) {
    log_.warn(fmt::format("the restart file has state for fix {} ({}), but no such fix is defined",
                          id, state.text("style")));
  }
}

void Simulation::run(Step steps, const std::vector<Observer*>& observers) {
  if (setup_.type_count == 0) throw Error("a run needs a box");
  if (steps > std::numeric_limits<Step>::max() - clock_.step) throw Error("too many steps");
  drop_unclaimed_state();
  std::vector<Named<Observer>> watching = parts_.all<Observer>();
  for (Observer* observer : observers) watching.push_back({"", observer});
  const auto tell = [&](void (Observer::*event)(const Simulation&)) {
    for (const Named<Observer>& named : watching) named([&](Observer& o) { (o.*event)(*this); });
  };

  progress_ = {.first_step = clock_.step, .last_step = clock_.step + steps};
  Stepper stepper({*particles_, clock_, setup_, parts_, *neighbours_, lost_,
                   [this] { return bounds(); }, log_});
  tell(&Observer::prepare);
  stepper.begin_run(!forces_stale_ && !definitions_edited_);
  forces_stale_ = definitions_edited_ = false;
  const std::int64_t earlier_builds = neighbours_->rebuilds();
  progress_.started = std::chrono::steady_clock::now();
  tell(&Observer::begin_run);

  while (clock_.step < progress_.last_step) {
    const Step next = clock_.step + 1;
    const auto due = [next](const Named<Observer>& observer) { return observer.part->due(next); };
    stepper.step(next == progress_.last_step || std::ranges::any_of(watching, due));
    for (const Named<Observer>& named : watching) {
      if (due(named)) named([&](Observer& observer) { observer.observe(*this); });
    }
  }
  progress_.list_builds = neighbours_->rebuilds() - earlier_builds;
  tell(&Observer::end_run);
}

State Simulation::save() const {
  State state;
  save_setup(setup_, state.children["setup"]);
  State& clock = state.children["clock"];
  clock.put_integer("step", clock_.step);
  clock.put("dt", clock_.dt);
  clock.put_integer("epoch_step", clock_.epoch_step);
  clock.put("epoch_time", clock_.epoch_time);
  state.put_integer("lost", lost_);
  state.put_integer("forces_stale", forces_stale_ ? 1 : 0);
  state.texts["force_description"] = force_description_;
  particles_->save(state.children["particles"]);
  neighbours_->pairs().save(state.children["pair_contacts"], *particles_);

  std::map<std::string, State>& parts = state.children["parts"].children = unclaimed_;
  for (const PartList::Entry& entry : parts_.entries()) {
    State saved;
    entry.part->save(saved);
    if (saved.tables.empty() && saved.children.empty()) continue;
    saved.texts["style"] = entry.style;
    parts[entry.id] = std::move(saved);
  }
  return state;
}

void Simulation::load(const State& state) {
  const State& setup = state.child("setup");
  create_box(setup.get<Bounds>("box"), setup.integer("type_count"));
  load_setup(setup, setup_);
  const State& clock = state.child("clock");
  clock_ = {clock.integer("step"), clock.get("dt"), clock.integer("epoch_step"),
            clock.get("epoch_time")};
  lost_ = state.integer("lost");
  forces_stale_ = state.integer("forces_stale") != 0;
  force_description_ = state.text("force_description");
  particles_->restore(state.child("particles"));
  neighbours_->pairs().load(state.child("pair_contacts"), *particles_);
  unclaimed_ = state.child("parts").children;
  steps_shifted_since_load_ = 0;
}

}  // namespace scree
