#include "device/memory.hpp"

#include <Kokkos_Core.hpp>

namespace scree::device {
namespace {

using Space = Kokkos::DefaultExecutionSpace::memory_space;
template <class Byte, class Where>
using Bytes = Kokkos::View<Byte*, Where, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

}  // namespace

bool is_a_gpu() {
  return !std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
}

void* Memory::allocate(const char* label, std::size_t bytes) {
  try {
    const auto block = std::make_shared<Kokkos::View<char*, Space>>(std::string(label), bytes);
    blocks_.push_back(block);
    return block->data();
  } catch (const std::exception&) {
    // Each version of Kokkos has another type for this.
    throw OutOfMemory();
  }
}

void Memory::to_device(const void* from, void* to, std::size_t bytes) {
  if (bytes == 0) return;
  Kokkos::deep_copy(Bytes<char, Space>(static_cast<char*>(to), bytes),
                    Bytes<const char, Kokkos::HostSpace>(static_cast<const char*>(from), bytes));
}

void Memory::to_host(const void* from, void* to, std::size_t bytes) {
  if (bytes == 0) return;
  Kokkos::deep_copy(Bytes<char, Kokkos::HostSpace>(static_cast<char*>(to), bytes),
                    Bytes<const char, Space>(static_cast<const char*>(from), bytes));
}

}  // namespace scree::device
