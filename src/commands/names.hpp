#pragma once

#include <map>
#include <string>
#include <vector>

#include "geometry/region.hpp"
#include "script/variables.hpp"

namespace scree {

class Log;
class Simulation;

/// What `c_ID`, `c_ID[1]`, `c_ID[2]` and so on stand for.
struct Compute {
  std::optional<Formula> whole;
  std::vector<Formula> components;
  /// It grows with the number of particles.
  bool extensive = false;
};

/// The regions and computes of a script, and the meaning of names in its formulas.
class Names final : public Symbols {
 public:
  Names(const Simulation& simulation, Log& log) : simulation_(simulation), log_(log) {}

  std::map<std::string, Region> regions;
  std::map<std::string, Compute> computes;

  [[nodiscard]] const Region& region(const std::string& id) const;
  [[nodiscard]] const Compute& compute(const std::string& id) const;

  /// `c_ID` or `c_ID[i]`, where the index is never a particle's ID.
  [[nodiscard]] Formula compute_column(const Reference& reference) const;

  [[nodiscard]] Formula resolve(const Reference& reference) const override;
  [[nodiscard]] Formula for_particle(Formula formula, std::int64_t id) const override;

 private:
  [[nodiscard]] Formula result(const Reference& reference) const;
  [[nodiscard]] Formula fix_output(const Reference& reference) const;
  [[nodiscard]] Formula compute_output(const Reference& reference) const;
  [[nodiscard]] Formula group_function(const std::string& name,
                                       std::vector<std::string> arguments) const;

  const Simulation& simulation_;
  Log& log_;
};

}  // namespace scree
