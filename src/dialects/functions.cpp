#include "dialects/functions.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/total_formulas.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "engine/engine.hpp"
#include "math/random.hpp"
#include "parallel/ranks.hpp"
#include "particles/attributes.hpp"
#include "particles/clump_summary.hpp"
#include "particles/point_masses.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

using S = const Engine&;
using G = const Selection&;
using Kind = ParticleTotal::Kind;

struct GroupFunction {
  std::string_view name;
  /// The words that its second argument can be, if it has one.
  std::string_view choices;
  Formula (*formula)(const Engine&, const Selection&, int choice);
};

template <Kind kind, Attribute first = Attribute::mass>
Formula total(S s, G g, int axis) {
  return formula_for({kind, g, component(first, axis)}, s);
}

Formula bound(S s, G g, int side) {
  return Formula::input([&s, g, side] {
    Bounds extent = extent_of_centres(s.particles(), g);
    // A check inserts nothing, and goes further with a place that can be.
    if (extent.empty() && is_dry_run()) extent = s.bounds();
    return std::clamp(side < 3 ? extent.low[side] : extent.high[side - 3], -1e20, 1e20);
  });
}

/// Those whose centres of mass are in the region.
Formula count_clumps(S s, G g, int /*choice*/) {
  return Formula::input([&s, g] {
    const Selection::View chosen = g.on(Executor());
    const Particles& particles = s.particles();
    return static_cast<double>(ranks::sum(std::ranges::count_if(
        summarise_clumps(particles, s.setup().cell), [&](const ClumpSummary& clump) {
          return (groups_of(particles, clump.first) & chosen.group) != 0 &&
                 chosen.region.contains(clump.centre);
        })));
  });
}

template <double (*pick)(const PointMasses&, int)>
Formula of_point_masses(S s, G g, int choice) {
  return Formula::input(
      [&s, g, choice] { return pick(PointMasses(s.particles(), s.setup().cell, g), choice); });
}

double gyration_of(const PointMasses& all, int /*choice*/) { return all.radius_of_gyration(); }
double angular_momentum_of(const PointMasses& all, int axis) { return all.angular_momentum[axis]; }
double torque_on(const PointMasses& all, int axis) { return all.torque[axis]; }
double inertia_of(const PointMasses& all, int entry) { return all.inertia()[entry]; }
double spin_of(const PointMasses& all, int axis) { return all.angular_velocity()[axis]; }

constexpr std::array<GroupFunction, 13> group_functions{{
    {"count", "", total<Kind::count>},
    {"countMS", "", count_clumps},
    {"mass", "", total<Kind::sum, Attribute::mass>},
    {"ke", "", total<Kind::kinetic_energy>},
    {"xcm", "x y z", total<Kind::mean, Attribute::x>},
    {"vcm", "x y z", total<Kind::mean, Attribute::vx>},
    {"fcm", "x y z", total<Kind::sum, Attribute::fx>},
    {"bound", "xmin ymin zmin xmax ymax zmax", bound},
    {"gyration", "", of_point_masses<gyration_of>},
    {"angmom", "x y z", of_point_masses<angular_momentum_of>},
    {"torque", "x y z", of_point_masses<torque_on>},
    {"inertia", "xx yy zz xy xz yz", of_point_masses<inertia_of>},
    {"omega", "x y z", of_point_masses<spin_of>},
}};

Formula group_function(const std::string& name, std::vector<std::string> arguments,
                       const Names& names, const Engine& simulation) {
  const GroupFunction* function = find_named(group_functions, name);
  if (name == "charge") {
    throw Error(
        "particles have no charge; store one with 'fix property/atom', and sum it with 'compute "
        "reduce sum'");
  }
  if (function == nullptr) {
    throw Error("the function '{}' is unknown, or not supported{}", name,
                suggestion(name, names_in(group_functions)));
  }
  const std::vector<std::string_view> choices = split_words(function->choices);
  const std::size_t needed = choices.empty() ? 1 : 2;
  Selection selection{simulation.setup().groups.find(arguments[0])};
  if (arguments.size() == needed + 1) {
    selection.region = names.region(arguments.back());
    arguments.pop_back();
  }
  const auto choice = std::ranges::find(choices, arguments.back());
  if (arguments.size() != needed || (!choices.empty() && choice == choices.end())) {
    throw Error("{}() takes a group{}{}, and optionally a region", name,
                choices.empty() ? "" : ", then one of ", function->choices);
  }
  return function->formula(simulation, selection, static_cast<int>(choice - choices.begin()));
}

