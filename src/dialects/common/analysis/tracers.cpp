#include "dialects/common/analysis/tracers.hpp"

#include "analysis/meters.hpp"
#include "analysis/stored_values.hpp"
#include "analysis/total_formulas.hpp"
#include "analysis/tracers.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/liggghts/commands.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

StoredValues::Quantity stored_quantity(Session& session, const Word& word, Groups group,
                                       bool from_centre) {
  Expression value = particle_column(session, word).value;
  if (!from_centre || (word.text != "xu" && word.text != "yu" && word.text != "zu")) {
    return {value, is_reference(word.text)};
  }
  const ParticleTotal centre{
      ParticleTotal::Kind::mean, {group}, component(Attribute::x, word.text[0] - 'x')};
  return {Expression([&simulation = session.simulation, value, centre]() mutable {
            value.compile();
            return Formula::binary(Operation::subtract, *value, formula_for(centre, simulation));
          }),
          false};
}

std::unique_ptr<Fix> stored_state(Session& session, const Arguments& a, Groups group,
                                  const Cadence& every) {
  StoredValues::Settings settings{id_in(a), group, every};
  for (const Clause& clause : a.given) {
    if (clause.key != "value" && clause.key != "quantities") continue;
    for (const Value& word : clause.values) {
      settings.quantities.push_back(stored_quantity(session, word, group, a["com"].yes()));
    }
  }
  if (settings.quantities.empty()) throw Error("this needs at least one value to store");
  return std::make_unique<StoredValues>(std::move(settings), session.simulation.edit_labels());
}

auto storing_at_definition(Session& session) {
  return [&session](const std::string& id) {
    // A checkpoint has the values.
    if (session.replaying) return;
    session.simulation.fixes()
        .get<StoredValues>(id, "a store")
        .store_at_definition(session.simulation);
  };
}

std::unique_ptr<Fix> region_marker(Session& session, RegionMarkerSettings settings) {
  return make_region_marker(std::move(settings), session.simulation.edit_labels(),
                            session.simulation.clock());
}

std::unique_ptr<Fix> stream_marker(Session& session, const Arguments& a, Groups group,
                                   const MarkingSchedule& schedule, const Value& stream,
                                   const Value& count) {
  std::ignore = session.fix<Constraint>(stream, "a stream");
  const auto find = [&fixes = session.simulation.fixes(), id = stream.text] {
    return fixes.has(id) ? dynamic_cast<const ParticleModifier*>(fixes.find(id).fix.get())
                         : nullptr;
  };
  return make_stream_marker({id_in(a), group, schedule, stream.text, find, count.integer()},
                            session.simulation.edit_labels(), session.simulation.clock());
}

Compute tracer_count(Session& session, const Arguments& a, Groups group) {
  const bool is_compute = a.words[0].text == "compute";
  TracerCount count{
      {group, session.region(a[is_compute ? "region_count" : "region"])},
      session.fix<Marker>(a[is_compute ? "tracer" : "marker_id"], "a tracer").marks()};
  if (a["reset_marker"].yes()) {
    count.unmarked_at = session.simulation.edit_labels().extra_field("counted_by_" + id_in(a), -1);
  }
  if (a.has("periodic")) {
    const Clause& clause = a.clause("periodic");
    const int axis = clause["axis"].axis();
    if (!session.simulation.setup().cell.periodic(axis)) {
      clause["axis"].place.fail("this axis is not periodic");
    }
    if (clause["image"].text != "all") count.image.emplace(axis, clause["image"].integer());
  }
  return of_numbers(session.simulation, 4, [&simulation = session.simulation, count] {
    const std::array<double, 4> values =
        count.take(simulation.particles(), simulation.setup().cell, simulation.clock().step);
    return std::vector(values.begin(), values.end());
  });
}

