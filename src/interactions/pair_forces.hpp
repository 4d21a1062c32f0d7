#pragma once

#include <functional>
#include <vector>

#include "interactions/contact_model.hpp"
#include "interactions/outlier_loads.hpp"
#include "interactions/pair_list.hpp"
#include "particles/greatest.hpp"
#include "particles/mobility.hpp"

namespace scree {

/// The loop over pairs. The sums on each particle are exact, so their order does not matter.
class PairForces {
 public:
  PairForces(const ModelSettings& settings, const Materials& materials, const Periods& periods,
             const Mobility& mobility = {});

  [[nodiscard]] const ContactModel& model() const { return model_; }

  /// The `ForceScales` of each material row.
  [[nodiscard]] std::span<const Record> force_scales() const { return force_scales_; }

  void set_periods(const Periods& periods) { periods_ = periods; }

  /// Takes a chunk of particles whose pairs are all done, while it is still in the cache.
  using Finisher = std::function<void(Range chunk)>;

  /// What a share's pass leaves behind. Each is on cache lines of its own.
  struct alignas(64) Remainder {
    /// To be added to each chunk before its loads are read.
    OutlierLoads outliers;
    /// The first particle of a pair whose centres have gone through each other.
    Greatest passing;
  };

  /// Adds the forces and torques of one share's pairs to the particles that the share owns. Any
  /// `finish` gets the share's `closings`.
  void add(Particles& particles, PairList& list, int partition, const Evaluation& evaluation,
           Remainder& remainder, const Finisher& finish) const;

  /// For a new list when the forces are known: only finds the contacts, and gives them their
  /// memories.
  void find_contacts(Particles& particles, PairList& list, int partition) const;
  /// Appends a share's contacts, with their forces evaluated anew.
  void report(Particles& particles, PairList& list, int partition, const Evaluation& evaluation,
              std::vector<ContactReport>& reports) const;

 private:
  template <class Action>
  void with_loop(Particles& particles, PairList& list, int partition, const Action& action) const;

  template <bool periodic>
  class Loop;

  ContactModel model_;
  Periods periods_;
  Mobility mobility_;

  std::vector<Record> force_scales_;
};

}  // namespace scree
