#include "dialects/names.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/ranges.h>

#include "analysis/output_table.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/mesh_module.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/functions.hpp"
#include "domain/changing_region.hpp"
#include "dynamics/body_force.hpp"
#include "engine/engine.hpp"
#include "interactions/materials.hpp"
#include "io/keywords.hpp"
#include "particles/particle_finder.hpp"
#include "particles/totals.hpp"
#include "walls/modules/module_fix.hpp"
#include "walls/wall_body.hpp"

namespace scree {
namespace {

template <class Map>
const auto& look_up(const Map& map, const std::string& id, const char* what) {
  const auto found = map.find(id);
  if (found != map.end()) return found->second;
  throw Error(Missing::definition(id), "there is no {} '{}'{}", what, id,
              suggestion(id, names_in(map)));
}

/// Both count from 1. A row that the table does not have at the moment is zero, as in LIGGGHTS.
Formula element_of(const Compute::Rows& rows, std::int64_t row, std::int64_t column) {
  if (row < 1 || column < 1 || std::cmp_greater(column, rows.columns)) {
    throw Error("the rows of this table are numbered from 1, and its columns from 1 to {}",
                rows.columns);
  }
  return Formula::input([rows, row, column] {
    const std::shared_ptr values = rows.values();
    return std::cmp_greater(row, values->size() / rows.columns)
               ? 0
               : (*values)[(row - 1) * rows.columns + column - 1];
  });
}

/// Unknown with `history`, whose length depends on the laws.
std::optional<std::int64_t> column_count(const ContactQuery& query) {
  const auto has = [&](const char* name) { return std::ranges::count(query.quantities, name) > 0; };
  if (has("history")) return std::nullopt;
  std::int64_t count = has("pos") ? 6 : 0;
  for (const VtkArray& array : contact_arrays(query)) count += array.components;
  return count;
}

/// A property of pairs of types, column by column. Any other fix has none.
std::vector<std::vector<Formula>> columns_of_property(const Fix& fix) {
  const auto* definition = dynamic_cast<const PropertyDefinition*>(&fix);
  if (definition == nullptr || definition->property().shape != Property::Shape::per_type_pair) {
    return {};
  }
  const std::vector<double>& values = definition->property().values;
  const auto types = static_cast<std::size_t>(std::lround(std::sqrt(values.size())));
  if (types * types != values.size()) return {};
  std::vector<std::vector<Formula>> columns(types);
  for (std::size_t k = 0; k < values.size(); ++k) columns[k % types].emplace_back(values[k]);
  return columns;
}

/// The calculation with this ID, or a part of one that has this name.
const Compute* calculation_named(const FixList& fixes, const std::string& name) {
  for (const auto& [id, calculation] : fixes.all<Calculation>()) {
    if (id == name) return &calculation->compute;
    if (!fixes.has(name) && calculation->parts.contains(name)) return &calculation->parts.at(name);
  }
  return nullptr;
}

/// Without the values that it has for each particle.
Compute outputs_of(const Engine& simulation, const std::string& id) {
  Fix& fix = *simulation.fixes().find(id).fix;
  Compute found{.names = fix.output_names()};
  found.array = columns_of_property(fix);
  if (const auto* tabulated = dynamic_cast<const Tabulated*>(&fix);
      tabulated != nullptr && tabulated->table() != nullptr) {
    // The fix owns the values.
    found.rows = {tabulated->table()->columns, [tabulated] {
                    return std::shared_ptr<const std::vector<double>>(std::shared_ptr<void>(),
                                                                      &tabulated->table()->values);
                  }};
  }
  const std::size_t size = found.names.empty() ? fix.outputs().size() : found.names.size();
  if (auto* force = dynamic_cast<BodyForce*>(&fix); force != nullptr && force->has_energy()) {
    found.whole = Formula::input([&simulation, force] {
      return force->energy(simulation.particles(), simulation.setup().cell);
    });
  }
  if (size == 0 && !found.rows && !found.whole) throw Error("fix {} has no output", id);
  fix.expect_reads();
  const bool is_of_a_wall =
      dynamic_cast<WallBody*>(&fix) != nullptr || dynamic_cast<ModuleFix*>(&fix) != nullptr;
  const auto input = is_of_a_wall ? Formula::wall_input : Formula::input;
  for (std::size_t k = 0; k < size; ++k) {
    found.components.push_back(
        input([&fix, k] { return fix.output(k); }, [&fix, k] { return fix.publish(k); }));
  }
  if (size == 1) found.whole = found.components[0];
  return found;
}

std::string complaint_about_indices(const Compute& found, const std::string& name) {
  const std::string owner = (name.starts_with("c_") ? "compute " : "fix ") + name.substr(2);
  if (found.rows && found.components.empty()) {
    return owner + " is a table, so it takes two indices: a row and a column";
  }
  if (!found.array.empty()) {
    return fmt::format("{} is a table of {} rows and {} columns, so it takes two indices", owner,
                       found.array[0].size(), found.array.size());
  }
  if (found.whole && found.components.size() <= 1) {
    return owner + " has a single value, so it takes no index";
  }
  return fmt::format("the outputs of {0} are {1}[1] to {1}[{2}]", owner, name,
                     found.components.size());
}

Formula output_at(const Compute& found, const Reference& reference) {
  const std::vector<std::int64_t>& indices = reference.indices;
  const auto is_in = [&](std::size_t k, const auto& list) {
    return indices[k] >= 1 && indices[k] <= std::ssize(list);
  };
  if (found.contacts && found.contacts->clumps) {
    throw Error(
        "{} has a row for each clump, so use it in `dump local` or `compute reduce`; for the "
        "values of a single clump, use `compute multisphere/single`",
        reference.name);
  }
  if (found.contacts) {
    throw Error("{} has a value for each contact, so use it in `dump local` or `compute reduce`",
                reference.name);
  }
  if (found.whole && (indices.empty() || indices == std::vector<std::int64_t>{0})) {
    return *found.whole;
  }
  if (indices.size() == 1 && is_in(0, found.components)) return found.components[indices[0] - 1];
  if (indices.size() == 2 && is_in(1, found.array) && is_in(0, found.array[0])) {
    return found.array[indices[1] - 1][indices[0] - 1];
  }
  if (found.rows && indices.size() == 2) return element_of(*found.rows, indices[0], indices[1]);
  if (found.rows && indices.size() == 1 && found.rows->columns == 1) {
    return element_of(*found.rows, indices[0], 1);
  }
  throw Error("{}", complaint_about_indices(found, reference.name));
}

/// A module that a mesh copies reports through that mesh, whose centre has two names.
Reference as_result_of_mesh(Reference reference, const FixList& fixes) {
  if (!fixes.has(reference.name.substr(3))) return reference;
  const Fix* fix = fixes.find(reference.name.substr(3)).fix.get();
  if (const auto* module = dynamic_cast<const aspherix::ModuleDefinition*>(fix)) {
    const std::vector<std::string> meshes = module->meshes(fixes);
    if (meshes.size() != 1) {
      throw Error(
          "the results of a module can be read by its ID only if exactly one mesh lists it; use "
          "the ID of a mesh instead");
    }
    reference.name = "id_" + meshes[0];
  } else if (dynamic_cast<const WallBody*>(fix) == nullptr) {
    return reference;
  }
  for (const std::string axis : {"x", "y", "z"}) {
    if (reference.property == "center_of_mass_" + axis) reference.property = axis + "cm";
  }
  return reference;
}

}  // namespace

const Region& Names::region(const std::string& id) const {
  const Region& found = look_up(regions, id, "region");
  if (found.change()) found.change()->renew();
  return found;
}

const Compute& Names::compute(const std::string& id) const {
  if (!computes.contains(id) && simulation_.fixes().has(id)) {
    throw Error(Missing::definition(id),
                "there is no compute '{0}'; the command with that ID is read as id_{0} or f_{0}",
                id);
  }
  return look_up(computes, id, "compute");
}

Formula Names::resolve(const Reference& reference) const {
  Formula formula = meaning_of(reference);
  // What these give depends on where they stand, and on their arguments' variables.
  if (reference.arguments && takes_formulas(reference.name, reference.arguments->size()))
    return formula;
  if (!formula.reads_state() || formula.per_particle()) return formula;
  const std::string text = fmt::format(
      "{} {} {} {}", reference.name, fmt::join(reference.indices, ","), reference.property,
      join(reference.arguments.value_or(std::vector<std::string>())));
  formula.wrap_inputs([&](Formula::Input read, int number) -> Formula::Input {
    return [&responses = simulation_.wall_responses(), &last = readings_[{text, number}],
            own = std::move(read)] {
      if (!responses.is_under_way) return own();
      if (last.response != responses.count) last = {responses.count, own()};
      return last.value;
    };
  });
  return formula;
}

Formula Names::meaning_of(const Reference& reference) const {
  const std::string& name = reference.name;
  const std::vector<std::int64_t>& indices = reference.indices;
  if (reference.arguments) {
    return call_function(reference, *reference.arguments, *this, simulation_);
  }
  // What `$` gives for an absent particle.
  if (name == "nan") return Formula::input([] { return std::numeric_limits<double>::quiet_NaN(); });
  if (name.starts_with("id_")) return result(as_result_of_mesh(reference, simulation_.fixes()));
  if (name.starts_with("f_") || name.starts_with("c_")) return output(reference);
  if (const std::optional<Attribute> attribute = find_attribute(name == "r" ? "radius" : name)) {
    if (indices.size() > 1) throw Error("'{}' takes one index, a particle's ID", name);
    const Formula formula = formula_for(*attribute);
    return indices.empty() ? formula : for_particle(formula, indices[0]);
  }
  if ((name == "xlat" || name == "ylat" || name == "zlat") && indices.empty()) {
    return Formula::clock_input([this, axis = name[0] - 'x'] { return lattice_spacing_[axis]; });
  }
  std::optional<Column> keyword = thermo_keyword(name, simulation_);
  if (!keyword) {
    throw Error("'{0}' is not known in a formula; if it is a variable, write v_{0} or ${{{0}}}",
                name);
  }
  if (!indices.empty()) throw Error("'{}' takes no index", name);
  keyword->value.compile();
  return *keyword->value;
}

Formula Names::for_particle(Formula formula, std::int64_t id) const {
  return Formula::input(
      [this, id, finder = ParticleFinder(id), own = std::move(formula)]() mutable {
        const std::optional<double> value = finder.value(own, simulation_.particles());
        if (value || lacks_inserted_particles) return value.value_or(0);
        // Output goes on when a particle that it follows is lost, or not yet inserted.
        const std::string text = fmt::format("there is no particle {}; its values are NaN", id);
        log_.warn_once(text, text);
        last_absent_ = id;
        return std::numeric_limits<double>::quiet_NaN();
      });
}

Formula Names::by_particle_id(std::map<std::int64_t, double> values) const {
  const auto table = std::make_shared<const std::map<std::int64_t, double>>(std::move(values));
  return Formula::particle_input([this, table] {
    return [table, &particles = simulation_.particles()](Index i) {
      const auto found = table->find(id_of(particles, i));
      return found == table->end() ? 0.0 : found->second;
    };
  });
}

Formula Names::exists(std::int64_t id) const {
  return Formula::input([this, finder = ParticleFinder(id)]() mutable {
    Formula one(1);
    return finder.value(one, simulation_.particles()).value_or(0);
  });
}

Formula Names::required(Formula formula, const Place& place) const {
  if (!formula.reads_state()) return formula;
  return Formula::required(
      std::move(formula), [this, place](const std::array<double, 3>& /*numbers*/) {
        if (last_absent_ == 0) place.fail("a number is needed here, but this is NaN");
        place.fail(
            fmt::format(
                "a number is needed here, but this is NaN at step {0}: there is no particle {1}; "
                "exists({1}) tests for it",
                simulation_.clock().step, last_absent_),
            Missing::definition(""));
      });
}

std::string Names::as_fix_or_compute(const std::string& name) const {
  const std::string id = name.substr(3);
  if (computes.contains(id) && !simulation_.fixes().has(id)) return "c_" + id;
  return "f_" + simulation_.fixes().find(id).id;
}

Compute Names::single_numbers(const std::string& name) const {
  const std::string id = name.substr(2);
  const FixList& fixes = simulation_.fixes();
  const bool has_names =
      name.starts_with("f_") && fixes.has(id) && !fixes.find(id).fix->output_names().empty();
  return has_names ? outputs_of(simulation_, id) : source(name);
}

/// `id_NAME` is a fix's output, a compute's, or the time.
Formula Names::result(const Reference& reference) const {
  const std::string id = reference.name.substr(3);
  if (id == "time" && reference.property.empty() && !simulation_.fixes().has(id) &&
      !computes.contains(id)) {
    return resolve({id, reference.indices});
  }
  const std::string name = as_fix_or_compute(reference.name);
  // Single numbers of something that has values for each particle too are read by their names.
  if (reference.property.empty()) {
    return output({.name = name, .indices = reference.indices, .in_atom_variable = true});
  }
  const Compute all = single_numbers(name);
  const auto found = std::ranges::find(all.names, reference.property);
  if (found == all.names.end() || !reference.indices.empty()) {
    throw Error("{} has no result '{}'{}{}", id, reference.property,
                all.names.empty() ? "" : "; it has ", join(all.names, ", "));
  }
  return all.components[found - all.names.begin()];
}

/// A fix's outputs take the form of a compute's.
Compute Names::source(const std::string& name) const {
  const std::string id = name.substr(2);
  if (name.starts_with("c_")) return compute(id);
  if (const Compute* calculated = calculation_named(simulation_.fixes(), id)) return *calculated;
  Compute found{.components = particle_outputs(simulation_, id)};
  if (found.components.empty()) return outputs_of(simulation_, id);
  if (found.components.size() == 1) found.whole = found.components[0];
  return found;
}

Formula Names::column(const Reference& reference) const {
  return output_at(source(reference.name), reference);
}

Formula Names::formula(std::string_view text) const {
  return parse_formula(text, [&](const Reference& name) { return resolve(name); });
}

/// With values for each particle, an index before the column's is a particle's ID.
Formula Names::output(const Reference& reference) const {
  const Compute found = source(reference.name);
  const bool per_particle = found.whole
                                ? found.whole->per_particle()
                                : !found.components.empty() && found.components[0].per_particle();
  if (!per_particle) return output_at(found, reference);
  // A compute may have a list of single numbers too.
  if (found.rows && reference.indices.size() == 1 &&
      (!reference.in_atom_variable || reference.indices[0] > std::ssize(found.components))) {
    return element_of(*found.rows, reference.indices[0], 1);
  }
  if (reference.indices.size() != (found.whole ? 1 : 2) || reference.indices[0] == 0) {
    // A fix that has single numbers too gives those, except in a formula for each particle.
    return output_at(reference.in_atom_variable ? found : single_numbers(reference.name),
                     reference);
  }
  return for_particle(
      output_at(found, {reference.name, {reference.indices.begin() + 1, reference.indices.end()}}),
      reference.indices[0]);
}

std::optional<std::pair<ContactQuery, std::size_t>> Names::contact_column(
    const Reference& reference) const {
  if (!reference.name.starts_with("c_")) return std::nullopt;
  const Compute& found = compute(reference.name.substr(2));
  if (!found.contacts) return std::nullopt;
  const std::vector<std::size_t>& columns = found.contact_columns;
  const std::int64_t number = reference.indices.empty() ? 1 : reference.indices[0];
  if (const std::optional<std::int64_t> count = column_count(*found.contacts);
      columns.empty() && count && number > *count) {
    throw Error("there is no column {}: the number of columns in this contact output is {}", number,
                *count);
  }
  if (reference.indices.size() > 1 || number < 1 ||
      (!columns.empty() && number > std::ssize(columns))) {
    throw Error("{} has no such column", reference.name);
  }
  return std::pair(*found.contacts,
                   columns.empty() ? static_cast<std::size_t>(number - 1) : columns[number - 1]);
}

std::vector<Formula> Names::elements(const Reference& reference) const {
  const Compute found = reference.name.starts_with("c_") || reference.name.starts_with("f_")
                            ? source(reference.name)
                            : Compute{};
  const std::vector<std::int64_t>& indices = reference.indices;
  if (indices.empty() && !found.components.empty() && !found.components[0].per_particle()) {
    return found.components;
  }
  if (indices.size() == 1 && indices[0] >= 1 && indices[0] <= std::ssize(found.array)) {
    return found.array[indices[0] - 1];
  }
  if (found.rows && (indices.size() == 1 || (indices.empty() && found.rows->columns == 1))) {
    const std::size_t rows = found.rows->count();
    // The first row is there to check the column.
    std::vector<Formula> column;
    do {
      column.push_back(
          element_of(*found.rows, std::ssize(column) + 1, indices.empty() ? 1 : indices[0]));
    } while (column.size() < rows);
    column.resize(rows);
    return column;
  }
  throw Error(
      "expected a compute or a fix with a list of outputs, or a column of a table, but {} is "
      "neither",
      reference.name);
}

Reference reference_in(const std::string& text) {
  std::vector<Reference> found;
  parse_formula(text, [&](const Reference& reference) {
    found.push_back(reference);
    return Formula();
  });
  if (found.size() != 1 || !text.starts_with(found[0].name) ||
      text.find_first_of("+-*/^") != std::string::npos) {
    throw Error("expected a name such as c_ID[1], not '{}'", printable(text));
  }
  return found[0];
}

}  // namespace scree