using Numbers = const std::array<double, 3>&;

double now(S s) { return static_cast<double>(s.clock().step); }
double time_in_span(S s) { return s.progress().span.time_at(s.clock()); }

void require(bool holds, const char* rule) {
  if (!holds) throw Error("{}", rule);
}

double stagger(S s, Numbers x) {
  require(x[1] > 0 && x[0] > x[1], "stagger(x,y) needs x > y > 0");
  const double last = std::floor(now(s) / x[0]) * x[0];
  return last + (now(s) - last < x[1] ? x[1] : x[0]);
}

double logfreq(S s, Numbers x) {
  require(x[0] > 0 && x[1] >= 1 && x[2] >= x[1] + 1, "logfreq(x,y,z) needs x > 0 and z > y > 0");
  double unit = x[0];
  while (now(s) >= x[2] * unit) unit *= x[2];
  const double multiple = std::floor(now(s) / unit) + 1;
  return unit * (multiple <= x[1] ? multiple : x[2]);
}

double stride(S s, Numbers x) {
  require(x[2] > 0 && x[0] <= x[1], "stride(x,y,z) needs x <= y and z > 0");
  const double next = now(s) < x[0] ? x[0] : x[0] + (std::floor((now(s) - x[0]) / x[2]) + 1) * x[2];
  return next <= x[1] ? next : 9e18;
}

struct TimeFunction {
  std::string_view name;
  std::size_t arguments;
  double (*value)(S, Numbers);
};

constexpr std::array<TimeFunction, 7> time_functions{{
    {"ramp", 2,
     [](S s, Numbers x) { return x[0] + (x[1] - x[0]) * s.progress().span.share_at(s.clock()); }},
    {"vdisplace", 2, [](S s, Numbers x) { return x[0] + x[1] * time_in_span(s); }},
    {"swiggle", 3,
     [](S s, Numbers x) {
       return x[0] + x[1] * std::sin(perform(Operation::divide, 2 * pi * time_in_span(s), x[2]));
     }},
    {"cwiggle", 3,
     [](S s, Numbers x) {
       return x[0] +
              x[1] * (1 - std::cos(perform(Operation::divide, 2 * pi * time_in_span(s), x[2])));
     }},
    {"stagger", 2, stagger},
    {"logfreq", 3, logfreq},
    {"stride", 3, stride},
}};

/// Works out a function of numbers, for each particle if one of them differs between particles.
Formula of_arguments(const TimeFunction& function, std::vector<Formula> inputs,
                     const Engine& simulation) {
  const auto value = [&function, &simulation](const std::vector<Formula>& all, Index i) {
    std::array<double, 3> numbers{};
    std::ranges::transform(all, numbers.begin(), [&](const Formula& input) {
      return evaluate(input, simulation.particles_for_tasks(), i);
    });
    return function.value(simulation, numbers);
  };
  const bool per_particle = std::ranges::any_of(inputs, &Formula::per_particle);
  const bool reads_state = std::ranges::any_of(inputs, &Formula::reads_state);
  auto prepare = [value, all = std::move(inputs)]() mutable -> Formula::Reader {
    for (Formula& input : all) input.refresh();
    return [value, all](Index i) { return value(all, i); };
  };
  if (per_particle) return Formula::particle_input(prepare);
  const Formula::Input read = [prepare]() mutable { return prepare()(0); };
  return reads_state ? Formula::input(read) : Formula::clock_input(read);
}

/// In a run there is one number for each step, so that reading it changes nothing.
Formula deviate(const Reference& call, Formula seed, const Names& names, const Engine& simulation) {
  auto prepare = [&names, &simulation, seed, site = call.site, normal = call.name == "normal",
                  each = call.in_atom_variable]() mutable -> Formula::Reader {
    const std::int64_t event =
        simulation.moment() ? simulation.clock().step : -++names.random_draws;
    return [=, &simulation, key = std::llround(seed.value())](Index i) {
      Random random(key, Random::Use::formula, event, each ? id_of(simulation.particles(), i) : 0,
                    site);
      return normal ? random.gaussian() : random.uniform();
    };
  };
  return call.in_atom_variable ? Formula::particle_input(prepare)
                               : Formula::input([prepare]() mutable { return prepare()(0); });
}

