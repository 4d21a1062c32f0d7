#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace scree {

/// Values on their way to another process. They are taken out in the order in which they were put.
class MessageBuffer {
 public:
  MessageBuffer() = default;
  explicit MessageBuffer(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {}

  template <class T>
  void put(const T& item) {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::size_t start = bytes_.size();
    bytes_.resize(start + sizeof(T));
    std::memcpy(&bytes_[start], &item, sizeof(T));
  }
  template <class T>
  T take() {
    T item;
    std::memcpy(static_cast<void*>(&item), &bytes_[taken_], sizeof(T));
    taken_ += sizeof(T);
    return item;
  }

  template <class T>
  void put_list(const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T>);
    put(items.size());
    const std::span<const std::byte> more = std::as_bytes(std::span(items));
    bytes_.insert(bytes_.end(), more.begin(), more.end());
  }
  template <class T>
  std::vector<T> take_list() {
    std::vector<T> items(take<std::size_t>());
    for (T& item : items) item = take<T>();
    return items;
  }

  void put_text(std::string_view text) {
    put(text.size());
    const std::span<const std::byte> more = std::as_bytes(std::span(text));
    bytes_.insert(bytes_.end(), more.begin(), more.end());
  }
  /// It lasts as long as the parcel.
  std::string_view take_text() {
    const auto size = take<std::size_t>();
    return {reinterpret_cast<const char*>(bytes_.data()) + std::exchange(taken_, taken_ + size),
            size};
  }

  [[nodiscard]] bool empty() const { return taken_ == bytes_.size(); }
  std::vector<std::byte> release() { return std::move(bytes_); }

 private:
  std::vector<std::byte> bytes_;
  std::size_t taken_ = 0;
};

}  // namespace scree
