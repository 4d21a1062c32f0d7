#pragma once

#include <string>
#include <vector>

#include "domain/box.hpp"

namespace scree {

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
    double dt;
  };

  ContactProcess() = default;
  ContactProcess(const ContactProcess&) = delete;
  ContactProcess& operator=(const ContactProcess&) = delete;
  virtual ~ContactProcess() = default;

  /// A run has one of each kind. This words the error, as in "heat is already conducted".
  [[nodiscard]] virtual std::string duplicate_message() const = 0;
  /// `linear` says that the normal force of pairs is in proportion to the overlap.
  virtual void prepare(const Materials& materials, bool linear,
                       const std::vector<Wall*>& walls) = 0;
  virtual void act(const Pass& pass) = 0;
};

}  // namespace scree
