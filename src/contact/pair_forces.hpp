#pragma once

#include <functional>
#include <vector>

#include "contact/contact_model.hpp"
#include "contact/pair_list.hpp"

namespace scree {

/// The loop over pairs. The sums on each particle are exact, so their order does not matter.
class PairForces {
 public:
  PairForces(const ModelSettings& settings, const Materials& materials, const Periods& periods);

  [[nodiscard]] const ContactModel& model() const { return model_; }

  /// The `ForceBounds` of each material row.
  [[nodiscard]] std::span<const Record> force_bounds() const { return force_bounds_; }

  void set_periods(const Periods& periods) { periods_ = periods; }

  /// Takes a chunk of particles whose pairs are all done, while it is still in the cache.
  using Finisher = std::function<void(Range chunk)>;

  /// Adds the forces and torques of one share's pairs to the particles that the share owns. Any
  /// `finish` gets the share's `closings`.
  void add(Particles& particles, PairList& list, int share, const Evaluation& evaluation,
           const Finisher& finish = {}) const;

  /// For a new list when the forces are known: only finds the contacts, and gives them their
  /// memories.
  void find_contacts(Particles& particles, PairList& list, int share) const;
  /// Appends a share's contacts, with their forces evaluated anew.
  void report(Particles& particles, PairList& list, int share, const Evaluation& evaluation,
              std::vector<ContactReport>& reports) const;

 private:
  template <class Action>
  void with_loop(Particles& particles, PairList& list, int share, const Action& action) const;

  template <bool periodic>
  class Loop;

  ContactModel model_;
  Periods periods_;

  std::vector<Record> force_bounds_;
};

}  // namespace scree
