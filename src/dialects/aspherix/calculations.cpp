#include <fmt/ranges.h>

#include "analysis/friction_census.hpp"
#include "analysis/gauge.hpp"
#include "analysis/meters.hpp"
#include "analysis/total_formulas.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/meters.hpp"
#include "dialects/common/output/time_series.hpp"
#include "dialects/common/walls/meshes.hpp"
#include "io/text/periodic_print.hpp"
#include "walls/mesh.hpp"

namespace scree::aspherix {
namespace {

/// `v_name` and `id_name` are known by their bare names.
std::string result_name(const Word& word) {
  return is_reference(word.text) ? word.text.substr(word.text.find('_') + 1) : word.text;
}

std::unique_ptr<Fix> over_particles(Session& session, const Arguments& a, Statistics::Kind kind,
                                    Groups group) {
  Selection selection{group};
  if (a.has("region")) selection.region = session.region(a["region"]);
  std::vector<std::string> names;
  std::vector<Expression> quantities;
  for (const Value& word : a.one_of({"quantity", "quantities"}).values) {
    names.push_back(result_name(word));
    quantities.push_back(particle_column(session, word).value);
  }
  const Engine& simulation = session.simulation;
  const auto formula_of = [quantities](std::size_t k) {
    Expression quantity = quantities[k];
    quantity.compile();
    return *quantity;
  };
  const auto read = [&simulation, kind, selection, formula_of, count = quantities.size()] {
    std::vector<double> values(count);
    for (std::size_t k = 0; k < count; ++k) {
      Formula formula = formula_of(k);
      values[k] = statistics_of(formula, simulation.particles(), selection).value(kind);
    }
    return values;
  };
  return std::make_unique<Gauge>(names, read,
                                 [&simulation, kind, selection, formula_of](std::size_t k) {
                                   Formula formula = formula_of(k);
                                   return publish_statistic(formula, selection, kind, simulation);
                                 });
}

std::unique_ptr<Fix> at_extreme_of(Session& session, const Arguments& a, Groups group) {
  const std::string& kind = a["kind"].text;
  if (kind != "minimum" && kind != "maximum") {
    a["also"].place.fail("this is only for a minimum or a maximum");
  }
  refuse(a, "also", "meshes quantities");
  Selection selection{group};
  if (a.has("region")) selection.region = session.region(a["region"]);
  std::vector<Value> words = a.clause("also").values;
  words.insert(words.begin(), a["quantity"]);
  Compute compute;
  for (const Value& word : words) {
    compute.names.push_back(result_name(word));
    compute.components.push_back(
        at_extreme_particle(session, words[0], word, selection, kind == "maximum"));
  }
  return std::make_unique<Calculation>(std::move(compute));
}

std::unique_ptr<Fix> over_meshes(Session& session, const Arguments& a, Statistics::Kind kind) {
  refuse(a, "meshes", "region particle_group quantity quantities");
  const std::vector<Value>& properties = a.clause("mesh_properties").values;
  const std::vector<Value> weights =
      a.has("property_weights") ? a.clause("property_weights").values : std::vector<Value>();
  for (const Value& word : properties) check_choice(word, mesh_scalar_names());
  for (const Value& word : weights) {
    check_choice(word, {"area", "none"});
    if (weights.size() != 1 && weights.size() != properties.size()) {
      word.place.fail("give one weight, or one for each property");
    }
  }
  const std::vector<std::string> meshes = texts_of(a.clause("meshes").values);
  const std::vector<std::string> names = texts_of(properties);
  return std::make_unique<Gauge>(
      names, [&session, kind, meshes, names, weighted = texts_of(weights)] {
        std::vector<double> values;
        for (std::size_t k = 0; k < names.size(); ++k) {
          const bool by_area = !weighted.empty() && weighted[k % weighted.size()] == "area";
          values.push_back(
              mesh_statistics(session.simulation.fixes(), meshes, names[k], by_area).value(kind));
        }
        return values;
      });
}

/// A gauge that also writes its outputs to a file.
class LoggedGauge final : public Fix, public Observer {
 public:
  LoggedGauge(std::unique_ptr<Fix> gauge, const Clock& clock, Cadence every, OutputFile file)
      : gauge_(std::move(gauge)),
        print_(every, [this, &clock] { return line(clock); }, nullptr, std::move(file)) {}

