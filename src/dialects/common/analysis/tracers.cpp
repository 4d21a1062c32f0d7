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
  const char* reset = "A tracer loses its mark once a count that includes it has been read.";
  const Keyword image{
      "periodic <axis:x|y|z> <image:word>",
      "Only the bodies that have travelled so many periods along an axis, or `all`."};
  return {
      "nparticles/tracer/region",
      "marked_particles",
      "Counts the bodies in a region, and the [tracers](guides/tracking.md#tracers) among them.",
      "count marked_count mass marked_mass",
      [&session](const Arguments& a, Groups group) { return tracer_count(session, a, group); },
      {{"region_count <region:word>", "The region. Required."},
       {"tracer <ID:word>", "The fix that marks them. Required."},
       {"reset_marker <on:yes|no>", reset, "yes"},
       image},
      {{"region <region:word>", "The region. Required."},
       {"marker_id <ID:word>", "The command that marks them. Required."},
       {"reset_marker <on:switch>", reset, "no"},
       image,
       {"count_through_periodic_boundary once", "A tracer is not marked again at a periodic face."},
       refused("count_through_periodic_boundary always",
               "Give one count for each pass, with `periodic AXIS IMAGE`."),
       refused("dimension", "Give one count for each pass, with `periodic AXIS IMAGE`."),
       {"final_update <on:switch>", "Has no effect: results are worked out when they are read."}}};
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
    "[Stores](guides/tracking.md#stored-values) some values of each particle. Attributes are stored at "
    "once, and other values when the next run starts.";
constexpr const char* force_help =
    "Stores x, y and z of each particle's force from the pairs, and from the walls and body forces "
    "that the script defines before it.";
constexpr const char* marker_results =
    " Each particle's mark is 1 or 0. The single output, `marked`, is the number of tracers.";

Keyword centre_keyword() {
  return {"com <on:switch>", "`xu`, `yu` and `zu` count from the group's centre of mass.", "no"};
}

}  // namespace

void add_tracer_fixes(Session& session) {
  constexpr Forces unaffected = Forces::do_not_depend_on_it;
  add_fix(
      session,
      {"store/state <every:count>",
       state_help + std::string(" Unless the interval is 0, it stores them anew at its multiples."),
       {{"<value:word>", "One or more columns of `dump custom`."}, centre_keyword()},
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
           "Marks the bodies in a region as [tracers](guides/tracking.md#tracers)." +
               std::string(marker_results),
           {{"region_mark <region:word>", "The region. Required."},
            {"mark_step <step:count>", "It marks at its first check from this step on. Required."},
            {"marker_style <style:dirac|heaviside>", "Only then, or at every later check too.",
             "dirac"},
            {"check_mark_every <steps:natural>", "It checks at the multiples of this.", "10"}},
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
           "Marks bodies as [tracers](guides/tracking.md#tracers) as they pass the face of a stream." +
               std::string(marker_results),
           {{"insert_stream <ID:word>", "The stream. Required."},
            {"n_tracer <count:natural>", "How many are marked each time. Required."},
            {"mark_step <step:count>", "The step from which it marks. Required."},
            {"every <steps:word>", "The steps after which it starts again, or `once`.", "once"}},
           unaffected,
           [&session](const Arguments& a, Groups group) {
             return stream_marker(session, a, group,
                                  {a["mark_step"].real(), marking_period(a["every"])},
                                  a["insert_stream"], a["n_tracer"]);
           }});
  add_fix(
      session,
      {"<style:property/atom/regiontracer/time|property/atom/timetracer>",
       "The time that each particle has spent in the box, and then in each region. Where single "
       "numbers are needed, it gives the group's means.",
       {{"add_region <region:word>", "A region. Give this once for each."},
        {"check_region_every <steps:natural>", "How often the regions are looked at.", "10"}},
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
  const Keyword start{"mark_time <time:nonnegative>", "The time from which it marks. Required."};
  add_keyword_fix(
      session, {"calculate stored_state",
                state_help,
                {{"quantities <quantities:list>", "Attributes, `v_name` or `id_name`. Required."},
                 {"update_every_time <time:positive>", "Stores them anew at this interval."},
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
  add_keyword_fix(
      session, {"mark_particles",
                "Marks the bodies in a region as [tracers](guides/tracking.md#tracers)." +
                    std::string(marker_results),
                {{"region <region:word>", "The region. Required."},
                 start,
                 {"mode <mode:once|continuous>", "Only then, or again and again.", "once"},
                 {"mark_every_time <time:positive>", "For `continuous`. By default at every step."},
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
       "Marks bodies as [tracers](guides/tracking.md#tracers) as they pass the face of a stream." +
           std::string(marker_results),
       {{"insertion_id <ID:word>", "The stream. Required."},
        {"number_of_particles <count:natural>", "How many are marked each time. Required."},
        start,
        {"mark_every_time <time:word>", "The time after which it starts again, or `once`.", "once"},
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
