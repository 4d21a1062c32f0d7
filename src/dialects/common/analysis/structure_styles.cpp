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
  return {
      {only_group,
       "Tessellates only the particles of the group, as if the others were absent. By default all "
       "particles bound the cells."},
      {"radius <radius:word>",
       "Uses the radical (Laguerre) tessellation, which suits particles of different sizes. Give "
       "`radius` for the particle radii, or a per-particle variable `v_name`."},
      {"surface <group:word>",
       "Adds a third column: the area of the cell's faces that border on particles of this group, "
       "or with `all`, the cell's whole surface area."},
      {"edge_histo <edges:natural>",
       "Adds a histogram of the faces by their number of edges, from 1 up to this number, with a "
       "last entry for faces that have more. It is read with an index wherever a single number is "
       "needed."},
      {"edge_threshold <length:nonnegative>", "Edges shorter than this length are not counted.",
       "0"},
      {"face_threshold <area:nonnegative>", "Faces smaller than this area are not counted.", "0"}};
}

}  // namespace

std::vector<ComputeStyle> structure_styles(Session& session) {
  const auto with = [&session](Compute (*make)(const Engine&, const Arguments&, Groups)) {
    return [&session, make](const Arguments& a, Groups group) {
      return make(session.simulation, a, group);
    };
  };
  const Keyword skin{"skin <gap:nonnegative>",
                     "Also counts the spheres whose surfaces are separated by less than this gap. "
                     "It cannot be combined with the counting of liquid bridges.",
                     "0"};
  const Keyword required_cutoff{
      "cutoff <distance:positive>",
      "The centre-to-centre distance within which two spheres are neighbours. Required."};
  const Keyword search{"cutoff <distance:positive>",
                       "The centre-to-centre distance within which neighbours are sought. By "
                       "default it is 1.5 times the largest diameter."};
  return {
      {"<style:contact/atom|contact/atom/gran|coord/gran>",
       "contact_count",
       "Computes the coordination number of each sphere, which is the number of other particles "
       "that it touches.\n\n"
       "Contacts with walls are not counted, and the value is zero outside the group. Particles to "
       "which a sphere is joined only by a liquid bridge are counted by `calculate contact_count` "
       "with `bridges yes`, and by `compute contact/atom/gran`. The synonyms `compute "
       "contact/atom` and `compute coord/gran` leave them out.",
       "",
       with(contact_count),
       {skin},
       {skin,
        {"bridges <on:switch>",
         "Also counts the particles to which a sphere is joined only by a liquid bridge.", "no"}}},
      {"coord/atom <cutoff:positive> <word:word...>",
       "neighbor_count",
       "Counts, for each sphere of the group, the other spheres whose centres lie within the "
       "distance `cutoff` of its own.\n\n"
       "The neighbours need not be in the group. If types, or ranges of types such as `2*4`, are "
       "listed, each gives one column with the neighbours of those types. `mix yes` counts only "
       "neighbours whose type differs from the sphere's own; in `compute coord/atom`, it must come "
       "before the types.",
       "",
       with(neighbours_within),
       {},
       {required_cutoff,
        {"types <types:list>",
         "The materials to count, by number or as ranges such as `2*4`. Each entry gives one "
         "column. By default one column counts all neighbours."},
        {"mix <on:switch>",
         "Counts only the neighbours whose material differs from the sphere's own.", "no"}}},
      {"cluster/atom <cutoff:positive>",
       "cluster",
       "Finds clusters of connected spheres, and gives each sphere the lowest particle ID in its "
       "cluster.\n\n"
       "Two spheres of the group are connected if their centres are closer than `cutoff`. A "
       "[cluster](theory/measures.md#neighbours-and-local-order) consists of all spheres that are "
       "linked by a chain of such connections.",
       "",
       with(clusters),
       {},
       {{"cutoff <distance:positive>",
         "The centre-to-centre distance within which two spheres are connected. By default, "
         "spheres are connected if they overlap."}}},
      {"centro/atom <neighbors:word>",
       "centrosymmetry",
       "Computes the centrosymmetry parameter of each sphere, which is zero in a perfect "
       "centrosymmetric lattice and grows with local disorder.\n\n"
       "`neighbors` is the number of nearest neighbours to use: `fcc` for 12, `bcc` for 8, or an "
       "even number from 2 to 100. The [parameter](theory/measures.md#neighbours-and-local-order) "
       "is a squared length. It is also zero for a sphere that has too few neighbours within the "
       "cutoff.",
       "",
       with(centrosymmetry_of_each),
       {search},
       {{"neighbors <count:word>",
         "The number of nearest neighbours to use: `fcc` for 12, `bcc` for 8, or an even number "
         "from 2 to 100.",
         "fcc"},
        search}},
      {"cna/atom <cutoff:positive>",
       "crystal_structure",
       "Classifies the crystal structure around each sphere by common neighbour analysis.\n\n"
       "The value is 1 for fcc, 2 for hcp, 3 for bcc, 4 for icosahedral order, and 5 for any other "
       "structure. Spheres are neighbours if their centres lie within the distance `cutoff`. For "
       "close packings, 1.2 diameters is a good choice.",
       "",
       with(crystal_structure_of_each),
       {},
       {required_cutoff}},
      {"voronoi/atom", "voronoi",
       "Computes the volume and the number of faces of each sphere's Voronoi cell.\n\n"
       "The first column is the volume, and the second is the number of faces. A sphere's volume "
       "divided by that of its [Voronoi cell](theory/measures.md#neighbours-and-local-order) is "
       "the local solid fraction. The cells fill the whole box and are not bounded by walls, so "
       "leave spheres at a wall or a free surface out of any statistics.",
       "", [&session](const Arguments& a, Groups group) { return voronoi(session, a, group); },
       voronoi_keywords("only_group"), voronoi_keywords("only_group <on:switch>")},
      {"rdf <bins:natural> <word:word...>",
       "radial_distribution",
       "Computes the radial distribution function g(r) of the group, and the cumulative "
       "coordination number.\n\n"
       "The result is a table with `bins` rows, which cover centre-to-centre distances from zero "
       "to the largest particle diameter. The first column is the distance at the middle of the "
       "bin. Two columns follow for each pair of types: g(r), and the mean number of neighbours up "
       "to the end of the bin. A pair names the type of the central particles and then that of "
       "their neighbours, and either may be a range such as `2*4`. Without pairs, all types count.",
       "",
       with(radial),
       {},
       {{"bins <count:natural>", "The number of distance bins, which are the rows of the table.",
         "100"},
        {"types <types:list>",
         "Pairs of materials, by number or as ranges such as `2*4`: first the central particles, "
         "then their neighbours. By default all materials count."},
        {"cutoff <distance:positive>",
         "The largest distance in the table. By default it is the largest particle diameter."}}}};
}

}  // namespace scree