ComputeStyle tracer_count_style(Session& session) {
  const char* reset =
      "Removes the mark from each tracer once a count that includes it has been read, so that each "
      "line of output counts only newly arrived tracers.";
  const Keyword image{"periodic <axis:x|y|z> <image:word>",
                      "Counts only the particles in one periodic image: those that have travelled "
                      "`image` periods along the axis. `all` counts every image."};
  return {
      "nparticles/tracer/region",
      "marked_particles",
      "Counts the particles in a region and the marked tracers among them, by number and by mass. "
      "A clump counts as one particle, at its centre of mass; see "
      "[tracers](guides/tracking.md#tracers).",
      "count marked_count mass marked_mass",
      [&session](const Arguments& a, Groups group) { return tracer_count(session, a, group); },
      {{"region_count <region:word>", "The region in which particles are counted. Required."},
       {"tracer <ID:word>",
        "The ID of the `fix property/atom/tracer` or `fix property/atom/tracer/stream` that marks "
        "the tracers. Required."},
       {"reset_marker <on:yes|no>", reset, "yes"},
       image},
      {{"region <region:word>", "The region in which particles are counted. Required."},
       {"marker_id <ID:word>",
        "The ID of the `mark_particles` or `mark_inserted_particles` command that marks the "
        "tracers. Required."},
       {"reset_marker <on:switch>", reset, "no"},
       image,
       {"count_through_periodic_boundary once",
        "Has no effect: it is accepted for compatibility with Aspherix. A tracer is never marked "
        "again when it crosses a periodic boundary."},
       refused(
           "count_through_periodic_boundary always",
           "Define a separate count for each pass through the box, with `periodic AXIS IMAGE`."),
       refused(
           "dimension",
           "Define a separate count for each pass through the box, with `periodic AXIS IMAGE`."),
       {"final_update <on:switch>",
        "Has no effect: it is accepted for compatibility with Aspherix. Results are computed "
        "whenever they are read."}}};
}

std::unique_ptr<Fix> residence_of_each(Session& session, const Arguments& a, Groups group) {
  ResidenceSettings settings{.id = a["ID"].text,
                             .group = group,
                             .every = a["check_region_every"].integer(),
                             .shows_fields = true};
  for (const Clause& clause : a.given) {
    if (clause.key == "add_region") settings.regions.push_back(session.region(clause["region"]));
  }
  return make_residence_meter(std::move(settings), session.simulation.edit_labels());
}

/// Zero for `once`.
double marking_period(const Value& word) {
  if (word.text == "once") return 0;
  if (word.real() <= 0) word.place.fail("this must be positive, or 'once'");
  return word.real();
}

constexpr const char* state_help =
    "Stores per-particle values, such as the present positions, so that they can be compared with "
    "later ones.\n\n"
    "Particle attributes are [stored](guides/tracking.md#stored-values) at once. The values of "
    "computes, fixes and variables are stored when the next run starts. A particle that is "
    "inserted later has zeros until the values are next stored. A restart file keeps the values.";
constexpr const char* force_help =
    "Stores the force on each particle as it is at this command's place in the script, before "
    "later commands add to it or change it.\n\n"
    "The [stored force](guides/tracking.md#stored-values) includes all contacts between particles, "
    "and the walls and body forces that are defined before this command. It is updated at every "
    "step. The three per-particle columns are its x, y and z components.";
constexpr const char* region_marker_help =
    "Marks the particles in a region as tracers, so that they can be followed and counted later. A "
    "[mark](guides/tracking.md#tracers) has no effect on the motion. A clump is marked as a whole, "
    "by its centre of mass.";
constexpr const char* stream_marker_help =
    "Marks a given number of particles as tracers as they pass the insertion face of a stream. A "
    "[mark](guides/tracking.md#tracers) has no effect on the motion. A clump is marked as a whole.";
constexpr const char* marker_outputs =
    "\n\n"
    "In dumps, `compute reduce` and `atom` variables, `f_ID` is each particle's mark, which is 1 "
    "for a tracer and 0 otherwise. Elsewhere it is the number of tracers. `compute "
    "nparticles/tracer/region` counts them in a region.";
