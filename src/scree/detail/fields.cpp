#include "scree/detail/fields.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "dialects/session.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

constexpr std::array<std::pair<std::string_view, Attribute>, 6> vector_attributes{
    {{"position", Attribute::x},
     {"velocity", Attribute::vx},
     {"omega", Attribute::omegax},
     {"force", Attribute::fx},
     {"torque", Attribute::tqx},
     {"image", Attribute::ix}}};

/// One, the three of a vector, or none.
std::vector<Attribute> attributes_named(const std::string& name) {
  if (const std::optional<Attribute> attribute = find_attribute(name)) return {*attribute};
  for (const auto& [vector, first] : vector_attributes) {
    if (vector == name) return {first, component(first, 1), component(first, 2)};
  }
  return {};
}

[[noreturn]] void fail_as_unknown(const std::string& name) {
  std::vector<std::string> known(attribute_names.begin(), attribute_names.end());
  for (const auto& [vector, first] : vector_attributes) known.emplace_back(vector);
  throw Error("the particles have no field '{}'{}", printable(name), suggestion(name, known));
}

std::vector<Formula> columns_named(Session& session, const std::string& name) {
  std::vector<Formula> columns;
  for (const Attribute attribute : attributes_named(name))
    columns.push_back(formula_for(attribute));
  if (!columns.empty()) return columns;
  const Particles& particles = session.simulation.particles();
  for (const std::string& field : fields_named(particles, name)) {
    columns.push_back(formula_for_field(particles, field));
  }
  if (!columns.empty()) return columns;
  if (!is_reference(name)) fail_as_unknown(name);
  // In a formula, the index of a compute or a fix would be a particle's ID.
  Formula column = name.starts_with("c_") || name.starts_with("f_")
                       ? session.names.column(reference_in(name))
                       : session.interpreter.variables().compile(name);
  if (!column.per_particle()) throw Error("{} has one value, not one for each particle", name);
  return {std::move(column)};
}

/// Rank by rank.
std::vector<std::int64_t> pooled_ids(const Particles& particles, const std::vector<Index>& own) {
  std::vector<std::int64_t> ids(own.size());
  std::ranges::transform(own, ids.begin(), [&](Index i) { return id_of(particles, i); });
  return ranks::pool(ids);
}

bool sets_mass(Attribute attribute) {
  return attribute >= Attribute::mass && attribute <= Attribute::diameter;
}

void check_can_be_set(const Particles& particles, Attribute attribute, const std::string& name) {
  using enum Attribute;
  if (attribute == id || attribute == mol || attribute == fx || attribute == fy ||
      attribute == fz || attribute == tqx || attribute == tqy || attribute == tqz) {
    throw Error("the field '{}' can only be read", name);
  }
  if (sets_mass(attribute) && ranks::any(!members(particles, in_a_clump).empty())) {
    throw Error("the {} of a clump comes from its template, and cannot be set", name);
  }
}

void check_value(const Engine& simulation, Attribute attribute, double value, std::int64_t id) {
  const auto require = [&](bool holds, const std::string& demand) {
    if (holds) return;
    throw Error("the {} of particle {} would be {}, but it must be {}",
                attribute_names[static_cast<int>(attribute)], id, value, demand);
  };
  if (sets_mass(attribute)) require(value > 0, "positive");
  if (is_integer(attribute)) require(value == std::round(value), "a whole number");
  const int types = simulation.setup().type_count;
  if (attribute == Attribute::type && (value < 1 || value > types)) {
    require(false, fmt::format("from 1 to {}", types));
  }
}

}  // namespace

std::vector<std::int64_t> all_ids(const Session& session) {
  const Particles& particles = session.simulation.particles();
  std::vector<std::int64_t> ids = pooled_ids(particles, members(particles, all_particles));
  std::ranges::sort(ids);
  return ids;
}

std::vector<double> gather_field(Session& session, const std::string& name) {
  std::vector<Formula> columns = columns_named(session, name);
  for (Formula& column : columns) column.refresh();
  const Particles& particles = session.simulation.particles();
  const std::vector<Index> own = members(particles, all_particles);
  std::vector<double> values;
  values.reserve(own.size() * columns.size());
  // A formula may divide by zero for one particle only.
  ranks::fail_together([&] {
    for (const Index i : own) {
      for (const Formula& column : columns) values.push_back(evaluate(column, particles, i));
    }
  });
  if (ranks::count() == 1) return values;

  values = ranks::pool(values);
  const std::vector<std::int64_t> ids = pooled_ids(particles, own);
  std::vector<std::size_t> rows(ids.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, [&](std::size_t row) { return ids[row]; });
  std::vector<double> sorted;
  sorted.reserve(values.size());
  for (const std::size_t row : rows) {
    std::copy_n(&values[row * columns.size()], columns.size(), std::back_inserter(sorted));
  }
  return sorted;
}

void scatter_field(Session& session, const std::string& name, std::span<const double> values) {
  Engine& simulation = session.simulation;
  const std::vector<Attribute> attributes = attributes_named(name);
  const std::vector<std::string> fields = fields_named(simulation.particles(), name);
  const std::size_t width = attributes.empty() ? fields.size() : attributes.size();
  if (width == 0 && is_reference(name)) throw Error("the field '{}' can only be read", name);
  if (width == 0) fail_as_unknown(name);
  if (!attributes.empty()) check_can_be_set(simulation.particles(), attributes[0], name);
  const std::vector<std::int64_t> ids = all_ids(session);
  if (values.size() != width * ids.size()) {
    throw Error("the field '{}' takes {} values for {}, not {}", name, width * ids.size(),
                counted(std::ssize(ids), "particle"), values.size());
  }
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!std::isfinite(values[k])) {
      throw Error("the {} of particle {} would be {}", name, ids[k / width], values[k]);
    }
    if (!attributes.empty())
      check_value(simulation, attributes[k % width], values[k], ids[k / width]);
  }

  Particles& particles =
      attributes.empty() ? session.edit_field(name) : simulation.edit_particles();
  for (const Index i : members(particles, all_particles)) {
    const std::size_t row = std::ranges::lower_bound(ids, id_of(particles, i)) - ids.begin();
    for (std::size_t k = 0; k < width; ++k) {
      if (attributes.empty()) {
        write_field(particles, i, fields[k], values[row * width + k]);
      } else {
        write(particles, i, attributes[k], values[row * width + k]);
      }
    }
  }
}

}  // namespace scree
