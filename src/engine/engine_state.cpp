#include "base/limits.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "engine/neighbours.hpp"
#include "engine/stepper.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "particles/soundness.hpp"

namespace scree {
namespace {

void save_setup(const Setup& setup, State& state) {
  state.texts["units"] = setup.units;
  state.texts["boundary"] = setup.cell.letters();
  state.texts["groups"] = setup.groups.saved();
  state.put("box", setup.cell.bounds);
  if (setup.cell.is_triclinic) state.put("tilt", setup.cell.tilt);
  if (const auto& stated = setup.stated_box; stated && !stated->fits(setup.cell)) {
    state.put("stated_box", *stated);
  }
  if (setup.cell.flow != Flow::none) {
    state.put_integer("flow", static_cast<int>(setup.cell.flow));
    state.put_integer("carried_groups", std::bit_cast<std::int64_t>(setup.cell.carried));
    state.put("box_rate", setup.cell.rate);
  }
  state.put("skin", setup.skin);
  state.put_integer("dimension", setup.cell.dimension);
  state.put_integer("type_count", setup.type_count);
  state.texts["materials"] = join(setup.materials);
  state.texts["stated"] = setup.stated.saved();
  state.put_integer("implies_integrator", setup.implies_integrator ? 1 : 0);
  if (setup.bond_types != BondTypes{}) setup.bond_types.save(state.children["bond_types"]);
  if (!setup.pair_model) return;
  State& model = state.children["pair_model"];
  model.texts = setup.pair_model->laws;
  for (const auto& [name, on] : setup.pair_model->switches) model.put_integer(name, on ? 1 : 0);
  const auto [limit, is_gaussian] = setup.pair_model->curvature;
  if (limit > 0)
    model.children["curvature"].put("limit_gaussian", std::array{limit, is_gaussian ? 1.0 : 0.0});
}

void load_shear(const State& state, Cell& cell) {
  cell.is_triclinic = state.tables.contains("tilt");
  if (cell.is_triclinic) cell.check_tilt(cell.tilt = state.get<Tilt>("tilt"));
  if (!state.tables.contains("flow")) return;
  const bool is_carried = state.integer("flow") == static_cast<int>(Flow::carried);
  cell.flow = is_carried ? Flow::carried : Flow::across_faces;
  cell.carried = std::bit_cast<std::uint64_t>(state.integer("carried_groups"));
  cell.rate = state.get<Cell::Rate>("box_rate");
}

void load_setup(const State& state, Setup& setup) {
  setup.units = state.text("units");
  setup.skin = state.get("skin");
  setup.cell.dimension = state.integer("dimension") == 2 ? 2 : 3;
  const std::string& letters = state.text("boundary");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    setup.cell.set_faces(static_cast<int>(axis),
                         letters.substr(std::min(3 * axis, letters.size()), 2));
  }
  load_shear(state, setup.cell);
  setup.stated_box.reset();
  if (state.tables.contains("stated_box")) {
    setup.stated_box.emplace(state.get<StatedBox>("stated_box")).is_from_file = true;
  }
  setup.groups.load(state.text("groups"));
  const std::vector<std::string_view> materials = split_words(state.text("materials"));
  if (!materials.empty()) setup.materials.assign(materials.begin(), materials.end());
  setup.stated.load(state.text("stated"));
  setup.implies_integrator = setup.implies_integrator || state.integer("implies_integrator") != 0;
  if (state.children.contains("bond_types")) setup.bond_types.load(state.child("bond_types"));
  if (!state.children.contains("pair_model")) return;
  const State& saved = state.child("pair_model");
  ModelSettings& model = setup.pair_model.emplace(ModelSettings{.laws = saved.texts});
  for (const auto& [name, table] : saved.tables) model.switches[name] = saved.integer(name) != 0;
  if (!saved.children.contains("curvature")) return;
  const auto [limit, gaussian] =
      saved.child("curvature").get<std::array<double, 2>>("limit_gaussian");
  model.curvature = {limit, gaussian != 0};
}

template <class Pair>
void append_rows(const State& state, const char* name, std::vector<Pair>& pairs) {
  for (const Pair& pair : state.rows<Pair, std::int64_t>(name)) pairs.push_back(pair);
}

}  // namespace

State Engine::save() const {
  if (before_step_) return *before_step_;
  State state;
  save_setup(setup_, state.children["setup"]);
  State& clock = state.children["clock"];
  clock.put_integer("step", clock_.step);
  clock.put("dt", clock_.dt);
  clock.put_integer("epoch_step", clock_.epoch_step);
  clock.put("epoch_time", clock_.epoch_time);
  if (setup_.auto_timestep) {
    State& automatic = clock.children["automatic"];
    automatic.put("tolerance_max", *setup_.auto_timestep);
    schedule_.save(automatic);
  }
  // A later run may be part of the same ramp.
  const Span& span = progress_.span;
  const bool stops_later = span.last > progress_.last_step && span.last - span.first < endless;
  if (clock_.varies && (span.first < progress_.first_step || stops_later)) {
    clock.put("span_first_step_time", std::array{static_cast<double>(span.first), span.first_time});
  }
  state.put_integer("lost", lost_);
  state.put_integer("forces_stale", ranks::any(forces_stale_) ? 1 : 0);
  state.texts["force_description"] = force_description_;
  particles_->save(state.children["particles"]);
  neighbours_->history().save(state.children["pair_contacts"], *particles_);
  if (bonds().are_used()) bonds().save(state.children["bonds"], *particles_);

  std::map<std::string, State>& fixes = state.children["parts"].children = unclaimed_;
  for (const FixList::Entry& entry : fixes_.entries()) {
    State saved;
    entry.fix->save(saved);
    if (saved.tables.empty() && saved.children.empty()) continue;
    saved.texts["style"] = entry.style;
    fixes[entry.id] = std::move(saved);
  }
  return state;
}