constexpr const char* marker_results =
    "\n\n"
    "`id_ID` is each particle's mark, which is 1 for a tracer and 0 otherwise. `id_ID.marked` is "
    "the number of tracers. `calculate marked_particles` counts them in a region.";

Keyword centre_keyword() {
  return {"com <on:switch>",
          "Stores the unwrapped coordinates `xu`, `yu` and `zu` relative to the group's centre of "
          "mass.",
          "no"};
}

}  // namespace

void add_tracer_fixes(Session& session) {
  constexpr Forces unaffected = Forces::do_not_depend_on_it;
  add_fix(session,
          {"store/state <every:count>",
           state_help +
               std::string("\n\n"
                           "If `every` is 0, the values are stored only once. Otherwise they are "
                           "stored again at each step that is a multiple of `every`. They are read "
                           "as `f_ID[1]`, `f_ID[2]` and so on, or as `f_ID` if there is only one."),
           {{"<value:word>",
             "A value to store: any attribute that `dump custom` accepts, such as `x`, `c_ID` or "
             "`v_name`. At least one is required."},
            centre_keyword()},
           unaffected,
           [&session](const Arguments& a, Groups group) {
             return stored_state(session, a, group, a["every"].integer());
           },
           storing_at_definition(session)});
  add_fix(session, {"store/force",
                    force_help,
                    {},
                    Forces::depend_on_it,
                    [&session](const Arguments& a, Groups group) {
                      return make_stored_force(id_in(a), group, session.simulation.edit_labels());
                    }});
  add_fix(session,
          {"property/atom/tracer",
           fmt::format("{}{}", region_marker_help, marker_outputs),
           {{"region_mark <region:word>", "The region in which particles are marked. Required."},
            {"mark_step <step:count>",
             "The step from which particles are marked. Marking takes place at the first check at "
             "or after this step. Required."},
            {"marker_style <style:dirac|heaviside>",
             "`dirac` marks the particles in the region only once, as a pulse. `heaviside` also "
             "marks them at every later check.",
             "dirac"},
            {"check_mark_every <steps:natural>",
             "The number of steps between checks for particles to mark.", "10"}},
           unaffected,
           [&session](const Arguments& a, Groups group) {
             return region_marker(session, {id_in(a),
                                            {group, session.region(a["region_mark"])},
                                            {a["mark_step"].real()},
                                            a["check_mark_every"].integer(),
                                            a["marker_style"].text == "heaviside"});
           }});
  add_fix(session,
          {"property/atom/tracer/stream",
           fmt::format("{}{}", stream_marker_help, marker_outputs),
           {{"insert_stream <ID:word>",
             "The ID of the `fix insert/stream` whose particles are marked. Required."},
            {"n_tracer <count:natural>",
             "The number of particles that are marked in each batch. Required."},
            {"mark_step <step:count>", "The step at which the first batch starts. Required."},
            {"every <steps:word>",
             "The number of steps between the starts of batches, or `once` for a single batch.",
             "once"}},
           unaffected,
           [&session](const Arguments& a, Groups group) {
             return stream_marker(session, a, group,
                                  {a["mark_step"].real(), marking_period(a["every"])},
                                  a["insert_stream"], a["n_tracer"]);
           }});
  add_fix(session,
          {"<style:property/atom/regiontracer/time|property/atom/timetracer>",
           "Accumulates the residence time of each particle in the simulation box and in chosen "
           "regions. `fix property/atom/regiontracer/time` and `fix property/atom/timetracer` are "
           "synonyms.\n\n"
           "The first per-particle column is the time spent in the box. One further column follows "
           "for each `add_region`, with the time spent in that region. Where single numbers are "
           "needed, as in thermo output, the fix gives the means over the group.",
           {{"add_region <region:word>",
             "Adds a region in which the residence time is accumulated. Repeat the keyword for "
             "each region."},
            {"check_region_every <steps:natural>",
             "The number of steps between tests of which particles are in the regions.", "10"}},
           unaffected,
           [&session](const Arguments& a, Groups group) {
             return residence_of_each(session, a, group);
           }});
  add_as_compute(session, tracer_count_style(session));
}

