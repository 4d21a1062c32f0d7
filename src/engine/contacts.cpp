#include "engine/contacts.hpp"

#include <algorithm>

#include "engine/motion_check.hpp"

namespace scree {
namespace {

void make_room_for_forces(const Executor& task, const PairForces::Pass& pass) {
  if (pass.evaluation.keeps_forces) pass.history.keep_forces(task);
}

/// Each contact has to know at how many points its whole body touches the wall.
void find_wall_contacts_of_bodies(const std::vector<Wall*>& walls, const Wall::Pass& pass) {
  const Executor& exec = pass.particles.executor();
  for_each_partition("find wall contacts", pass.particles.partitions().count(), [&](int partition) {
    for (Wall* wall : walls) wall->find_contacts(exec, pass, partition);
  });
  for (Wall* wall : walls) wall->count_points_of_bodies(exec, pass.particles);
}

}  // namespace

Contacts::Contacts(Particles& particles, Neighbours& neighbours, const Setup& setup,
                   const Materials& materials, const std::vector<Wall*>& walls,
                   const Mobility& mobility)
    : particles_(particles), neighbours_(neighbours), mobility_(mobility) {
  on_behalf_of("pair style", [&] {
    if (setup.pair_model)
      pair_forces_.emplace(*setup.pair_model, materials, mobility, setup.precision_for(particles));
    if ((pair_forces_ && pair_forces_->model().is_wet()) ||
        std::ranges::any_of(walls, &Wall::is_wet)) {
      liquid_ = std::make_unique<LiquidFilm>(particles, materials);
    }
    multicontact_ = Multicontact::of(pair_model(), walls, materials);
    if (multicontact_ && particles.has_shapes()) {
      throw Error("'surface multicontact' is a model for spheres, but some particles have shapes");
    }
  });
}

PairForces::Pass Contacts::pair_pass(const Cell& cell, Evaluation evaluation) {
  evaluation.inertia_factor = particles_.inertia_factor();
  evaluation.has_patches = particles_.has_shapes();
  return {particles_,    neighbours_.list(), neighbours_.history(),
          liquid_.get(), cell.periods(),     evaluation};
}

void Contacts::evaluate_bonds(const std::vector<Wall*>& walls, const Cell& cell,
                              const Evaluation& evaluation, const Clock& clock) {
  const BondPass pass{{}, evaluation.dt, evaluation.advances, clock.step, clock.time()};
  for (Wall* wall : walls) {
    if (wall->bonds().rule()) wall->bonds().evaluate(particles_, cell.periods(), pass);
  }
  if (!neighbours_.bonds().are_used()) return;
  neighbours_.halo().receive(particles_);
  neighbours_.bonds().evaluate(particles_, neighbours_.edit_list(), cell.periods(), pass);
}

std::vector<BondReport> Contacts::report_bonds(const Cell& cell, double dt) {
  if (!neighbours_.bonds().are_used()) return {};
  neighbours_.update_ghosts(particles_);
  return neighbours_.bonds().report(particles_, cell.periods(), dt);
}

void Contacts::evaluate(const std::vector<Wall*>& walls, const Cell& cell, Evaluation evaluation,
                        const Callbacks& callbacks) {
  if (!multicontact_ || !evaluation.advances) {
    add_forces(walls, cell, evaluation, callbacks);
    return;
  }
  // The bulges need all of a particle's contacts, so none may move on before.
  evaluation.keeps_forces = true;
  Callbacks unfinished = callbacks;
  unfinished.finish = {};
  add_forces(walls, cell, evaluation, unfinished);
  multicontact_->update(particles_, neighbours_, walls);
  apply_to_all(callbacks.finish, particles_);
}

void Contacts::add_forces(const std::vector<Wall*>& walls, const Cell& cell,
                          const Evaluation& evaluation, const Callbacks& callbacks) {
  const Executor& exec = particles_.executor();
  const PairForces::Pass pass = pair_pass(cell, evaluation);
  const Wall::Pass wall_pass{particles_, liquid_.get(), pass.evaluation};
  if (liquid_) liquid_->begin_step(exec);
  if (particles_.has_bodies()) find_wall_contacts_of_bodies(walls, wall_pass);
  if (pair_forces_ && particles_.has_shapes()) {
    neighbours_.halo().receive(particles_);
    PairForces::note_poses_of_shapes(exec, pass);
  }
  const auto meet_walls = [&](int partition) {
    const auto at_wall = particles_.has_bodies() ? &Wall::evaluate : &Wall::meet;
    for (Wall* wall : walls) (wall->*at_wall)(exec, wall_pass, partition);
    if (callbacks.after_walls) callbacks.after_walls(exec, partition);
  };
  if (exec.is_device()) {
    meet_walls(0);
    if (!callbacks.loads_are_clear)
      apply_to_all(std::array{ParticleOperation{clear_loads}}, particles_);
    neighbours_.halo().receive(particles_);
    if (pair_forces_) pair_forces_->add(exec, pass, neighbours_.reductions());
    if (pair_forces_ && callbacks.after_pairs) callbacks.after_pairs(exec);
    apply_to_all(callbacks.finish, particles_);
  } else {
    exec.submit([&](const Executor& task) {
      make_room_for_forces(task, pass);
      sweep_on_host(task, pass, std::cref(meet_walls), callbacks);
    });
  }
  if (liquid_) liquid_->end_step(exec, evaluation.advances ? evaluation.dt : 0);
}

void Contacts::sweep_on_host(const Executor& task, const PairForces::Pass& pass,
                             const std::function<void(int)>& meet_walls,
                             const Callbacks& callbacks) {
  const ThreadPartitions partitions = particles_.partitions();
  const ParticleView view = particles_.view(task, writes::everything);
  outliers_.resize(partitions.count());
  const auto finish = [&](int partition, Range range) {
    if (range.size() == 0) return;
    for_each_chunk(range, [&](Range chunk) { outliers_[partition].add_to(view.load, chunk); });
    apply_to_chunk(callbacks.finish, {task, partition, range, particles_, &view});
  };
  const bool finishes_early = pair_forces_ && !callbacks.finish.empty();
  const bool has_ghosts = particles_.size_with_ghosts() > particles_.size();
  const auto sweep = [&](int partition, PairForces::Part part) {
    const Range own = partitions[partition];
    // Chunks that follow each other go together.
    Range waiting{own.begin, own.begin};
    const auto finish_own = [&](Range chunk) {
      if (chunk.begin != waiting.end || waiting.size() == longest_chunk) {
        finish(partition, waiting);
        waiting.begin = chunk.begin;
      }
      waiting.end = chunk.end;
    };
    const auto for_pairs = [&](const TouchingPairs& pairs) { callbacks.for_pairs(own, pairs); };
    PairForces::Outputs outputs{outliers_[partition], neighbours_.reductions()[partition]};
    if (finishes_early) outputs.finish = std::cref(finish_own);
    if (callbacks.for_pairs) outputs.touching = std::cref(for_pairs);
    if (pair_forces_) pair_forces_->add(pass, partition, part, outputs);
    const bool is_last = !has_ghosts || part == PairForces::Part::with_ghosts;
    if (!finishes_early && is_last) for_each_chunk(own, finish_own);
    finish(partition, waiting);
  };
  for_each_partition("contacts", partitions.count(), [&](int partition) {
    meet_walls(partition);
    const Range own = partitions[partition];
    if (!callbacks.loads_are_clear) clear_loads({task, partition, own, particles_, &view});
    outliers_[partition].begin_step(own);
    sweep(partition, PairForces::Part::inner);
  });
  neighbours_.halo().receive(particles_);
  if (has_ghosts) {
    for_each_partition("contacts with ghosts", partitions.count(),
                       [&](int partition) { sweep(partition, PairForces::Part::with_ghosts); });
  }
  if (finishes_early && partitions.count() > 1) {
    for_each_partition("finish borders", partitions.count(), [&](int partition) {
      for (const Range range : pass.list.partitions()[partition].border) finish(partition, range);
    });
  }
  *pass.history.is_carrying(task) = 0;
}

void Contacts::find(const Cell& cell) {
  if (!pair_forces_) return;
  PairForces& forces = *pair_forces_;
  const Executor& exec = particles_.executor();
  const PairForces::Pass pass = pair_pass(cell, {});
  if (exec.is_device()) {
    forces.find_contacts(exec, pass);
    exec.wait();
    return;
  }
  for_each_partition("find contacts", particles_.partitions().count(),
                     [&](int partition) { forces.find_contacts(pass, partition); });
  *pass.history.is_carrying(exec) = 0;
}

std::vector<ContactReport> Contacts::report_pairs(const Cell& cell) {
  std::vector<ContactReport> reports;
  if (!pair_forces_) return reports;
  const PairForces& forces = *pair_forces_;
  neighbours_.update_ghosts(particles_);
  const PairForces::Pass pass = pair_pass(cell, {.advances = false});
  for (int partition = 0; partition < pass.history.partition_count(); ++partition) {
    forces.report(pass, partition, reports);
  }
  return reports;
}

VirialSum Contacts::pair_virial(const Cell& cell, const std::uint8_t* selected,
                                double largest_radius) {
  if (!pair_forces_) return {};
  neighbours_.update_ghosts(particles_);
  const PairForces::Pass pass = pair_pass(cell, {.advances = false});
  std::vector<VirialSum> sums(pass.history.partition_count());
  for_each_partition("virial of pairs", pass.history.partition_count(), [&](int k) {
    sums[k] = pair_forces_->virial(pass, k, selected, largest_radius);
  });
  VirialSum total;
  for (const VirialSum& sum : sums) total.merge(sum);
  return total;
}

}  // namespace scree
