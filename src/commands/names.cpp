#include "commands/names.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "io/keywords.hpp"
#include "measure/totals.hpp"
#include "parallel/ranks.hpp"
#include "simulation/simulation.hpp"

namespace scree {
namespace {

struct GroupFunction {
  std::string_view name;
  /// The words that its second argument can be, if it has one.
  std::string_view choices;
  double (*value)(const Simulation&, const Selection&, int choice);
};

using S = const Simulation&;
using G = const Selection&;

template <Attribute first>
double mean(S s, G g, int axis) {
  return mass_weighted_mean(s.particles(), g, component(first, axis), s.setup().box);
}

constexpr std::array<GroupFunction, 7> group_functions{{
    {"count", "", [](S s, G g, int) { return static_cast<double>(count(s.particles(), g)); }},
    {"mass", "", [](S s, G g, int) { return total_mass(s.particles(), g); }},
    {"ke", "", [](S s, G g, int) { return kinetic_energy(s.particles(), g); }},
    {"xcm", "x y z", mean<Attribute::x>},
    {"vcm", "x y z", mean<Attribute::vx>},
    {"fcm", "x y z",
     [](S s, G g, int axis) { return total(s.particles(), g, component(Attribute::fx, axis)); }},
    {"bound", "xmin ymin zmin xmax ymax zmax",
     [](S s, G g, int side) {
       const Bounds extent = extent_of_centres(s.particles(), g);
       return std::clamp(side < 3 ? extent.low[side] : extent.high[side - 3], -1e20, 1e20);
     }},
}};

/// A value that one rank at most has.
struct Finding {
  bool found = false;
  double value = 0;

