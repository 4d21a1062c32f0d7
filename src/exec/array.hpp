#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>

namespace scree {

/// Host memory, aligned to a cache line. The label is for the error if there is too little.
std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes);

/// An array in the host's memory that can grow, with room to spare so that it seldom has to. New
/// items are not initialised.
template <class T>
class Array {
 public:
  explicit Array(std::string label) : label_(std::move(label)) {}
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  Array(Array&&) noexcept = default;
  Array& operator=(Array&&) noexcept = default;
  ~Array() = default;

  void resize(std::size_t size) {
    if (size > capacity_) {
      const std::size_t capacity = size + size / 8;
      std::shared_ptr<void> larger = allocate(label_, capacity * sizeof(T));
      std::copy_n(data(), size_, static_cast<T*>(larger.get()));
      items_ = std::move(larger);
      capacity_ = capacity;
    }
    size_ = size;
  }
  /// Resizes without keeping the contents.
  void reset(std::size_t size) {
    size_ = 0;
    if (size > capacity_) {
      items_.reset();
      capacity_ = 0;
    }
    resize(size);
  }
  void assign(std::size_t size, const T& value) {
    reset(size);
    std::fill_n(data(), size, value);
  }
  void append(std::span<const T> more) {
    resize(size_ + more.size());
    std::ranges::copy(more, data() + size_ - more.size());
  }
  void push_back(const T& item) { append({&item, 1}); }
  /// Each keeps its label.
  void swap_items(Array& other) {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() { return static_cast<T*>(items_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(items_.get()); }
  [[nodiscard]] std::span<const T> span() const { return {data(), size_}; }
  T& operator[](std::size_t i) {
    assert(i < size_);
    return data()[i];
  }
  const T& operator[](std::size_t i) const {
    assert(i < size_);
    return data()[i];
  }

 private:
  std::string label_;
  std::shared_ptr<void> items_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace scree
