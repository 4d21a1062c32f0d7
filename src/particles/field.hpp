#pragma once

#include <numeric>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/message_buffer.hpp"
#include "base/state.hpp"
#include "exec/array.hpp"
#include "exec/loops.hpp"

namespace scree {

/// What is done to every per-particle field alike, whatever it holds.
class AnyField {
 public:
  AnyField() = default;
  AnyField(const AnyField&) = delete;
  AnyField& operator=(const AnyField&) = delete;
  virtual ~AnyField() = default;

  /// Adds initial values up to `size`.
  virtual void grow(Index size) = 0;
  /// Keeps the values at the places in `order`, in that order.
  virtual void reorder(std::span<const Index> order, Array<std::byte>& scratch) = 0;
  virtual void pack(std::span<const Index> indices, MessageBuffer& buffer) const = 0;
  /// Adds the values of `count` particles.
  virtual void unpack(MessageBuffer& buffer, Index count) = 0;
  virtual void save(State& state, std::span<const Index> order) const = 0;
  virtual void load(const State& state, Index size) = 0;
};

/// One `T` for each particle. `T` consists of `Scalar`s, which is how it is saved.
template <class T, class Scalar = double>
class Field final : public AnyField, public Array<T> {
 public:
  explicit Field(const std::string& name) : Array<T>(name) {}

  /// What a new particle starts with.
  T initial{};

  void grow(Index size) override {
    const std::size_t old_size = this->size();
    this->resize(size);
    std::fill(this->data() + old_size, this->data() + size, initial);
  }

  void reorder(std::span<const Index> order, Array<std::byte>& scratch) override {
    if (order.empty()) {
      this->resize(0);
      return;
    }
    // A slice of each value at a time, so that the scratch stays small.
    constexpr std::size_t slice = sizeof(T) % 16 == 0 ? 16 : std::gcd(sizeof(T), 8);
    scratch.reset(order.size() * slice);
    std::byte* sorted = scratch.data();
    const auto size = static_cast<Index>(order.size());
    for (std::size_t offset = 0; offset < sizeof(T); offset += slice) {
      std::byte* values = reinterpret_cast<std::byte*>(this->data()) + offset;
      for_each_index("sort field", size, [=](std::size_t i) {
        std::memcpy(sorted + i * slice, values + order[i] * sizeof(T), slice);
      });
      for_each_index("copy sorted field", size, [=](std::size_t i) {
        std::memcpy(values + i * sizeof(T), sorted + i * slice, slice);
      });
    }
    this->resize(order.size());
  }

  void pack(std::span<const Index> indices, MessageBuffer& buffer) const override {
    for (const Index i : indices) buffer.put((*this)[i]);
  }

  void unpack(MessageBuffer& buffer, Index count) override {
    const std::size_t first = this->size();
    this->resize(first + count);
    std::generate_n(this->data() + first, count, [&] { return buffer.take<T>(); });
  }

  void save(State& state, std::span<const Index> order) const override {
    std::vector<T> values;
    values.reserve(order.size());
    for (const Index i : order) values.push_back((*this)[i]);
    state.put_rows<Scalar>(this->label(), values);
  }

  void load(const State& state, Index size) override {
    this->reset(size);
    std::ranges::copy(state.rows<T, Scalar>(this->label(), size), this->data());
  }
};

}  // namespace scree