void add_tracer_keyword_commands(Session& session) {
  using aspherix::add_keyword_fix;
  using aspherix::cadence_of;
  constexpr Forces unaffected = Forces::do_not_depend_on_it;
  const Keyword group_keyword = aspherix::group_keyword();
  const Keyword start{"mark_time <time:nonnegative>",
                      "The simulation time from which particles are marked. Required."};
  add_keyword_fix(session,
                  {"calculate stored_state",
                   state_help + std::string("\n\n"
                                            "The values are read as `id_ID[1]`, `id_ID[2]` and so "
                                            "on, or as `id_ID` if there is only one."),
                   {{"quantities <quantities:list>",
                     "The values to store: particle attributes such as `x`, or per-particle values "
                     "`v_name` or `id_name`. Required."},
                    {"update_every_time <time:positive>",
                     "The simulated time after which the values are stored again. By default they "
                     "are stored only once."},
                    centre_keyword(),
                    group_keyword},
                   unaffected,
                   [&session](const Arguments& a, const std::string&, Groups group) {
                     const std::optional<double> time = a.optional_real("update_every_time");
                     return stored_state(session, a, group,
                                         time ? cadence_of(session, *time) : Cadence());
                   },
                   storing_at_definition(session)});
  add_keyword_fix(session, {"calculate stored_force",
                            force_help,
                            {group_keyword},
                            Forces::depend_on_it,
                            [&session](const Arguments&, const std::string& id, Groups group) {
                              return make_stored_force(id, group, session.simulation.edit_labels());
                            }});
  add_keyword_fix(session,
                  {"mark_particles",
                   fmt::format("{}{}", region_marker_help, marker_results),
                   {{"region <region:word>", "The region in which particles are marked. Required."},
                    start,
                    {"mode <mode:once|continuous>",
                     "`once` marks the particles in the region only at `mark_time`. `continuous` "
                     "keeps marking them from then on.",
                     "once"},
                    {"mark_every_time <time:positive>",
                     "The simulated time between markings with `mode continuous`. By default "
                     "particles are marked at every step."},
                    group_keyword},
                   unaffected,
                   [&session](const Arguments& a, const std::string& id, Groups group) {
                     const bool goes_on = a["mode"].text == "continuous";
                     if (!goes_on) aspherix::refuse(a, "mode", "mark_every_time");
                     const std::optional<double> time = a.optional_real("mark_every_time");
                     return region_marker(session, {id,
                                                    {group, session.region(a["region"])},
                                                    {a["mark_time"].real(), 0, true},
                                                    time ? cadence_of(session, *time) : Cadence(1),
                                                    goes_on});
                   }});
  add_keyword_fix(
      session,
      {"mark_inserted_particles",
       fmt::format("{}{}", stream_marker_help, marker_results),
       {{"insertion_id <ID:word>",
         "The ID of the stream insertion whose particles are marked. Required."},
        {"number_of_particles <count:natural>",
         "The number of particles that are marked in each batch. Required."},
        start,
        {"mark_every_time <time:word>",
         "The simulated time between the starts of batches, or `once` for a single batch.", "once"},
        group_keyword},
       unaffected,
       [&session](const Arguments& a, const std::string&, Groups group) {
         return stream_marker(session, a, group,
                              {a["mark_time"].real(), marking_period(a["mark_every_time"]), true},
                              a["insertion_id"], a["number_of_particles"]);
       }});
  add_as_calculation(session, tracer_count_style(session));
}

}  // namespace scree
