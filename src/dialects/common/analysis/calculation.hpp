#pragma once

#include <map>

#include "dialects/common.hpp"

namespace scree {

/// A compute, as the keyword dialect defines it: under an ID among the fixes.
struct Calculation final : Fix {
  explicit Calculation(Compute own) : compute(std::move(own)) {}

  Compute compute;
  /// Parts of it that scripts read under fixed names, as `f_NAME`.
  std::map<std::string, Compute> parts;
};

/// Something that is worked out when it is read, declared once for both dialects. A value in the
/// compute's pattern has the name of its keyword in the other form, so that `make` serves both.
struct ComputeStyle {
  /// From the style's name on, and the word after `calculate`. Either may be empty.
  std::string pattern;
  std::string calculation;
  std::string help;
  /// The names of its components, with blanks between them.
  std::string_view results;
  std::function<Compute(const Arguments&, Groups)> make;
  std::vector<Keyword> compute_keywords;
  std::vector<Keyword> calculation_keywords;
};

/// Of single particles, and totals.
std::vector<ComputeStyle> particle_styles(Session& session);
/// Of the neighbours of each sphere.
std::vector<ComputeStyle> structure_styles(Session& session);
/// Of whole groups and molecules.
std::vector<ComputeStyle> group_styles(Session& session);

/// Both add all of those.
void add_styles_as_computes(Session& session);
void add_styles_as_calculations(Session& session);

/// The averages over time of the keyword dialect.
void add_average_calculations(Session& session);

/// The last paragraph of a help text, for a compute and for a `calculate` command. The names have
/// blanks between them; with none, there is no paragraph.
std::string help_on_outputs(std::string_view names);
std::string help_on_results(std::string_view names);

void add_as_compute(Session& session, const ComputeStyle& style);
void add_as_calculation(Session& session, const ComputeStyle& style);

// For a function that reads the commands of both dialects.

std::string id_in(const Arguments& a);
/// The list of this keyword. For a compute, the words after its style and its own values.
std::vector<Value> listed_words(const Arguments& a, std::string_view keyword = "word");

Compute of_components(std::vector<Formula> components);
/// Zero outside the group.
Compute for_members(std::vector<Formula> columns, Groups group);
/// Compiles an expression whenever it is refreshed, since what it names may come later.
Formula late(Expression expression);

/// The outputs of a fix that has the compute's label for an ID, for a compute that keeps a state.
Compute compute_of_fix(Session& session, const Arguments& a, const std::string& style,
                       std::unique_ptr<Fix> fix);
/// So many numbers, which are worked out together.
Compute of_numbers(const Engine& simulation, std::size_t count,
                   const std::function<std::vector<double>()>& work_out);
/// A table, row by row. `count` gives the number of rows, where that is cheaper than their values.
Compute of_rows(const Engine& simulation, std::size_t columns,
                const std::function<std::vector<double>()>& work_out,
                const std::function<std::size_t()>& count = {});
/// A number for each of this rank's places.
Formula of_particles(const Engine& simulation,
                     const std::function<std::vector<double>()>& work_out);

/// Reads all that `Names::elements` has, as long as a table is at the time.
std::function<std::vector<double>()> list_reader(const Names& names, const Reference& reference);

/// The rows that a table has now, and its columns. Throws if it has none.
std::pair<std::size_t, std::size_t> shape_of_table(Session& session, const Compute& source);

/// From where each particle was when the command was given: along x, y and z, and the length.
std::vector<Formula> displacements_since(Session& session, const Arguments& a);

/// The value of the particle for which `key` is greatest, or else least.
Formula at_extreme_particle(Session& session, const Word& key, const Word& value,
                            const Selection& selection, bool greatest);

/// A row for each type, over any `region`.
Compute mean_mixing_index(Session& session, const Arguments& a, Groups group);

/// The compute `temp`, with so many degrees of freedom taken away.
Compute kinetic_temperature(const Engine& simulation, Groups group, double constraints);

}  // namespace scree
