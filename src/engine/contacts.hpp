#pragma once

#include <functional>
#include <optional>

#include "engine/multicontact.hpp"
#include "engine/neighbours.hpp"
#include "engine/setup.hpp"
#include "interactions/pair_forces.hpp"
#include "walls/wall.hpp"

namespace scree {

/// Evaluates the contacts of pairs and walls from the lists. It outlives a run, so that they can
/// still be looked at.
class Contacts {
 public:
  Contacts(Particles& particles, Neighbours& neighbours, const Setup& setup,
           const Materials& materials, const std::vector<Wall*>& walls, const Mobility& mobility);

  /// The names of the records that each pair keeps, and how far apart a pair can be, as a model has
  /// them.
  [[nodiscard]] std::vector<std::string> pair_history_names() const {
    return pair_forces_ ? pair_forces_->history_names(particles_) : std::vector<std::string>();
  }
  [[nodiscard]] double pair_range() const {
    return pair_forces_ ? pair_forces_->model().range().lasts : 1;
  }
  /// Either may be null.
  [[nodiscard]] const ContactModel* pair_model() const {
    return pair_forces_ ? &pair_forces_->model() : nullptr;
  }
  [[nodiscard]] const LiquidFilm* liquid() const { return liquid_.get(); }
  [[nodiscard]] const Mobility& mobility() const { return mobility_; }

  /// See `PairForces::follow`.
  void follow(const Materials& materials) {
    if (pair_forces_) pair_forces_->follow(materials);
  }

  /// What is done along with the contacts.
  struct Callbacks {
    /// Once a partition's walls are evaluated.
    std::function<void(const Executor&, int partition)> after_walls;
    /// On the host, for a few of a partition's pairs that touch, while they are in the cache.
    std::function<void(Range own, const TouchingPairs&)> for_pairs;
    /// On a device, once all are evaluated.
    std::function<void(const Executor&)> after_pairs;
    /// Once no pair needs a chunk of particles any more, so they may even move it.
    std::span<const ParticleOperation> finish;
    bool loads_are_clear = false;
  };

  /// Comes before `evaluate`, which may move particles on. It changes no particle's load.
  void evaluate_bonds(const std::vector<Wall*>& walls, const Cell& cell,
                      const Evaluation& evaluation, const Clock& clock);
  /// Replaces each particle's load by that of its pairs, and evaluates the walls' contacts. The
  /// halo may still be under way.
  void evaluate(const std::vector<Wall*>& walls, const Cell& cell, Evaluation evaluation,
                const Callbacks& callbacks);
  /// In place of `evaluate`, for new lists when the forces are known.
  void find(const Cell& cell);
  /// All pairs that have an end on this rank.
  [[nodiscard]] std::vector<ContactReport> report_pairs(const Cell& cell);
  /// The same for the bonds between particles.
  [[nodiscard]] std::vector<BondReport> report_bonds(const Cell& cell, double dt);
  /// Of this rank. See `PairForces::virial`.
  [[nodiscard]] VirialSum pair_virial(const Cell& cell, const std::uint8_t* selected,
                                      double largest_radius);

 private:
  void add_forces(const std::vector<Wall*>& walls, const Cell& cell, const Evaluation& evaluation,
                  const Callbacks& callbacks);
  PairForces::Pass pair_pass(const Cell& cell, Evaluation evaluation);
  /// One sweep for each thread, with all of a chunk's work done while it is in the cache.
  void sweep_on_host(const Executor& task, const PairForces::Pass& pass,
                     const std::function<void(int)>& meet_walls, const Callbacks& callbacks);

  Particles& particles_;
  Neighbours& neighbours_;
  Mobility mobility_;
  std::optional<PairForces> pair_forces_;
  std::vector<OutlierLoads> outliers_;
  std::unique_ptr<LiquidFilm> liquid_;
  std::unique_ptr<Multicontact> multicontact_;
};

}  // namespace scree
