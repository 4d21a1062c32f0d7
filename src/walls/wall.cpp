#include "walls/wall.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "interactions/bonds/bonds_as_contacts.hpp"
#include "interactions/history_map.hpp"
#include "interactions/liquid_film.hpp"
#include "particles/particles.hpp"
#include "walls/device_traversal.hpp"

namespace scree {

void Wall::prepare(const WallSettings& settings, const Materials& materials, const Cell& cell,
                   const Particles& particles, Precision precision) {
  groups_ = settings.group | only_;
  heat_area_ = settings.heat_area;
  model_ = std::make_unique<ContactModel>(settings.model, precision);
  model_->prepare(materials);
  bonds_.prepare(settings.model, materials, type_, particles);
  // The host's threads must not be the first to ask for this.
  if (particles.has_shapes() && !particles.executor().is_device()) std::ignore = model_->on({});
  if (film != nullptr) film->prepare(settings.model, materials, type_);
  range_ = 2 * model_->range().lasts - 1;
  const std::string names = join(model_->history_names());
  const HistoryMap<> map(history_names_, names);
  const bool has_other_history = std::exchange(history_names_, names) != names;
  acts_ = true;
  meets_shapes_ = particles.has_shapes();

  WallState& state = surface_.state()[0];
  state.follow_body();
  state.extent = surface_.extent();
  state.endless_axis = surface_.endless_axis();
  state.images = WallImages(surface_.bounds(), surface_.stated_bounds(), cell);
  state.images.follow(state.body.pose);
  if (const int axis = state.images.axis_beyond_limits(); axis >= 0) {
    WallImages::complaint()({static_cast<double>(axis)});
  }

  if (has_other_history) {
    edit_contacts([&](WallContact& contact) {
      contact.history = map(contact.history.data());
      return true;
    });
  }
  if (!std::exchange(unresolved_, false)) return;
  edit_contacts([indices = particles.index_by_id()](WallContact& contact) {
    const auto found = indices.find(contact.id);
    if (found != indices.end()) contact.particle = found->second;
    return found != indices.end();
  });
}

void Wall::forget_contacts() {
  partitions_.clear();
  bonds_.drop_all();
  acts_ = is_carrying_ = false;
}

std::vector<WallContact> Wall::all_contacts() const {
  std::vector<WallContact> contacts;
  for_each_contact([&](const WallContact& contact) { contacts.push_back(contact); });
  return contacts;
}

void Wall::replace_contacts(std::span<const WallContact> contacts) {
  carried_.pool.assign(contacts);
  carried_.slots.reset(contacts.size());
  for (Index k = 0; k < carried_.slots.count(); ++k) carried_.slots[k] = {contacts[k].particle, k};
  carried_.counts.assign(1, {.contacts = carried_.slots.count()});
  is_carrying_ = true;
}

void Wall::edit_contacts(const std::function<bool(WallContact&)>& edit) {
  std::vector<WallContact> kept;
  for (WallContact& contact : all_contacts()) {
    if (edit(contact)) kept.push_back(contact);
  }
  replace_contacts(kept);
}

std::int64_t Wall::near_count() const {
  std::int64_t count = 0;
  for (const WallPartition& partition : partitions_) count += partition.near.count();
  return count;
}

WallScene Wall::scene(const Executor& exec, const Particles& particles, double dt) const {
  return {particles.view(exec), surface().state().read(exec), range_, dt, model_->curvature()};
}

WallEvaluation Wall::evaluation_of(const Executor& exec, const Pass& pass) const {
  return {pass.particles.view(exec),
          &surface().state().read(exec)->frame,
          type_,
          is_wet() ? pass.liquid->on(exec) : LiquidView{},
          film_on(exec),
          pass.evaluation};
}

void Wall::meet(const Executor& exec, const Pass& pass, int partition) {
  if (exec.is_device()) {
    find_contacts(exec, pass, partition);
    evaluate(exec, pass, partition);
    return;
  }
  if (partitions_[partition].near.size() == 0) return;
  const WallEvaluation evaluation = evaluation_of(exec, pass);
  traversals_[partition].find_contacts(
      partitions_[partition], scene(exec, pass.particles, pass.evaluation.elapsed()),
      surface_.shape(exec), [&](std::span<WallContact* const> contacts) {
        evaluate_wall_contacts(contacts, evaluation, *model_);
      });
  silence_bonded(exec, partition);
}

void Wall::silence_bonded(const Executor& exec, int partition) {
  if (!bonds_.replace_contacts()) return;
  exec.submit([this, partition](const Executor& task) {
    if (!bonds_.is_empty()) bonds_.silence(task, partitions_[partition].contacts(task));
  });
}

void Wall::find_contacts(const Executor& exec, const Pass& pass, int partition) {
  const double dt = pass.evaluation.elapsed();
  if (!exec.is_device()) {
    traversals_[partition].find_contacts(partitions_[partition], scene(exec, pass.particles, dt),
                                         surface_.shape(exec),
                                         [](std::span<WallContact* const>) {});
    return;
  }
  exec.submit([this](const Executor& task) { clear_wall_contacts(task, partitions_[0]); });
  exec.submit(
      [this, pass, dt, evaluation = ++evaluations_](const Executor& task) {
        find_wall_contacts(task, partitions_[0], scene(task, pass.particles, dt),
                           surface_.shape(task), evaluation);
      },
      [this, exec] {
        make_room(exec, partitions_[0]);
        return Resume::with_same_task;
      });
}

void Wall::evaluate(const Executor& exec, const Pass& pass, int partition) {
  if (exec.is_device() || pass.particles.has_shapes()) {
    exec.submit([this, pass, partition](const Executor& task) {
      evaluate_wall_contacts(task, partitions_[partition], evaluation_of(task, pass), *model_);
    });
    silence_bonded(exec, partition);
    return;
  }
  const WallContacts found = partitions_[partition].contacts(exec);
  std::vector<WallContact*> contacts(*found.count);
  for (Index k = 0; k < *found.count; ++k) contacts[k] = &found[k];
  evaluate_wall_contacts(contacts, evaluation_of(exec, pass), *model_);
  silence_bonded(exec, partition);
}

void Wall::add_loads(const Chunk& chunk) const {
  const WallPartition& partition = partitions_[chunk.partition];
  ForceTorque* loads = chunk.owner.load.write(chunk.exec);
  if (chunk.exec.is_device()) {
    add_wall_loads(chunk.exec, partition, loads);
  } else {
    traversals_[chunk.partition].add_loads(partition, loads, chunk.range);
  }
  if (!bonds_.is_empty()) bonds_.add_loads(chunk);
}

void Wall::report(const Particles& particles, double dt,
                  std::vector<ContactReport>& reports) const {
  const FrictionReader friction = friction_reader();
  const WallFrame& frame = surface().state().value().frame;
  for_each_contact([&](const WallContact& c) {
    const double overlap = c.geometry.overlap;
    if (overlap < 0 && c.force.vector == Vec3{}) return;
    const auto& [centre, radius] = particles.sphere[c.particle];
    const Vec3 normal = frame.direction_in_lab(c.geometry.normal);
    const Vec3 stand_in = centre + frame.direction_in_lab(c.stand_in.vector);
    reports.push_back({.first = c.id,
                       .second = c.piece,
                       .wall = number,
                       .groups = particles.groups[c.particle],
                       .from = centre,
                       .to = stand_in - (radius - overlap) * normal,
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
                       .history_names = history_names_,
                       .point = particles.is_shaped(c.particle)
                                    ? std::optional(stand_in - (radius - overlap / 2) * normal)
                                    : std::nullopt});
  });
  std::vector<BondReport> bonds;
  bonds_.report(particles, number, dt, bonds);
  add_to_contacts(bonds, particles,
                  {.wall = number, .mesh = mesh_number, .history_names = history_names_}, reports);
}

void Wall::renumber(const Renumbering& new_id) {
  edit_contacts([&](WallContact& contact) { return (contact.id = new_id(contact.id)) != 0; });
  bonds_.edit([&](WallBond& own) { return (own.bond.ids[0] = new_id(own.bond.ids[0])) != 0; });
}

void Wall::save(State& state) const {
  State& saved = state.children["contacts"];
  saved.texts["memories"] = history_names_;
  save_wall_contacts(all_contacts(), split_words(history_names_).size(), meets_shapes_, saved);
  bonds_.save(state);
}

void Wall::load(const State& state) {
  const State& saved = state.child("contacts");
  history_names_ = saved.text("memories");
  replace_contacts(load_wall_contacts(saved));
  meets_shapes_ = has_stand_ins(saved);
  unresolved_ = true;
  bonds_.load(state);
}

}  // namespace scree
