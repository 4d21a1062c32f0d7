#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// How a value becomes a row of a saved table. A number is one column, and an array or a pair has
// the columns of its elements. A struct lists the members that it saves, in the file's order:
//
//   template <class Self, class Visit>
//   static void saved_columns(Self& self, Visit visit) {
//     visit(self.low, self.high);
//   }
//
// That list is part of the file format (docs/reference/restart-format.md). The struct's layout is
// not.
namespace scree {
namespace detail {

struct IgnoreMembers {
  template <class... Members>
  void operator()(Members&... /*members*/) const {}
};

template <class Item>
inline constexpr bool has_columns = std::is_arithmetic_v<Item> || requires(Item& item) {
  Item::saved_columns(item, IgnoreMembers{});
};
template <class Element, std::size_t Size>
inline constexpr bool has_columns<std::array<Element, Size>> = has_columns<Element>;
template <class... Both>  // NOLINTNEXTLINE(misc-redundant-expression): the two may be alike
inline constexpr bool has_columns<std::pair<Both...>> = (has_columns<Both> && ...);

}  // namespace detail

template <class Item>
concept SavedRow = detail::has_columns<std::remove_const_t<Item>>;

/// Calls `visit` with each number of `item`, in the order of the columns. `Scalar` is the type of
/// the table.
template <class Scalar, SavedRow Item, class Visit>
void for_each_column(Item& item, Visit& visit) {
  if constexpr (std::is_arithmetic_v<Item>) {
    static_assert(
        std::is_same_v<Scalar, std::conditional_t<std::is_integral_v<Item>, std::int64_t, double>>,
        "a table holds either integers or real numbers");
    visit(item);
  } else if constexpr (requires { Item::saved_columns(item, detail::IgnoreMembers{}); }) {
    Item::saved_columns(item,
                        [&](auto&... members) { (for_each_column<Scalar>(members, visit), ...); });
  } else if constexpr (requires { item.second; }) {
    for_each_column<Scalar>(item.first, visit);
    for_each_column<Scalar>(item.second, visit);
  } else {
    for (auto& element : item) for_each_column<Scalar>(element, visit);
  }
}

template <class Scalar, SavedRow Item>
std::size_t column_count() {
  std::size_t count = 0;
  const auto add_one = [&](const auto& /*number*/) { ++count; };
  const Item item{};
  for_each_column<Scalar>(item, add_one);
  return count;
}

}  // namespace scree
