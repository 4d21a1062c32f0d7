#pragma once

#include <map>
#include <string>
#include <vector>

#include "domain/region.hpp"
#include "io/contact_table.hpp"
#include "particles/selection.hpp"
#include "script/variables.hpp"

namespace scree {

class Log;
class Engine;

/// What `c_ID`, `c_ID[1]`, `c_ID[2]` and so on stand for.
struct Compute {
  std::optional<Formula> whole;
  std::vector<Formula> components;
  /// It grows with the number of particles.
  bool extensive = false;
  /// Or a table, column by column.
  std::vector<std::vector<Formula>> array;
  /// Or a row for each contact, which has these of the query's columns; with none, all of them.
  std::optional<ContactQuery> contacts;
  std::vector<std::size_t> contact_columns;
  /// If set, it may give the sums of the components for each particle, without working those out.
  std::function<std::optional<std::vector<double>>(const Selection&)> sums;
  /// What `id_ID.name` calls the components.
  std::vector<std::string> names;

  /// A table whose rows come and go.
  struct Rows {
    std::size_t columns;
    /// Row by row.
    std::function<std::shared_ptr<const std::vector<double>>()> values;
    /// Of the rows, if that is known without the values, which may need contacts.
    std::function<std::size_t()> known_count;
    /// If the rows of two steps have nothing to do with each other, so that no average over time
    /// can take them: the commands that write the table instead.
    const char* writer = nullptr;

    [[nodiscard]] std::size_t count() const {
      return known_count ? known_count() : values()->size() / columns;
    }
  };
  std::optional<Rows> rows;
};

/// The regions and computes of a script, and the meaning of names in its formulas.
class Names final : public Symbols {
 public:
  Names(const Engine& simulation, const Vec3& lattice_spacing, Log& log)
      : simulation_(simulation), lattice_spacing_(lattice_spacing), log_(log) {}

  std::map<std::string, Region> regions;
  std::map<std::string, Compute> computes;
  /// How often `random` and `normal` have been evaluated between runs.
  mutable std::int64_t random_draws = 0;
  /// A check inserts nothing, so a particle that is absent there may exist in the real run.
  bool lacks_inserted_particles = false;

  [[nodiscard]] const Region& region(const std::string& id) const;
  [[nodiscard]] const Compute& compute(const std::string& id) const;
  /// All that `c_ID` or `f_ID` has.
  [[nodiscard]] Compute source(const std::string& name) const;
  /// The same, but of a fix that has named numbers and values for each particle, the numbers.
  [[nodiscard]] Compute single_numbers(const std::string& name) const;
  /// `f_ID` or `c_ID` for `id_ID`.
  [[nodiscard]] std::string as_fix_or_compute(const std::string& name) const;

  /// `c_ID`, `c_ID[i]`, `f_ID` or `f_ID[i]`, where the index is never a particle's ID.
  [[nodiscard]] Formula column(const Reference& reference) const;
  /// The query and the column, from 0, if `c_ID` or `c_ID[i]` has a value for each contact.
  [[nodiscard]] std::optional<std::pair<ContactQuery, std::size_t>> contact_column(
      const Reference& reference) const;
  /// The elements of `c_ID` or `f_ID`, or of the column `c_ID[i]` of a table.
  [[nodiscard]] std::vector<Formula> elements(const Reference& reference) const;

  /// A formula over these names.
  [[nodiscard]] Formula formula(std::string_view text) const;

  [[nodiscard]] Formula resolve(const Reference& reference) const override;
  [[nodiscard]] Formula for_particle(Formula formula, std::int64_t id) const override;
  [[nodiscard]] Formula by_particle_id(std::map<std::int64_t, double> values) const override;
  [[nodiscard]] Formula required(Formula formula, const Place& place) const override;
  /// 1 if there is a particle with this ID, and otherwise 0.
  [[nodiscard]] Formula exists(std::int64_t id) const;

 private:
  [[nodiscard]] Formula meaning_of(const Reference& reference) const;
  [[nodiscard]] Formula result(const Reference& reference) const;
  [[nodiscard]] Formula output(const Reference& reference) const;

  const Engine& simulation_;
  const Vec3& lattice_spacing_;
  Log& log_;
  /// The ID of the particle that a formula last failed to find.
  mutable std::int64_t last_absent_ = 0;
  /// Several servos may name one number, which is then read once in a step.
  struct Reading {
    std::int64_t response = 0;
    double value = 0;
  };
  mutable std::map<std::pair<std::string, int>, Reading> readings_;
};

/// The one name that `text` consists of, such as `c_ID[2]`.
Reference reference_in(const std::string& text);

}  // namespace scree