Formula of_list(const std::string& name, const std::function<std::vector<double>()>& read) {
  return Formula::input([name, read] {
    const std::vector<double> values = read();
    if (values.empty()) return 0.0;
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    if ((name == "min" || name == "max") && !std::isnan(sum)) {
      return name == "min" ? std::ranges::min(values) : std::ranges::max(values);
    }
    if (name == "trap") return sum - (values.front() + values.back()) / 2;
    return name == "ave" ? sum / static_cast<double>(values.size()) : sum;
  });
}

/// The keyword dialect writes `id_` for both `f_` and `c_`.
Reference list_named(const std::string& text, const Engine& simulation) {
  Reference list = reference_in(text);
  if (list.name.starts_with("id_")) {
    list.name.replace(0, 2, simulation.fixes().has(list.name.substr(3)) ? "f" : "c");
  }
  return list;
}

Formula extreme_of(const std::string& name, const std::vector<Formula>& values) {
  Formula result = values[0];
  for (std::size_t k = 1; k < values.size(); ++k) {
    result = Formula::binary(name == "min" ? Operation::minimum : Operation::maximum,
                             std::move(result), values[k]);
  }
  return result;
}

/// With one argument, these take a list of outputs.
bool picks_among_formulas(const std::string& name, std::size_t arguments) {
  return (name == "min" || name == "max") && arguments > 1;
}

}  // namespace

bool takes_formulas(const std::string& name, std::size_t arguments) {
  return find_named(time_functions, name) != nullptr || name == "random" || name == "normal" ||
         picks_among_formulas(name, arguments);
}

Formula call_function(const Reference& call, const std::vector<std::string>& arguments,
                      const Names& names, const Engine& simulation) {
  const std::string& name = call.name;
  const auto expect = [&](std::size_t count) {
    if (arguments.size() != count) {
      throw Error("{}() takes {} arguments, not {}", name, count, arguments.size());
    }
  };
  const auto numbers = [&](std::size_t count) {
    expect(count);
    std::vector<Formula> formulas(count);
    std::ranges::transform(arguments, formulas.begin(), call.compile);
    return formulas;
  };
  if (const TimeFunction* function = find_named(time_functions, name)) {
    return of_arguments(*function, numbers(function->arguments), simulation);
  }
  if (name == "random" || name == "normal") {
    const std::vector<Formula> x = numbers(3);
    const Formula width =
        name == "normal" ? x[1] : Formula::binary(Operation::subtract, x[1], x[0]);
    return Formula::binary(
        Operation::add, x[0],
        Formula::binary(Operation::multiply, width, deviate(call, x[2], names, simulation)));
  }
  if (picks_among_formulas(name, arguments.size()))
    return extreme_of(name, numbers(arguments.size()));
  if (std::ranges::count(split_words("sum min max ave trap"), name) > 0) {
    expect(1);
    return of_list(name, list_reader(names, list_named(arguments[0], simulation)));
  }
  if (name == "exists") {
    expect(1);
    const std::optional<std::int64_t> id = parse_integer(arguments[0]);
    if (!id) throw Error("exists() takes a particle's ID, not '{}'", printable(arguments[0]));
    return names.exists(*id);
  }
  if (name == "gmask" || name == "rmask" || name == "grmask") {
    expect(name == "grmask" ? 2 : 1);
    Selection selection{name == "rmask" ? all_particles
                                        : simulation.setup().groups.find(arguments[0])};
    if (name == "gmask") return formula_for_membership(selection.group);
    selection.region = names.region(arguments.back());
    return Formula::particle_input([&simulation, selection] {
      return [&simulation, selection](Index i) {
        return selection.holds(simulation.particles(), i) ? 1.0 : 0.0;
      };
    });
  }
  return group_function(name == "count_particles" ? "count" : name, arguments, names, simulation);
}

}  // namespace scree
