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
             {"mesh <mesh:word>", "A mesh. The next three move with it."},
             {"outward_vector <x:vector>", "The direction that counts, and the normal of a shape."},
             {"point_at_outlet <x:vector>", "Or a point on the far side."},
             {"point_inside_mesh <x:vector>", "Or one on the near side."},
             {"inside_out <on:switch>", "Counts the other direction.", "no"},
             {"count_particles_once <on:switch>", "However often they cross.", "yes"},
             {"delete_atoms <on:switch>", "Removes what it counts.", "no"},
             {"rate_window_time <time:positive>",
              "The rates are means over this time. By default 1,000 steps."},
             group_keyword(),
             {"file <file:output>", "Gets a line for each particle."},
             {"file_mode <mode:write|append>", "Starts that file anew, or adds to it.", "write"},
             {"file_properties <properties:list>",
              "What those lines have after the time. By default the ID, mass, diameter, position "
              "and velocity."},
             {"screen <on:switch>", "Writes those lines to the screen and the log.", "no"},
             {"sum_additional_properties <properties:list>",
              "Further results: sums over the particles."},
             {"sum_additional_properties_mode <mode:out|net>",
              "With `net`, less those that cross back.", "out"}} +
         residence_keywords() + shape_keywords("outlet_shape");
}

}  // namespace

void add_calculation_commands(Session& session) {
  constexpr Forces unaffected = Forces::do_not_depend_on_it;
  const Keyword final_update{"final_update <on:switch>",
                             "Has no effect: results are worked out when they are read."};
  add_keyword_fix(
      session,
      {"calculate <kind:average|sum|minimum|maximum>",
       "Over particles, or over the triangles of meshes. Results: one for each quantity, by its "
       "name.",
       {{"quantity <quantity:word>", "An attribute, `v_name` or `id_name`."},
        {"quantities <quantities:list>", "Several."},
        {"also <quantities:list>",
         "Further results of a minimum or a maximum: these of the particle that has it."},
        {"region <region:word>", "Only in this region."},
        group_keyword(),
        {"meshes all", "Over all meshes."},
        {"meshes <meshes:list>", "Or over these."},
        {"mesh_properties <properties:list>", "Any of " + join(mesh_scalar_names(), ", ") + "."},
        {"property_weights <weights:list>", "`area` or `none`."},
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
  add_keyword_fix(session,
                  {"calculate center_of_mass",
                   "Results: `x`, `y`, `z`.",
                   {group_keyword(),
                    {"file <file:output>", "Gets them at intervals."},
                    {"write_every_time <time:positive>", "By default the terminal's interval."},
                    final_update},
                   unaffected,
                   [&session](const Arguments& a, const std::string&, Groups group) {
                     return centre_of_mass(session, a, group);
                   }});
  add_keyword_fix(session, {"calculate massflow",
                            "Counts the centres that cross a face. Results: `mass`, `count`, "
                            "`mass_rate`, `count_rate`.",
                            flow_keywords(), unaffected,
                            [&session](const Arguments& a, const std::string& id, Groups group) {
                              return mass_flow(session, a, id, group);
                            }});
  add_keyword_fix(
      session,
      {"sieve",
       "Makes a face a [screen](guides/tracking.md#screens), and counts what passes as "
       "`calculate massflow` does.",
       sieve_keywords(keyword_sieve_words) +
           std::vector<Keyword>{
               {"clumps_pass <on:switch>", "Each sphere of a clump may pass by itself.", "no"}} +
           flow_keywords(),
       Forces::depend_on_it, [&session](const Arguments& a, const std::string& id, Groups group) {
         return mass_flow(session, a, id, group);
       }});
  add_styles_as_calculations(session);
  for (const std::string kind : {"time", "distance"}) {
    add_keyword_fix(
        session,
        {"calculate residence_" + kind,
         "Results: the particles' mean " + kind + " in the box, and then in each region.",
         {group_keyword(),
          {"regions <regions:list>", "The regions."},
          {"check_every_time <time:positive>",
           "How often the regions are looked at. By default at every step."}},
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
         "Counts these contacts. Results: `contacts`, `stuck`, `sliding`, and the mean "
         "`mobilised`.",
         {{"properties <properties:list>",
           "What `output_settings` writes of each contact, if it names this command: as in "
           "`compute pair/gran/local`, or `ids`."}},
         unaffected,
         [&session, kind](const Arguments&, const std::string&, Groups) {
           return std::make_unique<Gauge>(FrictionCensus::names(), [&session, kind] {
             return friction_census(session.simulation, kind != "wall", kind == "wall").values();
           });
         }});
  }
}

}  // namespace scree::aspherix
