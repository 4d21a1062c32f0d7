#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "exec/array.hpp"
#include "exec/executor.hpp"

namespace scree {

/// Makes a `Kokkos::View<T*>` on the device, which lives as long as the pointer to its items. Files
/// that do not see Kokkos can use it for the types that some `SCREE_DEVICE_ARRAYS_OF` names.
template <class T>
std::shared_ptr<T> allocate_view(const std::string& label, std::size_t count);

/// An array that lives where it was last written: in a Kokkos View on the device, or in its mirror
/// on the host. Each side is brought up to date when it is used, and access that is not `const`
/// counts as a write. Items that the host appends reach the device without a copy of the others.
/// In the host loop, there is only the mirror.
template <class T>
class Mirrored {
 public:
  explicit Mirrored(std::string label) : host_(std::move(label)) {}
  /// A single value.
  Mirrored(std::string label, const T& value) : Mirrored(std::move(label)) { assign(1, value); }

  [[nodiscard]] const std::string& label() const { return host_.label(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Index count() const { return static_cast<Index>(size_); }

  // For kernels.

  [[nodiscard]] const T* read(const Executor& exec) const {
    return exec.is_device() ? upload(exec) : data();
  }
  T* write(const Executor& exec) {
    if (!exec.is_device()) return data();
    T* items = upload(exec);
    if (stale_ < size_) Device::poison(host_.data() + stale_, (size_ - stale_) * sizeof(T));
    stale_ = size_;
    return items;
  }
  /// For kernels that will set all of so many items. Nothing is copied.
  T* overwrite(const Executor& exec, std::size_t size) {
    if (!exec.is_device()) {
      reset(size);
      return host_.data();
    }
    if (stale_ < size_) Device::poison(host_.data() + stale_, (size_ - stale_) * sizeof(T));
    uploaded_ = 0;
    reserve(exec, size);
    size_ = stale_ = uploaded_ = size;
    return view_.get();
  }
  /// The same for items that are added at the end. It returns the first of all.
  T* extend(const Executor& exec, std::size_t size) {
    if (!exec.is_device()) {
      resize(size);
      return data();
    }
    write(exec);
    reserve(exec, size);
    size_ = stale_ = uploaded_ = size;
    return view_.get();
  }

  // For the host.

  [[nodiscard]] const T* data() const {
    if (stale_ > 0) fetch();
    return host_.data();
  }
  T* data() {
    if (uploaded_ > 0) take_back();
    return host_.data();
  }
  [[nodiscard]] std::span<const T> span() const { return {data(), size_}; }
  const T& operator[](std::size_t i) const {
    assert(i < size_);
    if (i < stale_) [[unlikely]] {
      fetch();
    }
    return host_.data()[i];
  }
  T& operator[](std::size_t i) {
    assert(i < size_);
    if (i < uploaded_) [[unlikely]] {
      take_back();
    }
    return host_.data()[i];
  }
  /// A single value, to be read.
  [[nodiscard]] const T& value() const { return (*this)[0]; }

  /// New items are not initialised.
  void resize(std::size_t size) {
    if (size > stale_) host_.resize(size);
    size_ = size;
    stale_ = std::min(stale_, size);
    uploaded_ = std::min(uploaded_, size);
  }
  /// Resizes without keeping the contents.
  void reset(std::size_t size) {
    if (uploaded_ > 0) leave_device();
    host_.reset(size_ = size);
  }
  void assign(std::size_t size, const T& value) {
    reset(size);
    std::fill_n(host_.data(), size, value);
  }
  void assign(std::span<const T> items) {
    reset(0);
    append(items);
  }
  void append(std::span<const T> more) {
    resize(size_ + more.size());
    std::ranges::copy(more, host_.data() + size_ - more.size());
  }
  /// Trades items, and their memory, with a plain array.
  void swap_items(Array<T>& other) {
    data();
    host_.resize(size_);
    host_.swap_items(other);
    size_ = host_.size();
  }

 private:
  void reserve(const Executor& exec, std::size_t size) const {
    if (device_.get() != exec.device()) device_ = exec.device()->shared_from_this();
    if (size <= capacity_) return;
    const Device::Allocation used = device_->reuse(label(), size * sizeof(T));
    const std::size_t capacity = used.items ? used.bytes / sizeof(T) : size + size / 8;
    std::shared_ptr<T> larger =
        used.items ? std::static_pointer_cast<T>(used.items) : allocate_view<T>(label(), capacity);
    Device::copy_within(view_.get(), larger.get(), uploaded_ * sizeof(T));
    view_ = std::move(larger);
    capacity_ = capacity;
    if (!used.items) device_->keep(label(), {view_, capacity_ * sizeof(T)});
  }

  T* upload(const Executor& exec) const {
    if (uploaded_ < size_) {
      reserve(exec, size_);
      device_->copy_to_device(host_.data() + uploaded_, view_.get() + uploaded_,
                              (size_ - uploaded_) * sizeof(T));
      uploaded_ = size_;
    }
    return view_.get();
  }

  [[gnu::noinline]] void fetch() const {
    device_->wait();
    if (stale_ == 0) return;
    if (host_.size() < size_) host_.reset(size_);
    device_->copy_to_host(view_.get(), host_.data(), stale_ * sizeof(T));
    stale_ = 0;
  }

  [[gnu::noinline]] void take_back() {
    fetch();
    leave_device();
  }

  /// Tasks that have halted may still need the device's copy, so this waits.
  void leave_device() {
    device_->wait();
    Device::poison(view_.get(), uploaded_ * sizeof(T));
    stale_ = uploaded_ = 0;
  }

  mutable Array<T> host_;
  std::size_t size_ = 0;
  /// So many items, from the first, are out of date on the host, and up to date on the device.
  mutable std::size_t stale_ = 0;
  mutable std::size_t uploaded_ = 0;
  mutable std::shared_ptr<Device> device_;
  mutable std::shared_ptr<T> view_;
  mutable std::size_t capacity_ = 0;
};

/// The device's copy of a table that never changes. It is made when it is first needed.
template <class T>
class DeviceCopy {
 public:
  [[nodiscard]] std::span<const T> of(const Executor& exec, std::span<const T> table) const {
    if (!exec.is_device() || table.empty()) return table;
    if (!view_) {
      view_ = allocate_view<T>("table", table.size());
      exec.device()->copy_to_device(table.data(), view_.get(), table.size_bytes());
    }
    return {view_.get(), table.size()};
  }

 private:
  mutable std::shared_ptr<T> view_;
};

/// Such a table, with its copy.
template <class T>
class ConstantTable {
 public:
  ConstantTable() = default;
  ConstantTable(std::vector<T> items) : items_(std::move(items)) {}

  [[nodiscard]] const std::vector<T>& items() const { return items_; }
  [[nodiscard]] std::span<const T> on(const Executor& exec) const { return copy_.of(exec, items_); }

 private:
  std::vector<T> items_;
  DeviceCopy<T> copy_;
};

}  // namespace scree
