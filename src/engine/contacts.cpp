#include "engine/contacts.hpp"

#include <algorithm>

namespace scree {

Contacts::Contacts(Particles& particles, Neighbours& neighbours, const Setup& setup,
                   const Materials& materials, const std::vector<Wall*>& walls,
                   const Mobility& mobility)
    : particles_(particles), neighbours_(neighbours), mobility_(mobility) {
  on_behalf_of("pair style", [&] {
    if (setup.pair_model) {
      pair_forces_.emplace(*setup.pair_model, materials, setup.box.periods(), mobility);
    }
    if (pair_range() > 1 || std::ranges::any_of(walls, &Wall::is_wet)) {
      liquid_.emplace(particles, materials);
    }
  });
}

void Contacts::follow_box(const Box& box) {
  if (pair_forces_) pair_forces_->set_periods(box.periods());
}

Evaluation Contacts::completed(Evaluation evaluation) {
  evaluation.inertia_factor = particles_.inertia_factor();
  if (liquid_) {
    liquid_->begin_step(particles_, neighbours_.halo());
    evaluation.liquid = &*liquid_;
  }
  return evaluation;
}

void Contacts::add_pairs(int partition, const Evaluation& evaluation, const Riders& riders) {
  const Range own = neighbours_.partitions()[partition];
  if (!riders.loads_are_clear)
    std::fill_n(particles_.load.data() + own.begin, own.size(), ForceTorque{});
  const auto finish_own = [&](Range chunk) { finish(partition, chunk, riders); };
  if (pair_forces_) {
    pair_forces_->add(particles_, neighbours_.pairs(), partition, evaluation,
                      remainders_[partition],
                      riders.finish ? PairForces::Finisher(finish_own) : nullptr);
  }
  if (!pair_forces_ || !riders.finish) for_each_chunk(own, finish_own);
}

void Contacts::finish(int partition, Range chunk, const Riders& riders) {
  remainders_[partition].outliers.add_to(particles_.load.data(), chunk);
  if (riders.finish) riders.finish(partition, chunk);
}

Greatest Contacts::passing() const {
  Greatest first;
  for (const PairForces::Remainder& remainder : remainders_) first.merge(remainder.passing);
  return first;
}

void Contacts::evaluate(const std::vector<Wall*>& walls, Evaluation evaluation,
                        const Riders& riders) {
  evaluation = completed(evaluation);
  const int partitions = neighbours_.partitions().count();
  remainders_.resize(partitions);
  if (particles_.has_clumps()) {
    for_each_partition("find wall contacts", partitions, [&](int partition) {
      for (Wall* wall : walls) wall->find_contacts(particles_, partition, evaluation);
    });
    for (Wall* wall : walls) wall->count_points_of_clumps(particles_);
  }
  const auto at_wall = particles_.has_clumps() ? &Wall::evaluate : &Wall::meet;
  for_each_partition("contacts", partitions, [&](int partition) {
    for (Wall* wall : walls) (wall->*at_wall)(particles_, partition, evaluation);
    if (riders.after_walls) riders.after_walls(partition);
    add_pairs(partition, evaluation, riders);
  });
  if (riders.finish && pair_forces_ && partitions > 1) {
    for_each_partition("finish borders", partitions, [&](int partition) {
      for (const Range chunk : neighbours_.pairs().partitions()[partition].border) {
        finish(partition, chunk, riders);
      }
    });
  }
  neighbours_.pairs().drop_carried();
  if (liquid_) liquid_->end_step();
}

void Contacts::find() {
  for_each_partition("find contacts", neighbours_.partitions().count(), [&](int partition) {
    if (pair_forces_) pair_forces_->find_contacts(particles_, neighbours_.pairs(), partition);
  });
  neighbours_.pairs().drop_carried();
}

std::vector<ContactReport> Contacts::report_pairs() {
  std::vector<ContactReport> reports;
  if (!pair_forces_) return reports;
  neighbours_.update_ghosts(particles_);
  const Evaluation evaluation = completed({.advances = false});
  for (int partition = 0; partition < neighbours_.partitions().count(); ++partition) {
    pair_forces_->report(particles_, neighbours_.pairs(), partition, evaluation, reports);
  }
  return reports;
}

}  // namespace scree
