#pragma once

#include <optional>
#include <vector>

#include "engine/neighbours.hpp"
#include "engine/setup.hpp"
#include "interactions/liquid_film.hpp"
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
    return pair_forces_ ? pair_forces_->model().history_names() : std::vector<std::string>();
  }
  [[nodiscard]] double pair_range() const {
    return pair_forces_ ? pair_forces_->model().range() : 1;
  }
  [[nodiscard]] const std::optional<PairForces>& pair_forces() const { return pair_forces_; }
  [[nodiscard]] const Mobility& mobility() const { return mobility_; }
  [[nodiscard]] bool is_wet() const { return liquid_.has_value(); }
  void follow_box(const Box& box);

  /// What is done along with the contacts, each on the thread of a share.
  struct Riders {
    /// Once a share's walls are evaluated.
    std::function<void(int partition)> after_walls;
    /// Once no pair needs a chunk of particles any more, so it may even move them.
    std::function<void(int partition, Range chunk)> finish;
    bool loads_are_clear = false;
  };

  /// Replaces each particle's load by that of its pairs, and evaluates the walls' contacts.
  void evaluate(const std::vector<Wall*>& walls, Evaluation evaluation, const Riders& riders);
  /// The first particle of a pair on this rank whose centres have gone through each other, if any.
  [[nodiscard]] Greatest passing() const;
  /// In place of `evaluate`, for new lists when the forces are known.
  void find();
  /// All pairs that have an end on this rank.
  [[nodiscard]] std::vector<ContactReport> report_pairs();

 private:
  Evaluation completed(Evaluation evaluation);
  void add_pairs(int partition, const Evaluation& evaluation, const Riders& riders);
  void finish(int partition, Range chunk, const Riders& riders);

  Particles& particles_;
  Neighbours& neighbours_;
  Mobility mobility_;
  std::optional<PairForces> pair_forces_;
  std::vector<PairForces::Remainder> remainders_;
  std::optional<LiquidFilm> liquid_;
};

}  // namespace scree
