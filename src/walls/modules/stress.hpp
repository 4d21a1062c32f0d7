#pragma once

#include <memory>
#include <vector>

#include "math/formula.hpp"
#include "walls/modules/load_sum.hpp"
#include "walls/wall.hpp"

// What the particles do to a mesh. The sums do not depend on the order of the contacts.

namespace scree {

template <class Total>
class Accumulator;

/// Sums the load of this rank's contacts where they are, with the torque about the wall's reference
/// point.
class LoadMeter {
 public:
  LoadMeter();
  LoadMeter(const LoadMeter&) = delete;
  LoadMeter& operator=(const LoadMeter&) = delete;
  ~LoadMeter();

  /// Does not wait.
  void measure(const Executor& exec, const Wall& wall, const LoadRequest& request);
  Mirrored<WallLoadSum>& total();
  /// Measures and waits, for all ranks.
  WallLoadSum read(const Executor& exec, const Wall& wall, const LoadRequest& request = {});
  /// Measures a `WallLoadSum::component`. See `Formula::Publisher`.
  Formula::Address publish(const Executor& exec, const Wall& wall, int component);

 private:
  std::unique_ptr<Accumulator<WallLoadSum>> sums_;
  const Device* device_ = nullptr;
  /// That it has room for.
  int threads_ = 0;
};

/// From all ranks.
std::vector<Vec3> force_on_each_triangle(const Wall& wall, std::size_t triangle_count);

}  // namespace scree
