#pragma once

#include <functional>
#include <span>
#include <string>

#include "exec/executor.hpp"
#include "particles/particle_view.hpp"

namespace scree {

class Particles;

/// Particles that one operation after another acts on. On the host they are few enough to stay in
/// the cache. On a device they are all, and get a thread each.
struct Chunk {
  Executor exec;
  int partition;
  Range range;
  Particles& owner;
  /// Set in the host loop, where no field ever has to be copied.
  const ParticleView* cached = nullptr;

  /// For a kernel that changes the `written` fields.
  [[nodiscard]] ParticleView particles(unsigned written) const;
};

/// On the host, each operation has a cost for every call, so it takes up to so many particles.
inline constexpr Index longest_chunk = 256;

/// What one step does to each particle by itself.
struct ParticleOperation {
  /// It is called within a task, so it holds by value whatever belongs to its step.
  std::function<void(const Chunk&)> apply;
  /// If not, a device hands the particles to the host for it.
  bool is_portable = true;
  /// The fix that its errors are laid at.
  const std::string* culprit = nullptr;
};

/// Takes a chunk through some operations, in their order.
void apply_to_chunk(std::span<const ParticleOperation> operations, Chunk chunk);
/// The same for all particles, wherever they are.
void apply_to_all(std::span<const ParticleOperation> operations, Particles& particles);

}  // namespace scree