  void merge(const Finding& other) {
    if (other.found) *this = other;
  }
};

template <class Map>
const auto& look_up(const Map& map, const std::string& id, const char* what) {
  const auto found = map.find(id);
  if (found != map.end()) return found->second;
  throw Error("there is no {} '{}'{}", what, id, suggestion(id, names_in(map)));
}

}  // namespace

const Region& Names::region(const std::string& id) const { return look_up(regions, id, "region"); }

const Compute& Names::compute(const std::string& id) const {
  return look_up(computes, id, "compute");
}

Formula Names::resolve(const Reference& reference) const {
  const auto& [name, indices, arguments, property] = reference;
  if (arguments) return group_function(name == "count_particles" ? "count" : name, *arguments);
  if (name.starts_with("id_")) return result(reference);
  if (name.starts_with("f_")) return fix_output(reference);
  if (name.starts_with("c_")) return compute_output(reference);
  if (const std::optional<Attribute> attribute = find_attribute(name == "r" ? "radius" : name)) {
    if (indices.size() > 1) throw Error("'{}' takes one index, a particle's ID", name);
    const Formula formula = formula_for(*attribute);
    return indices.empty() ? formula : for_particle(formula, indices[0]);
  }
  std::optional<Column> keyword = thermo_keyword(name, simulation_);
  if (!keyword) {
    throw Error("'{0}' means nothing in a formula; a variable is written v_{0} or ${{{0}}}", name);
  }
  if (!indices.empty()) throw Error("'{}' takes no index", name);
  keyword->value.compile();
  return *keyword->value;
}

Formula Names::for_particle(Formula formula, std::int64_t id) const {
  return Formula::input(
      [this, id, finder = ParticleFinder(id), own = std::move(formula)]() mutable {
        own.refresh();
        Finding finding;
        if (const std::optional<Index> index = finder.in(simulation_.particles())) {
          finding = {true, evaluate(own, simulation_.particles(), *index)};
        }
        finding = ranks::merged(finding);
        if (!finding.found) {
          // A run should not end because a particle that it follows is lost, or not yet inserted.
          const std::string text =
              fmt::format("there is no particle {}; formulas read its values as zero", id);
          log_.warn_once(text, text);
        }
        return finding.value;
      });
}

/// `id_NAME` is a fix's output, a compute's, or the time.
Formula Names::result(const Reference& reference) const {
  const std::string id = reference.name.substr(3);
  if (!simulation_.parts().has(id) && reference.property.empty()) {
    if (computes.contains(id)) return compute_output({"c_" + id, reference.indices});
    if (id == "time") return resolve({id, reference.indices});
  }
  const std::vector<std::string> names = simulation_.parts().find(id).part->output_names();
  if (reference.property.empty()) return fix_output({"f_" + id, reference.indices});
  const auto found = std::ranges::find(names, reference.property);
  if (found == names.end() || !reference.indices.empty()) {
    throw Error("{} has no result '{}'{}{}", id, reference.property,
                names.empty() ? "" : "; it has ", join(names, ", "));
  }
  return fix_output({"f_" + id, {found - names.begin() + 1}});
}

Formula Names::fix_output(const Reference& reference) const {
  const std::string id = reference.name.substr(2);
  Part& part = *simulation_.parts().find(id).part;
  const std::int64_t size =
      part.output_names().empty() ? std::ssize(part.outputs()) : std::ssize(part.output_names());
  if (size == 0) throw Error("fix {} has no output", id);
  const bool whole = reference.indices.empty() && size == 1;
  if (!whole &&
      (reference.indices.size() != 1 || reference.indices[0] < 1 || reference.indices[0] > size)) {
    throw Error("the outputs of fix {0} are f_{0}[1] to f_{0}[{1}]", id, size);
  }
  part.expect_reads();
  return Formula::input(
      [&part, k = whole ? 0 : reference.indices[0] - 1] { return part.outputs()[k]; });
}

Formula Names::compute_column(const Reference& reference) const {
  const std::string id = reference.name.substr(2);
  const Compute& found = compute(id);
  const std::vector<std::int64_t>& indices = reference.indices;
  if (found.whole) {
    if (!indices.empty()) throw Error("compute {} has a single value, so it takes no index", id);
    return *found.whole;
  }
  if (indices.size() != 1 || indices[0] < 1 || indices[0] > std::ssize(found.components)) {
    throw Error("the outputs of compute {0} are c_{0}[1] to c_{0}[{1}]", id,
                found.components.size());
  }
  return found.components[indices[0] - 1];
}

/// With values for each particle, an index before the column's is a particle's ID.
Formula Names::compute_output(const Reference& reference) const {
  const Compute& found = compute(reference.name.substr(2));
  const bool per_particle = (found.whole ? *found.whole : found.components[0]).per_particle();
  if (!per_particle || reference.indices.size() != (found.whole ? 1 : 2))
    return compute_column(reference);
  const Reference column{reference.name, {reference.indices.begin() + 1, reference.indices.end()}};
  return for_particle(compute_column(column), reference.indices[0]);
}

Formula Names::group_function(const std::string& name, std::vector<std::string> arguments) const {
  const GroupFunction* function = find_named(group_functions, name);
  if (function == nullptr) {
    throw Error("the function '{}' is unknown, or not supported{}", name,
                suggestion(name, names_in(group_functions)));
  }
  const std::vector<std::string_view> choices = split_words(function->choices);
  const std::size_t needed = choices.empty() ? 1 : 2;
  Selection selection{simulation_.setup().groups.find(arguments[0])};
  if (arguments.size() == needed + 1) {
    selection.region = region(arguments.back());
    arguments.pop_back();
  }
  const auto choice = std::ranges::find(choices, arguments.back());
  if (arguments.size() != needed || (!choices.empty() && choice == choices.end())) {
    throw Error("{}() takes a group{}{}, and perhaps a region", name,
                choices.empty() ? "" : ", then one of ", function->choices);
  }
  return Formula::input(
      [this, function, selection, k = static_cast<int>(choice - choices.begin())] {
        return function->value(simulation_, selection, k);
      });
}

}  // namespace scree