  [[nodiscard]] std::vector<double> outputs() const override { return gauge_->outputs(); }
  [[nodiscard]] Address publish(std::size_t number) const override {
    return gauge_->publish(number);
  }
  [[nodiscard]] std::vector<std::string> output_names() const override {
    return gauge_->output_names();
  }
  void prepare(const Engine& simulation) override { print_.prepare(simulation); }
  [[nodiscard]] bool due(Step step) const override { return print_.due(step); }
  void observe(const Engine& simulation) override { print_.observe(simulation); }

 private:
  [[nodiscard]] std::string line(const Clock& clock) const {
    std::string text = fmt::format("{:.15g}", clock.time());
    for (const double value : outputs()) text += fmt::format(" {:.15g}", value);
    return text;
  }

  std::unique_ptr<Fix> gauge_;
  PeriodicPrint print_;
};

std::unique_ptr<Fix> centre_of_mass(Session& session, const Arguments& a, Groups group) {
  const Engine& simulation = session.simulation;
  const auto mean = [group](std::size_t axis) {
    return ParticleTotal{
        ParticleTotal::Kind::mean, {group}, component(Attribute::x, static_cast<int>(axis))};
  };
  const auto read = [&simulation, mean] {
    std::vector<double> centre(3);
    for (int k = 0; k < 3; ++k)
      centre[k] = mean(k).value(simulation.particles(), simulation.setup().cell);
    return centre;
  };
  auto gauge = std::make_unique<Gauge>(
      std::vector<std::string>{"x", "y", "z"}, read, [&simulation, mean](std::size_t axis) {
        return mean(axis).publish(simulation.particles_for_tasks(), simulation.setup().cell);
      });
  if (!a.has("file")) return gauge;
  return std::make_unique<LoggedGauge>(std::move(gauge), simulation.clock(),
                                       terminal_cadence(session, a, "write_every_time"),
                                       open_time_series(session, a["file"], "# time x y z"));
}

void report_crossings(Session& session, const Arguments& a, FlowMeterSettings& settings) {
  std::string title = "# time id mass diameter x y z vx vy vz";
  const std::vector<Value> properties = listed_words(a, "file_properties");
  if (!properties.empty()) title = "# time " + join(texts_of(properties));
  for (const Value& word : properties) {
    settings.reported.push_back(particle_column(session, word).value);
  }
  std::shared_ptr<OutputFile> file;
  if (a.has("file")) {
    file = std::make_shared<OutputFile>(a["file_mode"].text == "append"
                                            ? open_with_title(session, a["file"], true, title)
                                            : open_time_series(session, a["file"], title));
  }
  settings.report = [file, chosen = properties.size(),
                     log = a["screen"].yes() ? &session.log : nullptr](
                        double time, std::span<const double> row) {
    const std::string line =
        chosen > 0
            ? fmt::format("{:.10g} {:.15g}", time, fmt::join(row.last(chosen), " "))
            : fmt::format("{:.10g} {:.0f} {:g}", time, row[0], fmt::join(row.subspan(1), " "));
    if (log != nullptr) log->line(line);
    if (file == nullptr) return;
    file->write(line + '\n');
    file->flush();
  };
}

constexpr SieveWords keyword_sieve_words{"opening", "spacing", "stiffness", "damping"};

std::unique_ptr<Fix> mass_flow(Session& session, const Arguments& a, const std::string& id,
                               Groups group) {
  const Clause& side = a.one_of({"outward_vector", "point_at_outlet", "point_inside_mesh"});
  FlowMeterSettings settings{
      .id = id,
      .group = group,
      .outside = {side.vector(), side.key != "outward_vector",
                  a["inside_out"].yes() != (side.key == "point_inside_mesh")},
      .counts_once = a["count_particles_once"].yes() || side.key == "point_at_outlet",
      .removes = a["delete_atoms"].yes(),
      .net = a["sum_additional_properties_mode"].text == "net"};
  if (a.has("rate_window_time")) {
    settings.rate_window = cadence_of(session, a["rate_window_time"].real());
  }
  if (a.one_of({"mesh", "outlet_shape"}).key == "mesh") {
    meter_at_mesh(session, a["mesh"], settings);
  } else {
    settings.face = shape_from(a, "outlet_shape", a.clause("outward_vector").direction());
  }
  if (a.has("sum_additional_properties")) {
    for (const Value& word : a.clause("sum_additional_properties").values) {
      settings.quantities.emplace_back(result_name(word), particle_column(session, word).value);
    }
  }
  take_residence_keywords(session, a, settings);
  if (a.has("file") || a["screen"].yes()) {
    report_crossings(session, a, settings);
  } else if (a.has("file_properties")) {
    a.clause("file_properties").place.fail("this needs a file, or 'screen yes'");
  }
  if (a.name == "sieve") {
    if (a.has("mesh") && session.fix<Mesh>(a["mesh"], "a mesh").is_solid()) {
      a["mesh"].place.fail("nothing can pass a solid mesh; give it 'solid no'");
    }
    settings.sieve = sieve_from(a, keyword_sieve_words);
    settings.sieve->passes_clumps = a["clumps_pass"].yes();
  }
  return make_flow_meter(std::move(settings), session.simulation.edit_labels());
}

std::vector<Keyword> flow_keywords() {
  return std::vector<Keyword>{
             {"mesh <mesh:word>",
              "The ID of the mesh that is the face. Either this or `outlet_shape` is required. "
              "`outward_vector`, `point_at_outlet` and `point_inside_mesh` move with the mesh."},
             {"outward_vector <x:vector>",
              "A vector that points to the outer side of the face; particles are counted as they "
              "cross to that side. It is also the normal of an `outlet_shape`."},
             {"point_at_outlet <x:vector>",
              "A point on the outer side of a mesh, as an alternative to `outward_vector`. With "
              "it, each particle is always counted only once."},
             {"point_inside_mesh <x:vector>",
              "A point on the inner side of a mesh, as an alternative to `outward_vector`."},
             {"inside_out <on:switch>",
              "Swaps the two sides, so that crossings in the opposite direction are counted.",
              "no"},
             {"count_particles_once <on:switch>",
              "With `yes`, a particle is counted only at its first crossing. With `no`, it is "
              "counted at every crossing.",
              "yes"},
             {"delete_atoms <on:switch>",
              "Removes each particle that is counted from the simulation.", "no"},
             {"rate_window_time <time:positive>",
              "The length of time over which `mass_rate` and `count_rate` are averaged. By default "
              "it is 1,000 time steps."},
             group_keyword(),
             {"file <file:output>",
              "Writes a line to this file for each particle that is counted."},
             {"file_mode <mode:write|append>", "Whether `file` is overwritten or appended to.",
              "write"},
             {"file_properties <properties:list>",
              "The particle values that follow the time on each line of `file` or `screen`. By "
              "default they are the ID, mass, diameter, position and velocity."},
             {"screen <on:switch>",
              "Prints a line to the terminal and the log for each particle that is counted.", "no"},
             {"sum_additional_properties <properties:list>",
              "Particle values to sum over the counted particles. Each sum is a further result, "
              "under the name of the value."},
             {"sum_additional_properties_mode <mode:out|net>",
              "With `net`, the values of particles that cross back are subtracted from the sums of "
              "`sum_additional_properties`.",
              "out"}} +
         residence_keywords() + shape_keywords("outlet_shape");
}

}  // namespace

void add_calculation_commands(Session& session) {
  constexpr Forces unaffected = Forces::do_not_depend_on_it;
  const Keyword final_update{
      "final_update <on:switch>",
      "Has no effect. It is accepted for compatibility with Aspherix; the results are computed "
      "whenever they are read, so they are always up to date."};
  add_keyword_fix(
      session,
      {"calculate <kind:average|sum|minimum|maximum>",
       "Computes the average, sum, minimum or maximum of a quantity over the particles, or over "
       "the triangles of meshes.\n\n"
       "For particles, give `quantity` or `quantities`. For meshes, give `meshes` and "
       "`mesh_properties`. The average over particles is not weighted.\n\n"
       "There is one result for each quantity, which is read by its name, as in `id_ID.vz`. The "
       "name of `v_name` or `id_name` is `name`. If nothing is selected, the results are zero.",
       {{"quantity <quantity:word>",
         "The per-particle value to use: an attribute such as `vz` or `mass`, a variable `v_name`, "
         "or the per-particle result `id_name` of a command."},
        {"quantities <quantities:list>",
         "Several per-particle values, as an alternative to `quantity`."},
        {"also <quantities:list>",
         "For a `minimum` or a `maximum` of one `quantity`, further values of the particle that "
         "has the extreme, such as its `id` or `x`. Each is a further result."},
        {"region <region:word>", "Uses only the particles whose centres are in this region."},
        group_keyword(),
        {"meshes all", "Uses the triangles of all meshes instead of the particles."},
        {"meshes <meshes:list>", "Uses the triangles of these meshes instead of the particles."},
        {"mesh_properties <properties:list>",
         "The values of the triangles to use, out of " + join(mesh_scalar_names(), ", ") + "."},
        {"property_weights <weights:list>",
         "Whether each triangle's value is weighted by its `area` or not (`none`, the default). "
         "Give one word for all `mesh_properties`, or one for each."},
        final_update},
       unaffected,
       [&session](const Arguments& a, const std::string&, Groups group) {
         if (a.has("also")) return at_extreme_of(session, a, group);
         using enum Statistics::Kind;
         const std::map<std::string, Statistics::Kind> kinds{
             {"average", average}, {"sum", sum}, {"minimum", minimum}, {"maximum", maximum}};
         const Statistics::Kind kind = kinds.at(a["kind"].text);
         return a.has("meshes") ? over_meshes(session, a, kind)
                                : over_particles(session, a, kind, group);
       }});
  add_keyword_fix(
      session, {"calculate center_of_mass",
                "Computes the centre of mass of a group of particles.\n\n"
                "The results are read as `id_ID.x`, `id_ID.y` and `id_ID.z`.",
                {group_keyword(),
                 {"file <file:output>",
                  "Writes the time and the three coordinates to this file at regular intervals."},
                 {"write_every_time <time:positive>",
                  "The time between two lines of `file`. By default it is the interval of "
                  "[write_to_terminal_timestep](commands/keyword/write_to_terminal_timestep.md)."},
                 final_update},
                unaffected,
                [&session](const Arguments& a, const std::string&, Groups group) {
                  return centre_of_mass(session, a, group);
                }});
  add_keyword_fix(session,
                  {"calculate massflow",
                   "Measures the mass and the number of particles that flow through a face.\n\n"
                   "The face is a `mesh`, or a flat `outlet_shape`. A sphere is counted when its "
                   "centre crosses from the inner to the outer side. One of `outward_vector`, "
                   "`point_at_outlet` and `point_inside_mesh` tells the sides apart. Each sphere "
                   "of a clump counts as its part of the clump's mass; see [flow "
                   "meters](guides/insertion.md#flow-meters-and-residence-times).\n\n"
                   "The results, read as `id_ID.NAME`, are the totals `mass` and `count`, and the "
                   "flow rates `mass_rate` and `count_rate`.",
                   flow_keywords(), unaffected,
                   [&session](const Arguments& a, const std::string& id, Groups group) {
                     return mass_flow(session, a, id, group);
                   }});
  add_keyword_fix(
      session,
      {"sieve",
       "Makes a face act as a screen with round openings, without a mesh of the openings "
       "themselves, and measures what passes through.\n\n"
       "Each time that a sphere of diameter d comes to touch the inner side of the "
       "[screen](guides/tracking.md#screens), it passes with the probability (π/4)((D − d)/s)², "
       "where D is the `opening` and s is the `spacing`. Otherwise a frictionless spring and "
       "damper hold it back. A sphere with d ≥ D never passes.\n\n"
       "The face is a flat `outlet_shape`, or a `mesh` that was defined with `solid no`. One of "
       "`outward_vector`, `point_at_outlet` and `point_inside_mesh` gives the side to which "
       "particles pass.\n\n"
       "The results, read as `id_ID.NAME`, are the `mass` and `count` that have passed, and the "
       "flow rates `mass_rate` and `count_rate`.",
       sieve_keywords(keyword_sieve_words) +
           std::vector<Keyword>{{"clumps_pass <on:switch>",
                                 "With `yes`, each sphere of a clump may pass as if it were a "
                                 "separate particle. With `no`, clumps never pass.",
                                 "no"}} +
           flow_keywords(),
       Forces::depend_on_it, [&session](const Arguments& a, const std::string& id, Groups group) {
         return mass_flow(session, a, id, group);
       }});
  add_styles_as_calculations(session);
  for (const std::string kind : {"time", "distance"}) {
    add_keyword_fix(
        session,
        {"calculate residence_" + kind,
         fmt::format("Measures the {} in the box, and in each of some regions.\n\n"
                     "Each particle's sums grow in every step after this command, or after the "
                     "particle's insertion. The results are the means over the particles, in which "
                     "a clump counts as one: `id_ID.box` for the whole box, and `id_ID.region_1`, "
                     "`id_ID.region_2` and so on for the `regions`.",
                     kind == "time" ? "mean time that particles have spent"
                                    : "mean distance that particles have travelled"),
         {group_keyword(),
          {"regions <regions:list>", "The regions for which separate sums are kept."},
          {"check_every_time <time:positive>",
           "The time between two tests of which particles are in the regions. A particle that is "
           "found inside is credited with all steps since the last test. By default the test is "
           "made in every step."}},
         unaffected,
         [&session, kind](const Arguments& a, const std::string& id, Groups group) {
           ResidenceSettings settings{.id = id, .group = group, .distance = kind == "distance"};
           if (a.has("check_every_time")) {
             settings.every = cadence_of(session, a["check_every_time"].real());
           }
           for (const Value& name :
                a.has("regions") ? a.clause("regions").values : std::vector<Value>()) {
             settings.regions.push_back(session.region(name));
           }
           return make_residence_meter(std::move(settings), session.simulation.edit_labels());
         }});
  }
  for (const std::string kind : {"particle", "wall"}) {
    add_keyword_fix(
        session,
        {"calculate " + kind + "_contact_network",
         fmt::format(
             "Counts the contacts between {}, and how many of them stick or slide.\n\n"
             "The results, read as `id_ID.NAME`, are the numbers `contacts`, `stuck` and "
             "`sliding`, and `mobilised`. That is the mean fraction of the friction limit that the "
             "contacts' tangential springs use, and is 1 for a sliding contact.\n\n"
             "To write the contact network for ParaView, name this command in the "
             "`{}_network_command_ids` of [output_settings](commands/keyword/output_settings.md).",
             kind == "wall" ? "particles and walls" : "particles", kind),
         {{"properties <properties:list>",
           "The values that `output_settings` writes for each contact if it names this command, "
           "such as `ids`, `pos`, `vel`, `force`, `force_normal`, `force_tangential`, `torque`, "
           "`delta` or `contactArea`. The names are those of [compute "
           "pair/gran/local](commands/liggghts/compute_pair_gran_local.md), except that `history` "
           "is not available."}},
         unaffected,
         [&session, kind](const Arguments&, const std::string&, Groups) {
           return std::make_unique<Gauge>(FrictionCensus::names(), [&session, kind] {
             return friction_census(session.simulation, kind != "wall", kind == "wall").values();
           });
         }});
  }
}

}  // namespace scree::aspherix
