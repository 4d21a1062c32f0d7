#include "analysis/group_measures.hpp"
#include "analysis/molecules.hpp"
#include "base/finally.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "particles/attributes.hpp"

namespace scree {
namespace {

Compute gyration(Session& session, const Arguments& /*a*/, Groups group) {
  const Engine& simulation = session.simulation;
  Compute compute = of_numbers(simulation, 7, [&simulation, group] {
    const PointMasses masses(simulation.particles(), simulation.setup().cell, {group});
    const auto [xx, yy, zz, xy, xz, yz] = masses.gyration_tensor();
    return std::vector{xx, yy, zz, xy, xz, yz, masses.radius_of_gyration()};
  });
  compute.whole = compute.components.back();
  compute.components.pop_back();
  return compute;
}

Compute group_force(Session& session, const Arguments& a, Groups group) {
  const Engine& simulation = session.simulation;
  const Groups others = a.has("pair") && !a["pair"].yes() ? 0 : session.group(a["other_group"]);
  Compute compute = of_numbers(simulation, 3, [&simulation, group, others] {
    const auto [x, y, z] = force_between(simulation, group, others);
    return std::vector{x, y, z};
  });
  compute.whole = Formula();
  compute.extensive = true;
  return compute;
}

Compute temperature(Session& session, const Arguments& /*a*/, Groups group) {
  return kinetic_temperature(session.simulation, group, session.simulation.setup().cell.dimension);
}

Compute granular_temperature(Session& session, const Arguments& a, Groups group) {
  const Engine& simulation = session.simulation;
  Selection selection{group};
  if (a.has("region")) selection.region = session.region(a["region"]);
  Compute compute = of_numbers(simulation, 7, [&simulation, selection] {
    const VelocityMoments moments = fluctuation_moments(simulation, selection);
    std::vector<double> values(moments.products.begin(), moments.products.end());
    values.push_back(moments.trace() / simulation.setup().cell.dimension);
    for (double& value : values) value = moments.mass > 0 ? value / moments.mass : 0;
    return values;
  });
  compute.whole = compute.components.back();
  return compute;
}

Compute slice(Session& session, const Arguments& a, Groups /*group*/) {
  const std::int64_t first = a["start"].integer();
  const std::int64_t stride = a["stride"].integer();
  const std::int64_t count = (a["stop"].integer() - first) / stride;
  if (count < 1) a["stop"].place.fail("this must lie at least one stride beyond the start");
  if (count > 1'000'000) a["stop"].place.fail("a slice can have at most 1000000 elements");
  std::vector<Reference> inputs;
  for (const Value& word : listed_words(a, "quantities")) {
    at(word.place, [&] {
      Reference name = reference_in(word.text);
      if (name.name.starts_with("id_")) name.name.replace(0, 2, "f");
      const std::string id = name.name.substr(std::min<std::size_t>(2, name.name.size()));
      session.definitions.note_use(name.name.starts_with("c_") ? ObjectId::compute(id) : id);
      const std::int64_t size = std::ssize(session.names.elements(name));
      if (!session.names.source(name.name).rows && first + (count - 1) * stride > size) {
        throw Error("this has only {} elements", size);
      }
      inputs.push_back(name);
    });
  }
  if (inputs.empty()) {
    throw Error(
        "this needs something to slice: name at least one output of a compute, fix or calculation");
  }
  const auto is_reading = std::make_shared<bool>(false);
  const auto work_out = [=, &names = session.names] {
    if (std::exchange(*is_reading, true))
      throw Error("a slice needs its own result as an input, which is circular");
    const Finally done([&] { *is_reading = false; });
    std::vector<double> rows(count * inputs.size());
    for (std::size_t column = 0; column < inputs.size(); ++column) {
      const std::vector<double> all = list_reader(names, inputs[column])();
      for (std::int64_t row = 0; row < count && first + row * stride <= std::ssize(all); ++row) {
        rows[row * inputs.size() + column] = all[first - 1 + row * stride];
      }
    }
    return rows;
  };
  return of_rows(session.simulation, inputs.size(), work_out,
                 [count] { return static_cast<std::size_t>(count); });
}

Compute molecule_table(Session& session, Groups group, std::size_t columns,
                       const std::function<std::vector<double>(const Molecule&)>& row_of,
                       const std::vector<Formula>& summed = {}) {
  const Engine& simulation = session.simulation;
  const auto work_out = [=, &simulation] {
    std::vector<double> rows;
    for (const Molecule& molecule :
         molecules_of(simulation.particles(), simulation.setup().cell, group, summed)) {
      std::ranges::copy(row_of(molecule), std::back_inserter(rows));
    }
    return rows;
  };
  return of_rows(simulation, columns, work_out, [group, &simulation] {
    return molecules_of(simulation.particles(), simulation.setup().cell, group, {}).size();
  });
}

Compute molecule_centres(Session& session, const Arguments& /*a*/, Groups group) {
  return molecule_table(session, group, 3, [](const Molecule& molecule) {
    const auto [x, y, z] = molecule.masses.centre;
    return std::vector{x, y, z};
  });
}

Compute molecule_gyration(Session& session, const Arguments& a, Groups group) {
  const bool is_tensor = a.has("tensor");
  return molecule_table(session, group, is_tensor ? 6 : 1, [is_tensor](const Molecule& molecule) {
    const PointMasses::Moments tensor = molecule.masses.gyration_tensor();
    return is_tensor ? std::vector(tensor.begin(), tensor.end())
                     : std::vector{molecule.masses.radius_of_gyration()};
  });
}

Compute molecule_inertia(Session& session, const Arguments& /*a*/, Groups group) {
  return molecule_table(session, group, 6, [](const Molecule& molecule) {
    const auto [xx, yy, zz, xy, xz, yz] = molecule.masses.inertia();
    return std::vector{xx, yy, zz, xy, yz, xz};
  });
}

Compute molecule_displacements(Session& session, const Arguments& a, Groups group) {
  std::vector<Formula> weighted = displacements_since(session, a);
  weighted.pop_back();
  for (Formula& move : weighted) {
    move = Formula::binary(Operation::multiply, move, formula_for(Attribute::mass));
  }
  const auto row_of = [](const Molecule& molecule) {
    const Vec3 d =
        Vec3{molecule.sums[0], molecule.sums[1], molecule.sums[2]} / molecule.masses.mass;
    return std::vector{d.x * d.x, d.y * d.y, d.z * d.z, norm_squared(d)};
  };
  return molecule_table(session, group, 4, row_of, weighted);
}

Compute molecule_properties(Session& session, const Arguments& a, Groups group) {
  const std::vector<Value> words = listed_words(a, "properties");
  if (words.empty()) throw Error("this needs mol or count");
  for (const Value& word : words) check_choice(word, {"mol", "count"});
  return molecule_table(session, group, words.size(), [words](const Molecule& molecule) {
    std::vector<double> row;
    row.reserve(words.size());
    for (const Value& word : words) {
      row.push_back(word.text == "mol" ? molecule.id : molecule.spheres);
    }
    return row;
  });
}

Compute molecule_sums(Session& session, const Arguments& a, Groups group) {
  std::vector<Formula> summed;
  for (const Value& word : listed_words(a, "quantities")) {
    summed.push_back(late(particle_column(session, word).value));
  }
  if (summed.empty()) {
    throw Error(
        "this needs something to add up: name at least one per-particle quantity, such as mass");
  }
  return molecule_table(
      session, group, summed.size(), [](const Molecule& molecule) { return molecule.sums; },
      summed);
}

}  // namespace

Compute kinetic_temperature(const Engine& simulation, Groups group, double constraints) {
  Compute compute = of_numbers(simulation, 7, [&simulation, group, constraints] {
    // Boltzmann's constant, with the digits that LIGGGHTS has.
    const std::map<std::string, double> constants{{"lj", 1},
                                                  {"si", 1.3806504e-23},
                                                  {"cgs", 1.3806504e-16},
                                                  {"micro", 1.3806504e-8},
                                                  {"nano", 0.013806504}};
    const auto constant = constants.find(simulation.setup().units);
    if (constant == constants.end()) throw Error("these units have no temperature");
    const VelocityMoments moments = velocity_moments(simulation.particles(), group);
    const double freedoms = simulation.setup().cell.dimension * moments.spheres - constraints;
    std::vector<double> values(moments.products.begin(), moments.products.end());
    values.push_back(freedoms > 0 ? moments.trace() / (freedoms * constant->second) : 0);
    return values;
  });
  compute.whole = compute.components.back();
  compute.components.pop_back();
  return compute;
}

Compute mean_mixing_index(Session& session, const Arguments& a, Groups group) {
  Selection selection{group};
  if (a.has("region")) selection.region = session.region(a["region"]);
  return of_rows(session.simulation, 3, [&simulation = session.simulation, selection] {
    return mean_mixing_indices(simulation, selection);
  });
}

std::vector<ComputeStyle> group_styles(Session& session) {
  const auto with = [&session](Compute (*make)(Session&, const Arguments&, Groups)) {
    return [&session, make](const Arguments& a, Groups group) { return make(session, a, group); };
  };
  const Keyword region{"region <region:word>", "Includes only the particles in this region."};
  const Keyword tensor{"tensor",
                       "Gives the six components of the gyration tensor (xx, yy, zz, xy, xz, yz) "
                       "instead of the radius of gyration."};
  const std::string each =
      "\n\n"
      "The result is a table with [one row per clump or "
      "molecule](theory/measures.md#clumps-and-molecules), in the order of the molecule IDs. Only "
      "the spheres of the group count. `c_ID[row][column]` reads one entry, or "
      "`id_ID[row][column]` in the keyword dialect.";
  return {
      {"gyration", "gyration",
       "Computes the radius of gyration and the gyration tensor of the group.\n\n"
       "Each sphere counts as a point mass at its unwrapped position; see [measures of whole "
       "groups](theory/measures.md#whole-groups). Without an index, the result is the radius of "
       "gyration. With an index, it is a component of the tensor, which is a squared length.",
       "xx yy zz xy xz yz", with(gyration)},
      {"group/group <other_group:word>",
       "group_force",
       "Computes the total contact force that the particles of another group, `other_group`, exert "
       "on this group.\n\n"
       "Read the components of the force with an index. The value without an index, which in "
       "LIGGGHTS is the interaction energy, is always zero, because granular contacts report no "
       "potential energy.",
       "x y z",
       with(group_force),
       {{"pair <on:yes|no>",
         "Whether contact forces are included. They are the only contribution, so `no` makes the "
         "result zero.",
         "yes"},
        {"kspace no",
         "Has no effect: it is accepted for compatibility with LIGGGHTS. Scree has no long-range "
         "forces."},
        {"boundary <on:yes|no>",
         "Has no effect: it is accepted for compatibility with LIGGGHTS. Scree has no long-range "
         "forces."}},
       {{"other_group <group:word>", "The group that exerts the force. Required."}}},
      {"temp", "kinetic_temperature",
       "Computes the thermodynamic temperature that the group would have if its particles were "
       "molecules.\n\n"
       "Without an index, the result is Σ m v² / (f k), where f is the number of degrees of "
       "freedom and k is the Boltzmann constant. With an index, it is a component of the tensor Σ "
       "m vᵢ vⱼ. For grains, this temperature is enormous and has no physical meaning, so prefer "
       "the [granular temperature](theory/measures.md#whole-groups).",
       "xx yy zz xy xz yz", with(temperature)},
      {"temp/granular",
       "granular_temperature",
       "Computes the granular temperature of the group, which is the variance of its velocity "
       "fluctuations and has the dimension of a squared speed.\n\n"
       "The tensor is Σ m v′ᵢ v′ⱼ / Σ m, where v′ is a particle's velocity minus the flow of a "
       "sheared box and the mean velocity of the sample. The [granular "
       "temperature](theory/measures.md#whole-groups) is the mean of the diagonal components. It "
       "is also the value without an index.",
       "xx yy zz xy xz yz temperature",
       with(granular_temperature),
       {region},
       {region}},
      {"mixing/mean",
       "",
       "Computes the generalised mean mixing index, which shows along which axis the particle "
       "types have segregated.\n\n"
       "The result is a table with one row per type and one column per axis, read as "
       "`c_ID[type][axis]`. An entry is the coordinate of that type's centre of volume divided by "
       "that of all particles, both measured from the low corner of the box or region. The "
       "[index](theory/measures.md#mixing-index) is 1 in a uniform mixture, and above 1 for a type "
       "that lies higher than the rest.",
       "",
       with(mean_mixing_index),
       {region}},
      {"slice <start:natural> <stop:natural> <stride:natural> <word:word+>",
       "slice",
       "Extracts a range of elements from the vector outputs of other commands, or from columns of "
       "their tables.\n\n"
       "It takes (`stop` − `start`)/`stride` elements, rounded down, beginning at element `start` "
       "and advancing by `stride`. The inputs are written as `c_ID`, `f_ID` or `id_ID` for a "
       "vector, or with an index, such as `c_ID[2]`, for one column of a table. The result has one "
       "column per input.",
       "",
       with(slice),
       {},
       {{"quantities <quantities:list>",
         "The inputs: `id_name` for a vector of results, or `id_name[2]` for one column of a "
         "table. Required."},
        {"start <element:natural>", "The number of the first element to take, counted from 1.",
         "1"},
        {"stop <element:natural>",
         "The number of the element at which the range ends. This element is not taken. Required."},
        {"stride <elements:natural>", "The increment from one element to the next.", "1"}}},
      {"com/molecule", "clump_center_of_mass",
       "Computes the centre of mass of each clump or molecule. The three columns are x, y and z." +
           each,
       "", with(molecule_centres)},
      {"gyration/molecule",
       "clump_gyration",
       "Computes the radius of gyration of each clump or molecule, with its spheres as point "
       "masses." +
           each,
       "",
       with(molecule_gyration),
       {tensor},
       {tensor}},
      {"inertia/molecule", "clump_inertia",
       "Computes the inertia tensor of each clump or molecule, with its spheres as point masses. "
       "The six columns are xx, yy, zz, xy, yz and xz." +
           each,
       "", with(molecule_inertia)},
      {"msd/molecule", "clump_squared_displacement",
       "Computes the squared displacement of the centre of mass of each clump or molecule since "
       "this command was given. The four columns are the squared displacements along x, y and z, "
       "and their sum." +
           each,
       "", with(molecule_displacements)},
      {"property/molecule <word:word+>",
       "clump_properties",
       "Reports the ID or the number of spheres of each clump or molecule. Name `mol` for the "
       "molecule ID, `count` for the number of spheres, or both; each gives one column." +
           each,
       "",
       with(molecule_properties),
       {},
       {{"properties <properties:list>", "The columns: `mol`, `count` or both. Required."}}},
      {"atom/molecule <word:word+>",
       "clump_sum",
       "Sums per-particle quantities over the spheres of each clump or molecule. A quantity is any "
       "[particle attribute](commands/liggghts/dump_custom.md), such as `mass` or `v_name`, and "
       "gives one column." +
           each,
       "",
       with(molecule_sums),
       {},
       {{"quantities <quantities:list>",
         "The per-particle quantities to sum: attributes such as `mass`, `v_name` or `id_name`. "
         "Required."}}}};
}

}  // namespace scree
