#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

namespace scree::device {

/// Whether Kokkos's default space is a GPU. If not, the "device" is the host's threads.
bool is_a_gpu();

struct OutOfMemory : std::bad_alloc {};

/// Owns arrays in the device's memory. The host must not look into the spans that it gives.
class Memory {
 public:
  /// With all bits zero.
  template <class T>
  std::span<T> make(const char* label, std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    return {static_cast<T*>(allocate(label, count * sizeof(T))), count};
  }

  /// With at least `room` items.
  template <class Items>
  auto copy_of(const char* label, const Items& items, std::size_t room = 0) {
    using T = std::remove_cvref_t<decltype(*items.data())>;
    const std::span<T> copy = make<T>(label, items.size() > room ? items.size() : room);
    upload(items, copy);
    return copy;
  }

  template <class Items, class T>
  static void upload(const Items& items, std::span<T> to) {
    to_device(items.data(), to.data(), items.size() * sizeof(T));
  }
  /// It waits for the kernels.
  template <class T>
  static void download(std::span<T> from, std::remove_const_t<T>* to) {
    to_host(from.data(), to, from.size_bytes());
  }
  template <class T>
  static std::vector<std::remove_const_t<T>> fetch(std::span<T> from) {
    std::vector<std::remove_const_t<T>> items(from.size());
    download(from, items.data());
    return items;
  }

 private:
  void* allocate(const char* label, std::size_t bytes);
  static void to_device(const void* from, void* to, std::size_t bytes);
  static void to_host(const void* from, void* to, std::size_t bytes);

  std::vector<std::shared_ptr<void>> blocks_;
};

}  // namespace scree::device
