#include "particles/chunk.hpp"

#include "base/error.hpp"
#include "exec/loops.hpp"
#include "particles/particles.hpp"

namespace scree {

ParticleView Chunk::particles(unsigned written) const {
  return cached != nullptr ? *cached : owner.view(exec, written);
}

void apply_to_chunk(std::span<const ParticleOperation> operations, Chunk chunk) {
  const Executor exec = chunk.exec;
  for (const ParticleOperation& operation : operations) {
    if (operation.culprit == nullptr) {
      operation.apply(chunk);
      continue;
    }
    chunk.exec = exec.on_behalf_of(*operation.culprit);
    on_behalf_of(*operation.culprit, [&] { operation.apply(chunk); });
  }
}

void apply_to_all(std::span<const ParticleOperation> operations, Particles& particles) {
  const Executor& exec = particles.executor();
  if (!exec.is_device()) {
    exec.submit([&](const Executor& task) {
      const ParticleView view = particles.view(task, writes::everything);
      const ThreadPartitions partitions = particles.partitions();
      for_each_partition("particles", partitions.count(), [&](int partition) {
        const auto [first, end] = partitions[partition];
        for (Index begin = first; begin < end; begin += longest_chunk) {
          const Range range{begin, std::min(end, begin + longest_chunk)};
          apply_to_chunk(operations, {task, partition, range, particles, &view});
        }
      });
    });
    return;
  }
  for (const ParticleOperation& operation : operations) {
    if (!operation.is_portable) exec.wait();
    exec.host_unless(operation.is_portable).submit([operation, &particles](const Executor& task) {
      apply_to_chunk({&operation, 1}, {task, 0, {0, particles.size()}, particles});
    });
  }
}

}  // namespace scree
