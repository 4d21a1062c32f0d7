#include "analysis/contact_sums.hpp"
#include "analysis/local_structure.hpp"
#include "analysis/voronoi.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/liggghts/commands.hpp"
#include "particles/attributes.hpp"

namespace scree {
namespace {

constexpr TypeRange any_type{1, std::numeric_limits<std::int64_t>::max()};

Compute counts_by(const Engine& simulation, Groups group, const NeighbourCount& rules) {
  return of_components(
      columns_of(simulation, static_cast<int>(rules.types.size()), [&simulation, group, rules] {
        return neighbour_counts(simulation.particles(), simulation.setup().cell, group, rules);
      }));
}

Compute contact_count(const Engine& simulation, const Arguments& a, Groups group) {
  const Value* style = a.head.find("style");
  const bool bridges = style != nullptr ? style->text == "contact/atom/gran" : a["bridges"].yes();
  if (a["skin"].real() > 0) {
    if (bridges) a["skin"].place.fail("count either the pairs within a skin or the liquid bridges");
    return counts_by(simulation, group,
                     {{a["skin"].real(), true}, {any_type}, false, /*only_other_bodies=*/true});
  }
  const auto count = [&simulation, bridges] {
    return contact_counts(simulation.particles(), simulation.contacts(true, false, true), bridges);
  };
  return for_members({of_particles(simulation, count)}, group);
}

Compute neighbours_within(const Engine& simulation, const Arguments& a, Groups group) {
  std::vector<Value> words = listed_words(a, "types");
  NeighbourCount rules{{a["cutoff"].real()}, {}, a.has("mix") && a["mix"].yes()};
  if (words.size() > 1 && words[0].text == "mix") {
    check_choice(words[1], {"yes", "no"});
    rules.only_other_types = words[1].yes();
    words.erase(words.begin(), words.begin() + 2);
  }
  for (const Value& word : words) rules.types.push_back(range_in(word));
  if (words.empty()) rules.types = {any_type};
  return counts_by(simulation, group, rules);
}

Compute clusters(const Engine& simulation, const Arguments& a, Groups group) {
  const bool has_cutoff = a.head.find("cutoff") != nullptr || a.has("cutoff");
  const Neighbourhoods::Reach reach{has_cutoff ? a["cutoff"].real() : 0, !has_cutoff};
  return {.whole = of_particles(simulation, [&simulation, group, reach] {
            return cluster_ids(simulation.particles(), simulation.setup().cell, group, reach);
          })};
}

Compute centrosymmetry_of_each(const Engine& simulation, const Arguments& a, Groups group) {
  const Value& word = a["neighbors"];
  const std::map<std::string, std::int64_t> lattices{{"fcc", 12}, {"bcc", 8}};
  const std::int64_t count = lattices.contains(word.text) ? lattices.at(word.text) : word.integer();
  if (count < 2 || count > 100 || count % 2 != 0) {
    word.place.fail("this must be fcc, bcc, or an even number from 2 to 100");
  }
  return {.whole = of_particles(
              simulation, [&simulation, group, count, cutoff = a.optional_real("cutoff")] {
                return centrosymmetry(simulation.particles(), simulation.setup().cell, group,
                                      static_cast<std::size_t>(count), cutoff);
              })};
}

Compute crystal_structure_of_each(const Engine& simulation, const Arguments& a, Groups group) {
  return {.whole = of_particles(simulation, [&simulation, group, cutoff = a["cutoff"].real()] {
            return crystal_structures(simulation.particles(), simulation.setup().cell, group,
                                      cutoff);
          })};
}

Compute radial(const Engine& simulation, const Arguments& a, Groups group) {
  std::vector<Value> types = listed_words(a, "types");
  if (types.empty()) types.assign(2, {{"*", a.head.place}});
  if (types.size() % 2 != 0) types.back().place.fail("types come in pairs");
  if (a["bins"].integer() > 100'000) a["bins"].place.fail("there can be at most 100000 bins");
  const auto bins = static_cast<int>(a["bins"].integer());
  Compute compute;
  for (std::size_t k = 0; k < types.size(); k += 2) {
    const auto table =
        remembered(simulation, [&simulation, group, bins, cutoff = a.optional_real("cutoff"),
                                centres = range_in(types[k]), others = range_in(types[k + 1])] {
          return radial_distribution(simulation.particles(), simulation.setup().cell, group, bins,
                                     centres, others, cutoff);
        });
    for (const auto member :
         {&RadialBin::distance, &RadialBin::density, &RadialBin::coordination}) {
      if (k > 0 && member == &RadialBin::distance) continue;
      std::vector<Formula>& column = compute.array.emplace_back();
      for (int bin = 0; bin < bins; ++bin) {
        column.push_back(Formula::input([table, bin, member] { return (*table())[bin].*member; }));
      }
    }
  }
  return compute;
}

Compute voronoi(Session& session, const Arguments& a, Groups group) {
  const Clause* only = a.find("only_group");
  const bool is_alone = only != nullptr && (only->values.empty() || only->values[0].yes());
  const std::int64_t most_edges = a.has("edge_histo") ? a["edge_histo"].integer() : 0;
  if (most_edges > 1000) a["edge_histo"].place.fail("there can be at most 1000 entries");
  VoronoiSettings settings{group,
                           is_alone ? group : all_particles,
                           {},
                           a["face_threshold"].real(),
                           a["edge_threshold"].real(),
                           static_cast<std::size_t>(most_edges)};
  if (a.has("surface") && a["surface"].text != "all") {
    settings.surface = session.group(a["surface"]);
  }
  const Engine& simulation = session.simulation;
  const Formula radius =
      a.has("radius") ? late(particle_column(session, a["radius"]).value) : Formula();
  const auto cells = remembered(simulation, [&simulation, settings, radius] {
    Formula each = radius;
    each.refresh();
    Cell cell = simulation.setup().cell;
    cell.bounds = simulation.bounds();
    const Particles& particles = simulation.particles();
    return voronoi_cells(particles, cell, settings,
                         [&](Index i) { return evaluate(each, particles, i); });
  });
  Compute compute = of_components(
      columns_of(simulation, a.has("surface") ? 3 : 2, [cells] { return cells()->measures; }));
  if (most_edges > 0) {
    compute.rows = {1, [cells] {
                      const std::shared_ptr all = cells();
                      return std::shared_ptr<const std::vector<double>>(all, &all->edge_histogram);
                    }};
  }
  return compute;
}

std::vector<Keyword> voronoi_keywords(const char* only_group) {
  return {{only_group, "Particles outside the group take no space."},
          {"radius <radius:word>",
           "`radius` or a `v_name`. It gives the radical tessellation, which suits mixed sizes."},
          {"surface <group:word>",
           "Adds a third column: the area of the facets towards this group, or of `all`."},
          {"edge_histo <edges:natural>",
           "Counts the facets with 1, 2, 3 ... edges, up to this number, and those with more."},
          {"edge_threshold <length:nonnegative>", "Shorter edges are not counted.", "0"},
          {"face_threshold <area:nonnegative>", "Smaller facets are not counted.", "0"}};
}

}  // namespace

std::vector<ComputeStyle> structure_styles(Session& session) {
  const auto with = [&session](Compute (*make)(const Engine&, const Arguments&, Groups)) {
    return [&session, make](const Arguments& a, Groups group) {
      return make(session.simulation, a, group);
    };
  };
  const Keyword skin{"skin <gap:nonnegative>",
                     "Also counts the spheres whose surfaces are less than this far away.", "0"};
  const Keyword required_cutoff{"cutoff <distance:positive>",
                                "Neighbours have their centres within this distance. Required."};
  const Keyword search{"cutoff <distance:positive>",
                       "How far it looks. By default 1.5 of the largest diameters."};
  return {
      {"<style:contact/atom|contact/atom/gran|coord/gran>",
       "contact_count",
       "How many other particles each sphere touches. `contact/atom/gran` counts liquid bridges "
       "too.",
       "",
       with(contact_count),
       {skin},
       {skin, {"bridges <on:switch>", "Counts liquid bridges too.", "no"}}},
      {"coord/atom <cutoff:positive> <word:word...>",
       "neighbor_count",
       "How many spheres have their centres within the cutoff of each sphere's. Each type or range "
       "of types, such as `2*4`, gives a column. `mix yes` counts only types other than its own.",
       "",
       with(neighbours_within),
       {},
       {required_cutoff,
        {"types <types:list>", "Numbers of materials, or ranges of them."},
        {"mix <on:switch>", "Only materials other than its own.", "no"}}},
      {"cluster/atom <cutoff:positive>",
       "cluster",
       "For each sphere, the lowest ID in its [cluster](theory/measures.md#neighbours-and-local-order).",
       "",
       with(clusters),
       {},
       {{"cutoff <distance:positive>",
         "Joins spheres whose centres are within this distance. By default those that overlap."}}},
      {"centro/atom <neighbors:word>",
       "centrosymmetry",
       "Each sphere's [centrosymmetry parameter](theory/measures.md#neighbours-and-local-order), from "
       "its "
       "nearest neighbours: 12 for `fcc`, 8 for `bcc`, or any even number.",
       "",
       with(centrosymmetry_of_each),
       {search},
       {{"neighbors <count:word>", "How many.", "fcc"}, search}},
      {"cna/atom <cutoff:positive>",
       "crystal_structure",
       "The order around each sphere, by common neighbour analysis: 1 for fcc, 2 for hcp, 3 for "
       "bcc, 4 for icosahedral, and 5 for any other.",
       "",
       with(crystal_structure_of_each),
       {},
       {required_cutoff}},
      {"voronoi/atom", "voronoi",
       "The volume of each sphere's [Voronoi cell](theory/measures.md#neighbours-and-local-order), and "
       "its number of facets.",
       "", [&session](const Arguments& a, Groups group) { return voronoi(session, a, group); },
       voronoi_keywords("only_group"), voronoi_keywords("only_group <on:switch>")},
      {"rdf <bins:natural> <word:word...>",
       "radial_distribution",
       "A table up to the largest diameter: the distance, and for each pair of types or ranges of "
       "types the radial distribution and the coordination number.",
       "",
       with(radial),
       {},
       {{"bins <count:natural>", "The number of rows.", "100"},
        {"types <types:list>", "Numbers of materials, or ranges of them, in pairs."},
        {"cutoff <distance:positive>", "In place of the largest diameter."}}}};
}

}  // namespace scree
