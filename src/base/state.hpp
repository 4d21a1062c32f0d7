#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"
#include "base/saved_columns.hpp"

namespace scree {

/// Saved state: a tree of named tables and texts. It knows no file format.
struct State {
  struct Table {
    std::variant<std::vector<double>, std::vector<std::int64_t>> values;
    std::size_t columns = 1;

    [[nodiscard]] std::size_t rows() const {
      return std::visit([](const auto& all) { return all.size(); }, values) / columns;
    }
  };

  static constexpr const char* id_table_key = "sorted_by";

  std::map<std::string, Table> tables;
  std::map<std::string, std::string> texts;
  std::map<std::string, State> children;

  /// Says that each rank has only some rows of the tables here: those about its own particles.
  /// The first column of the table `ids` has the particles' IDs, ascending.
  void spread_by(const std::string& ids) { texts[id_table_key] = ids; }
  /// That table's name, or null if every rank has all rows.
  [[nodiscard]] const std::string* id_table() const {
    const auto found = texts.find(id_table_key);
    return found == texts.end() ? nullptr : &found->second;
  }

  /// Saves one item to a row. All its columns must be of the kind `Scalar`.
  template <class Scalar = double, SavedRow Item>
  void put_rows(const std::string& name, const std::vector<Item>& items) {
    const std::size_t columns = column_count<Scalar, Item>();
    std::vector<Scalar> values(items.size() * columns);
    Scalar* next = values.data();
    const auto write = [&](auto number) { *next++ = static_cast<Scalar>(number); };
    for (const Item& item : items) for_each_column<Scalar>(item, write);
    tables[name] = {std::move(values), columns};
  }

  template <SavedRow Item, class Scalar = double>
  [[nodiscard]] std::vector<Item> rows(const std::string& name) const {
    const std::size_t columns = column_count<Scalar, Item>();
    const Table& table = find(tables, name);
    const auto* values = std::get_if<std::vector<Scalar>>(&table.values);
    if (values == nullptr || table.columns != columns) throw misshapen(name);
    std::vector<Item> items(values->size() / columns);
    const Scalar* next = values->data();
    const auto read = [&]<class Number>(Number& number) { number = static_cast<Number>(*next++); };
    for (Item& item : items) for_each_column<Scalar>(item, read);
    return items;
  }

  /// The rows of a table that must have `count` of them.
  template <SavedRow Item, class Scalar = double>
  [[nodiscard]] std::vector<Item> rows(const std::string& name, std::size_t count) const {
    std::vector<Item> items = rows<Item, Scalar>(name);
    if (items.size() != count) throw misshapen(name);
    return items;
  }

  template <SavedRow Item>
  void put(const std::string& name, const Item& item) {
    put_rows(name, std::vector<Item>{item});
  }
  void put_integer(const std::string& name, std::int64_t value) {
    put_rows<std::int64_t>(name, std::vector{value});
  }

  template <SavedRow Item = double>
  [[nodiscard]] Item get(const std::string& name) const {
    return rows<Item>(name, 1)[0];
  }
  [[nodiscard]] std::int64_t integer(const std::string& name) const {
    return rows<std::int64_t, std::int64_t>(name, 1)[0];
  }
  [[nodiscard]] const std::string& text(const std::string& name) const { return find(texts, name); }
  [[nodiscard]] const State& child(const std::string& name) const { return find(children, name); }

  /// A list is children that are named by their numbers.
  State& add_item() { return children[std::to_string(children.size())]; }
  [[nodiscard]] std::vector<const State*> items() const {
    std::vector<const State*> list(children.size());
    for (std::size_t k = 0; k < list.size(); ++k) list[k] = &child(std::to_string(k));
    return list;
  }

 private:
  template <class Value>
  static const Value& find(const std::map<std::string, Value>& map, const std::string& name) {
    const auto found = map.find(name);
    if (found == map.end()) throw Error("the saved state lacks '{}'", name);
    return found->second;
  }

  static Error misshapen(const std::string& name) {
    return Error("the saved table '{}' has the wrong type or size", name);
  }
};

}  // namespace scree
