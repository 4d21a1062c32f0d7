#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "parallel/ranks.hpp"

namespace scree {

/// Sorts rows across the ranks. Each rank ends with a stretch of the whole order, of about equal
/// length, and the stretches follow each other as the ranks do.
class GlobalOrder {
 public:
  using Key = std::array<std::int64_t, 2>;

  /// One key for each of this rank's rows, ascending. No two rows anywhere have the same key.
  explicit GlobalOrder(const std::vector<Key>& keys);

  /// Where this rank's stretch starts, and how many rows there are in all.
  [[nodiscard]] const ranks::Tally& rows() const { return rows_; }

  /// Turns this rank's rows of a table into its stretch.
  template <class T>
  [[nodiscard]] std::vector<T> arrange(std::vector<T> values, std::size_t columns) const {
    if (ranks::count() == 1) return values;
    values = send(std::move(values), columns);
    std::vector<T> sorted;
    sorted.reserve(values.size());
    for (const std::size_t row : order_) {
      const T* first = values.data() + row * columns;
      sorted.insert(sorted.end(), first, first + columns);
    }
    return sorted;
  }

 private:
  template <class T>
  [[nodiscard]] std::vector<T> send(std::vector<T> values, std::size_t columns) const {
    ranks::PerRank<T> messages(ranks::count());
    for (int rank = 0; rank < ranks::count(); ++rank) {
      messages[rank].assign(values.data() + starts_[rank] * columns,
                            values.data() + starts_[rank + 1] * columns);
    }
    values = std::vector<T>();
    return ranks::deliver(std::move(messages));
  }

  /// The first of this rank's rows that goes to each rank, and the end.
  std::vector<std::size_t> starts_;
  /// Of the rows as they arrive.
  std::vector<std::size_t> order_;
  ranks::Tally rows_;
};

/// A key's number that sorts as `value` does.
std::int64_t ordinal(double value);

}  // namespace scree
