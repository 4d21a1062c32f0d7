#pragma once

#include <span>
#include <string>
#include <vector>

#include "domain/cell.hpp"
#include "neighbours/pair.hpp"
#include "particles/chunk.hpp"

namespace scree {

class Bonds;
class ContactHistory;
class Materials;
class Wall;

/// Something that passes through the contacts of a step once those are known, as heat does.
class ContactProcess {
 public:
  struct Pass {
    const ContactHistory& pairs;
    const std::vector<Wall*>& walls;
    Periods periods;
  };

  ContactProcess() = default;
  ContactProcess(const ContactProcess&) = delete;
  ContactProcess& operator=(const ContactProcess&) = delete;
  virtual ~ContactProcess() = default;

  /// If a run can have only one of a kind, this words the error, as in "heat is already conducted".
  [[nodiscard]] virtual std::string duplicate_message() const = 0;
  /// `linear` says that the normal force of pairs is in proportion to the overlap.
  virtual void prepare(const Materials& materials, bool linear,
                       const std::vector<Wall*>& walls) = 0;

  // A step, in this order. The host's threads each take their partition; a device has one.

  virtual void begin_step() = 0;
  /// For the pairs that overlap, but have a bond or a separator in place of their contact.
  virtual void act_in_bonded_pairs(const Pass& /*pass*/, const Bonds& /*bonds*/) {}
  virtual void act_at_walls(const Executor& exec, const Pass& pass, int partition) = 0;
  /// On the host, for a block of pairs that touch, while they are in the cache. Only the particles
  /// in `own` may change.
  virtual void act_in_pairs(const Pass& pass, Range own, const TouchingPairs& pairs) = 0;
  /// On a device, for all.
  virtual void act_in_pairs(const Executor& exec, const Pass& pass) = 0;
  /// What it does to each particle whose contacts are all done.
  virtual ParticleOperation operation(double dt) = 0;
  /// And then to each clump.
  virtual void act_on_bodies() = 0;
};

}  // namespace scree
