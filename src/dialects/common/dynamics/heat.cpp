#include "dialects/common/dynamics/heat.hpp"

#include "analysis/heat_flows.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dynamics/heat.hpp"
#include "dynamics/scalar_transport.hpp"

namespace scree {
namespace {

struct HeatOutput {
  std::string_view name;
  std::ptrdiff_t first;
  std::ptrdiff_t count = 1;
};

constexpr std::array<HeatOutput, 5> heat_output_table{
    {{"directionalHeatFlux", HeatFlows::directed_flow, 3},
     {"nContactsConduction", HeatFlows::pair_count},
     {"contactAreaConduction", HeatFlows::mean_area},
     {"wallHeatFlux", HeatFlows::wall_flow},
     {"wallHeattransferCoeff", HeatFlows::wall_conductance}}};

constexpr const char* conduction_help =
    "Conducts [heat](theory/heat.md#heat) through contacts. Particles get `f_Temp`, `f_heatFlux`, "
    "`f_heatSource` and `f_directionalHeatFlux[1]` to `[3]`. Output: the heat that the group "
    "holds.";
constexpr const char* transport_help =
    "Gives each particle a quantity that grows at the rate of its source. `set` changes both, and "
    "`f_NAME` reads them. Output: the group's sum of the quantity, times the mass and the capacity "
    "if there is one.";

std::vector<Keyword> conduction_keywords(const std::string& initial) {
  return std::vector<Keyword>{
             {initial + " <temperature>", "Of particles that have none yet. Required."},
             {"maximum_particle_temperature <temperature>",
              "No particle of the group gets hotter. Heat beyond that is lost."},
             {"area_correction <on:switch>",
              "Pairs take the overlap that `youngsModulusOriginal` would give.", "no"},
             {"store_contact_data <on:switch>",
              "Has no effect: `f_nContactsConduction`, `f_contactAreaConduction`, `f_wallHeatFlux` "
              "and `f_wallHeattransferCoeff` are worked out whenever they are read."}} +
         heat_area_keywords();
}

std::unique_ptr<Fix> conduct_heat(Session& session, const Arguments& a, Groups group,
                                  const Value& initial) {
  session.require_box(a);
  const HeatSettings settings{
      .group = group,
      .initial_temperature = initial.real(),
      .area = correctable_heat_area_from(a),
      .greatest_temperature = a.optional_real("maximum_particle_temperature").value_or(infinity)};
  if (settings.initial_temperature > settings.greatest_temperature) {
    initial.place.fail("this is above the maximum_particle_temperature");
  }
  return std::make_unique<HeatConduction>(settings, session.simulation.edit_labels());
}

std::vector<Keyword> transport_keywords() {
  return {{"equation_id <name:word>", "Has no effect: nothing else refers to the equation."},
          {"quantity <name:id>", "The quantity's name. Required."},
          {"default_value <value>", "Its value for particles that have none yet. Required."},
          {"flux_quantity <name:id>",
           "The name of its flow through contacts, which is zero in each step. Required."},
          {"source_quantity <name:id>", "The name of its source. Required."},
          {"capacity_quantity <name:word>",
           "A material property for each type. The source is divided by that and by the mass.",
           "none"}};
}

std::unique_ptr<Fix> transport_scalar(Session& session, const Arguments& a, Groups group) {
  session.require_box(a);
  ScalarTransportSettings settings{.group = group,
                                   .quantity = a["quantity"].text,
                                   .flux = a["flux_quantity"].text,
                                   .source = a["source_quantity"].text,
                                   .initial = a["default_value"].real()};
  if (std::set{settings.quantity, settings.flux, settings.source}.size() < 3) {
    a["quantity"].place.fail("the quantity, its flux and its source need three names");
  }
  if (a["capacity_quantity"].text != "none") settings.capacity = a["capacity_quantity"].text;
  return make_scalar_transport(settings, session.simulation.edit_labels());
}

/// Each is accepted at its default.
std::vector<Keyword> refused_heat_keywords() {
  const char* sources = "Give particles their gains and losses as `heatSource`.";
  const std::string others =
      "<model:enable_radiation|add_external_heatflux|add_external_heatflux_from_grid>";
  return {{others + " no", "Heat passes only through contacts."},
          refused(others + " yes", sources),
          refused("<radiation:view_factors_file|emissivity|max_relative_radius|interpolation_"
                  "resolution|apparent_particle_radius>",
                  sources),
          {"number_of_shells 1", "Each particle has one temperature."},
          refused("number_of_shells", "Use 1, which holds for a small Biot number."),
          {"output_detailed_heatflux <on:switch>",
           "Has no effect: `f_heatFlux` is the whole flow, and `f_wallHeatFlux` the walls' part."}};
}

}  // namespace

void add_heat_fixes(Session& session) {
  add_fix(session, {"<style:heat/gran|heat/gran/conduction>", conduction_help,
                    conduction_keywords("initial_temperature"), Forces::do_not_depend_on_it,
                    [&session](const Arguments& a, Groups group) {
                      return conduct_heat(session, a, group, a["initial_temperature"]);
                    }});
  add_fix(session, {"transportequation/scalar", transport_help, transport_keywords(),
                    Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
                      return transport_scalar(session, a, group);
                    }});
}

void add_heat_keyword_commands(Session& session) {
  const std::vector<Keyword> group{aspherix::group_keyword()};
  for (const char* name : {"enable_heat_transfer", "enable_heat_conduction"}) {
    aspherix::add_keyword_fix(
        session,
        {name, conduction_help,
         conduction_keywords("initial_particle_temperature") + group + refused_heat_keywords(),
         Forces::do_not_depend_on_it,
         [&session](const Arguments& a, const std::string&, Groups chosen) {
           return conduct_heat(session, a, chosen, a["initial_particle_temperature"]);
         }});
  }
  aspherix::add_keyword_fix(
      session, {"enable_scalar_transport", transport_help, transport_keywords() + group,
                Forces::do_not_depend_on_it,
                [&session](const Arguments& a, const std::string&, Groups chosen) {
                  return transport_scalar(session, a, chosen);
                }});
}

std::vector<Formula> heat_outputs(const Engine& simulation, const std::string& name) {
  const auto* output = std::ranges::find(heat_output_table, name, &HeatOutput::name);
  if (output == heat_output_table.end() || simulation.fixes().all<HeatConduction>().empty()) {
    return {};
  }
  const std::vector<Formula> all =
      columns_of(simulation, std::tuple_size_v<HeatFlows::Sums>,
                 [&simulation] { return HeatFlows(simulation).of_particles(); });
  return {all.begin() + output->first, all.begin() + output->first + output->count};
}

}  // namespace scree
