#pragma once

#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/message_buffer.hpp"
#include "base/state.hpp"
#include "exec/rows.hpp"

namespace scree {

/// What a fragment gets of the value that its parent had in an extra field.
enum class Inheritance : std::uint8_t {
  /// A coordinate, which is shifted as the fragment's centre is.
  x,
  y,
  z,
  same,
  by_mass,
  none
};

/// What is done to every per-particle field alike, whatever it holds.
class AnyField {
 public:
  AnyField() = default;
  AnyField(const AnyField&) = delete;
  AnyField& operator=(const AnyField&) = delete;
  virtual ~AnyField() = default;

  /// Adds initial values up to `size`.
  virtual void grow(Index size) = 0;
  virtual void truncate(Index size) = 0;
  /// Keeps the values at the places in `order`, in that order.
  virtual void reorder(const Executor& exec, const Mirrored<Index>& order,
                       const ThreadPartitions& partitions, Mirrored<Word64>& scratch) = 0;
  virtual void pack(const Executor& exec, const Mirrored<Index>& indices,
                    MessageBuffer& buffer) const = 0;
  /// Adds the values at the end.
  virtual void unpack(MessageBuffer& buffer) = 0;
  virtual void save(State& state, std::span<const Index> order) const = 0;
  virtual void load(const State& state, Index size) = 0;

  /// Ghosts have it too.
  bool has_ghosts = false;
  /// Restart files have it.
  bool is_saved = true;
  Inheritance inheritance = Inheritance::same;
};

/// One `T` for each particle. `T` consists of `Scalar`s, which is how it is saved.
template <class T, class Scalar = double>
class Field final : public AnyField, public Mirrored<T> {
 public:
  explicit Field(const std::string& name) : Mirrored<T>(name) {}

  /// What a new particle starts with.
  T initial{};

  void grow(Index size) override {
    const Index old_size = this->count();
    this->resize(size);
    for (Index i = old_size; i < size; ++i) (*this)[i] = initial;
  }
  void truncate(Index size) override { this->resize(size); }

  void reorder(const Executor& exec, const Mirrored<Index>& order,
               const ThreadPartitions& partitions, Mirrored<Word64>& scratch) override {
    permute(exec, *this, order, partitions, scratch);
  }

  void pack(const Executor& exec, const Mirrored<Index>& indices,
            MessageBuffer& buffer) const override {
    buffer.put_list(fetch_rows(exec, *this, indices));
  }
  void unpack(MessageBuffer& buffer) override { this->append(buffer.take_list<T>()); }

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