void Engine::load(const State& state) {
  const State& setup = state.child("setup");
  // A checkpoint may be from before the box was defined.
  if (setup.integer("type_count") != 0) {
    create_box(setup.get<Bounds>("box"), setup.integer("type_count"));
  }
  load_setup(setup, setup_);
  particles_->set_dimension(setup_.cell.dimension);
  const State& clock = state.child("clock");
  clock_ = {clock.integer("step"), clock.get("dt"), clock.integer("epoch_step"),
            clock.get("epoch_time")};
  setup_.auto_timestep.reset();
  schedule_ = {};
  if (clock.children.contains("automatic")) {
    const State& automatic = clock.child("automatic");
    if (!setup_.auto_timestep.emplace(automatic.get<AutoTimestepSettings>("tolerance_max"))
             .is_sound())
      throw Error("the saved settings of the automatic time step are not valid");
    schedule_.load(automatic);
  }
  if (clock.tables.contains("span_first_step_time")) {
    const auto [first, time] = clock.get<std::array<double, 2>>("span_first_step_time");
    progress_.span = {.first = steps_in(first, 1), .first_time = time};
  }
  lost_ = state.integer("lost");
  const auto is_count = [](std::int64_t n) { return n >= 0 && n <= limits::whole_number; };
  // A run may start at the limit, and what it saves must open.
  const auto is_step = [](Step n) { return n >= 0 && n <= 2 * limits::whole_number; };
  if (!is_step(clock_.step) || !is_step(clock_.epoch_step) || !is_count(lost_) ||
      !is_count(state.child("particles").integer("last_id")) ||
      !std::isfinite(clock_.dt + setup_.skin) || clock_.dt <= 0 || setup_.skin < 0) {
    throw Error("the saved time, neighbour list skin or counters are not valid");
  }
  forces_stale_ = state.integer("forces_stale") != 0;
  force_description_ = state.text("force_description");
  particles_->restore(state.child("particles"));
  check_soundness(*particles_, setup_.type_count);
  neighbours_->history().load(state.child("pair_contacts"), *particles_);
  if (state.children.contains("bonds"))
    neighbours_->bonds().load(state.child("bonds"), *particles_);
  unclaimed_ = state.child("parts").children;
  steps_shifted_since_load_ = 0;
}

void Engine::save_progress(State& state) const {
  state.put_rows<std::int64_t>("excluded_groups", setup_.exclusions.groups);
  state.put_rows<std::int64_t>("excluded_types", setup_.exclusions.types);
  state.put_integer("included_group", static_cast<std::int64_t>(setup_.exclusions.included));
  state.put_integer("steps_shifted_since_load", steps_shifted_since_load_);
  state.put_integer("ids_freed", ids_freed_);
  state.put_integer("first_step", progress_.first_step);
  state.put_integer("last_step", progress_.last_step);
  state.put_integer("lost_before", progress_.lost_before);
  state.put_integer("list_builds", progress_.list_builds);
  state.put_rows<std::int64_t>("span",
                               std::vector{std::array{progress_.span.first, progress_.span.last}});
  state.put("span_first_time", progress_.span.first_time);
  if (progress_.span.last_time) state.put("span_last_time", *progress_.span.last_time);
  state.put_integer("contacts_known", ranks::any(!lists_are_valid_) ? 0 : 1);
  state.put("seconds", progress_.seconds());
  state.put("last_measure", progress_.last_measure);
}

void Engine::resume(const State& state, const State& progress,
                    const std::function<std::vector<std::string>()>& redefine) {
  load(state);
  std::map<std::string, State> saved_parts = std::exchange(unclaimed_, {});
  const bool forces_were_stale = forces_stale_;
  // No definition may pause the flow.
  const Flow flow = std::exchange(setup_.cell.flow, Flow::none);
  fixes_.reorder(redefine());
  setup_.cell.flow = flow;
  forces_stale_ = forces_were_stale;
  unclaimed_ = std::move(saved_parts);
  for (const FixList::Entry& entry : fixes_.entries()) {
    const auto saved = unclaimed_.find(entry.id);
    if (saved == unclaimed_.end() || saved->second.text("style") != entry.style) continue;
    entry.fix->load(saved->second);
    unclaimed_.erase(saved);
  }
  ids_freed_ = progress.integer("ids_freed");
  append_rows(progress, "excluded_groups", setup_.exclusions.groups);
  append_rows(progress, "excluded_types", setup_.exclusions.types);
  if (progress.tables.contains("included_group")) {
    setup_.exclusions.included = static_cast<Groups>(progress.integer("included_group"));
  }
  steps_shifted_since_load_ = progress.integer("steps_shifted_since_load");
  progress_ = {.first_step = progress.integer("first_step"),
               .last_step = progress.integer("last_step"),
               .lost_before = progress.integer("lost_before"),
               .list_builds = progress.integer("list_builds"),
               .earlier_seconds = progress.get("seconds")};
  progress_.last_measure = progress.get("last_measure");
  const auto [first, last] = progress.rows<std::array<Step, 2>, std::int64_t>("span", 1)[0];
  progress_.span = {first, last, clock_.time_at(first)};
  if (progress.tables.contains("span_first_time"))
    progress_.span.first_time = progress.get("span_first_time");
  if (progress.tables.contains("span_last_time"))
    progress_.span.last_time = progress.get("span_last_time");
  if (progress.integer("contacts_known") == 0) return;
  try {
    choose_loop();
    make_stepper()->list_contacts();
  } catch (const Error&) {
    // The script was half-way through new definitions. Its next run will say if they are wrong.
    lists_are_valid_ = false;
  }
}

}  // namespace scree
