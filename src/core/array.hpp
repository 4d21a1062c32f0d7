#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>

#include <Kokkos_Core.hpp>

namespace scree {

/// A Kokkos view that can grow, with room to spare so that it seldom has to. New items are not
/// initialised. Resize it only outside parallel loops.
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
    if (size > view_.extent(0)) {
      const View larger(Kokkos::view_alloc(Kokkos::WithoutInitializing, label_), size + size / 8);
      std::copy_n(view_.data(), size_, larger.data());
      view_ = larger;
    }
    size_ = size;
  }

  /// Resizes without keeping the contents.
  void reset(std::size_t size) {
    size_ = 0;
    if (size > view_.extent(0)) view_ = View();
    resize(size);
  }

  void assign(std::size_t size, const T& value) {
    reset(size);
    std::fill_n(data(), size, value);
  }

  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() { return view_.data(); }
  [[nodiscard]] const T* data() const { return view_.data(); }
  [[nodiscard]] std::span<const T> span() const { return {data(), size_}; }
  T& operator[](std::size_t i) { return view_(i); }
  const T& operator[](std::size_t i) const { return view_(i); }

 private:
  using View = Kokkos::View<T*, Kokkos::HostSpace>;

  std::string label_;
  View view_;
  std::size_t size_ = 0;
};

}  // namespace scree
