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
    "Enables heat conduction through contacts, and gives each particle a temperature.\n\n"
    "The materials need the properties `thermalConductivity` and `thermalCapacity`. A wall "
    "conducts heat only if it has a `temperature`. See [heat conduction](theory/heat.md) for the "
    "model.\n\n"
    "Each particle has its temperature `f_Temp`, the heat flow into it `f_heatFlux`, a heat source "
    "`f_heatSource`, and `f_directionalHeatFlux[1]` to `[3]`, whose sum over a sample is the heat "
    "flux vector times the volume. The command's single output is the thermal energy of the group.";
constexpr const char* transport_help =
    "Gives each particle a named scalar quantity, such as moisture or damage, that changes at the "
    "rate of a per-particle source.\n\n"
    "The quantity does not pass through contacts. Formulas and dumps read the quantity and its "
    "source as `f_NAME`, and `set` or `set_particles` changes them. The command's single output is "
    "the sum of the quantity over the group. With a `capacity_quantity`, each particle's value is "
    "multiplied by its mass and its capacity in that sum.";

std::vector<Keyword> conduction_keywords(const std::string& initial) {
  return std::vector<Keyword>{
             {initial + " <temperature>",
              "The initial temperature of every particle that does not have a temperature yet. "
              "Required."},
             {"maximum_particle_temperature <temperature>",
              "An upper limit on the temperature of the group's particles. Heat that would exceed "
              "it is discarded. By default there is no limit."},
             {"area_correction <on:switch>",
              "Corrects the contact area between particles for a softened Young's modulus, by "
              "using the overlap that the property `youngsModulusOriginal` would give. It needs "
              "`contact_area overlap`.",
              "no"},
             {"store_contact_data <on:switch>",
              "Has no effect: it is accepted for compatibility. The per-particle values "
              "`f_nContactsConduction`, `f_contactAreaConduction`, `f_wallHeatFlux` and "
              "`f_wallHeattransferCoeff` are computed whenever they are read."}} +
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
  return {{"equation_id <name:word>",
           "Has no effect: it is accepted for compatibility with LIGGGHTS. No other command refers "
           "to the equation by name."},
          {"quantity <name:id>", "The name of the per-particle quantity. Required."},
          {"default_value <value>",
           "The initial value of the quantity, for every particle that does not have one yet. "
           "Required."},
          {"flux_quantity <name:id>",
           "The name of the per-particle flux of the quantity through contacts. This flux is reset "
           "to zero at every step. Required."},
          {"source_quantity <name:id>",
           "The name of the per-particle source of the quantity. Required."},
          {"capacity_quantity <name:word>",
           "The name of a per-type material property that acts as a specific capacity: the "
           "quantity changes at the rate source / (mass × capacity). With `none`, it changes at "
           "the rate of the source.",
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
    a["quantity"].place.fail("the quantity, its flux and its source need three different names");
  }
  if (a["capacity_quantity"].text != "none") settings.capacity = a["capacity_quantity"].text;
  return make_scalar_transport(settings, session.simulation.edit_labels());
}

/// Each is accepted at its default.
std::vector<Keyword> refused_heat_keywords() {
  const char* sources =
      "Heat passes only through contacts. Model other gains and losses with the per-particle "
      "property `heatSource`.";
  const std::string others =
      "<model:enable_radiation|add_external_heatflux|add_external_heatflux_from_grid>";
  return {{others + " no",
           "Has no effect: `no` is accepted for compatibility with Aspherix. Heat passes only "
           "through contacts."},
          refused(others + " yes", sources),
          refused("<radiation:view_factors_file|emissivity|max_relative_radius|interpolation_"
                  "resolution|apparent_particle_radius>",
                  sources),
          {"number_of_shells 1",
           "Has no effect: one shell is accepted for compatibility with Aspherix. Each particle "
           "has a uniform temperature."},
          refused("number_of_shells",
                  "Each particle has a uniform temperature, which is accurate for a small Biot "
                  "number. Use `number_of_shells 1`."),
          {"output_detailed_heatflux <on:switch>",
           "Has no effect: it is accepted for compatibility with Aspherix. `f_heatFlux` is always "
           "the total heat flow into a particle, and `f_wallHeatFlux` is the part from walls."}};
}

}  // namespace

void add_heat_fixes(Session& session) {
  add_fix(session, {"<style:heat/gran|heat/gran/conduction>",
                    conduction_help +
                        std::string("\n\n"
                                    "`fix heat/gran` and `fix heat/gran/conduction` are synonyms."),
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
        {name,
         conduction_help +
             std::string("\n\n"
                         "`enable_heat_transfer` and `enable_heat_conduction` are synonyms."),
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
