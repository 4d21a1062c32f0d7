#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "population/insertion_settings.hpp"
#include "walls/mesh.hpp"

namespace scree::aspherix {
namespace {

using Measure = PackTarget::Measure;

std::vector<Keyword> insertion_keywords() {
  return std::vector<Keyword>{
             {"mode <mode:pack|rate_in_region|stream|stream_regionfill>",
              "Required. A `stream_regionfill` ends once its region is full."},
             unsupported("mode <mode:spray_nozzle|laser>"),
             {"particle_distribution <distribution:word>", "What to insert. Required."},
             {"particle_group <group:word>", "New particles join this group."},
             {"seed <seed:integer>",
              "By default it is made from the ID and the seeds of the distribution."},
             {"velocity constant <x:vector>", "The velocity.", "constant (0,0,0)"},
             {"velocity <spread:uniform|gaussian> mean <x:vector> fluctuation <dx:vector>",
              "A mean, and a half-width or a standard deviation."},
             {"omega constant <x:vector>", "The spin.", "constant (0,0,0)"},
             {"insert_every_time <time:word>",
              "An interval, or `once`. By default once for a pack, and otherwise 1,000 steps."},
             {"start_time <time:nonnegative>", "Of the first event. By default the next step."},
             {"check_overlap <how:yes|no|on|off|legacy|optimized>",
              "Keeps clear of other particles, walls, and faces of the box that are not periodic.",
              "yes"},
             {"insertion_attempts <tries:natural>",
              "Tries for each particle, pooled over an event.", "1000"},
             {"all_in <on:switch>", "Keeps the whole sphere inside, not only its centre.", "yes"},
             {"packing_generator style <style:simple|batch>", "Both place particles at random."},
             {"packing_generator style <style:dense|dense_experimental>",
              "For a pack: pushes overlapping spheres apart."},
             {"region <region:word>", "Where to insert, or what a `stream_regionfill` fills."},
             {"target_particle_count <count:count>",
              "For a pack, how many each event adds. Otherwise, how many in all."},
             {"target_mass <mass:nonnegative>",
              "For a pack, what the region is topped up to. Otherwise, how much in all."},
             {"target_particle_count_in_region <count:count>",
              "What a pack tops the region up to."},
             {"target_volume_fraction <share:fraction>", "The same."},
             {"particlerate <rate:positive>", "How many in unit time."},
             {"massrate <rate:positive>", "Or how much."},
             {"target_particle_count_region <count:count>",
              "When the region of a `stream_regionfill` is full."},
             {"target_mass_region <mass:nonnegative>", "The same."},
             {"target_volume_fraction_region <share:fraction>", "The same."},
             {"insertion_face <mesh:word>", "The flat mesh that a stream goes through."},
             {"extrude_length <length:positive>",
              "The length upstream that an event fills. Sets the interval too."},
             {"<tuning:batch_size|monte_carlo_steps|volume_limit> <value>",
              "Has no effect: it tunes a method that Scree does not use."},
             {"check_distance_from_subdomain_border <on:switch>",
              "Has no effect: places do not depend on the ranks."},
             {"disable_few_particles_error <on:switch>",
              "Has no effect: a fraction of a particle is rounded at random."},
             {"orientation random", "Turns each clump at random."},
             {"fiber_insert no", "The default."},
             unsupported("set_particle_property_scalar")} +
         shape_keywords("insertion_shape");
}

Cadence interval_from(const Session& session, const Arguments& a) {
  const bool is_pack = a["mode"].text == "pack";
  if (!a.has("insert_every_time")) return is_pack || a.has("extrude_length") ? 0 : 1000;
  const Value& word = a["insert_every_time"];
  if (word.text == "once" && is_pack) return 0;
  if (word.text == "once" || word.real() <= 0) {
    word.place.fail("this needs a positive time; only a pack can insert once");
  }
  return cadence_of(session, word.real());
}

InsertionSettings settings_from(const Session& session, const Arguments& a, const std::string& id,
                                Groups group) {
  const Distribution& distribution =
      session.fix<Distribution>(a["particle_distribution"], "a distribution");
  const Clause& velocity = a.clause("velocity");
  const Value* spread = velocity.find("spread");
  const std::string& overlap = a["check_overlap"].text;
  const bool has_interval = a.has("insert_every_time") && a["insert_every_time"].text != "once";
  return {.id = id,
          .mixture = distribution.mixture(),
          .groups = group,
          .seed = a.has("seed") ? a["seed"].integer()
                                : hash_of(a.has("id") ? id : "") ^ distribution.seed(),
          .first_step = session.simulation.clock().step + 1,
          .first_time = a.optional_real("start_time"),
          .every = interval_from(session, a),
          .stated_start = a.optional_real("start_time").value_or(-1),
          .stated_interval = has_interval ? a["insert_every_time"].real() : -1,
          .tries = a["insertion_attempts"].integer(),
          .avoid_overlap = overlap != "no" && overlap != "off",
          .all_in = a["all_in"].yes(),
          .velocity = velocity.vector(),
          .velocity_spread = spread != nullptr ? velocity.vector("dx") : Vec3{},
          .normal_spread = spread != nullptr && spread->text == "gaussian",
          .omega = a.clause("omega").vector(),
          .orientation = a.has("orientation") ? std::nullopt : std::optional(Rotation{})};
}

PackTarget target_from(const Arguments& a, const std::map<std::string, Measure>& keywords) {
  const Clause& clause = a.one_of(names_in(keywords));
  const PackTarget target{keywords.at(clause.key), clause.values[0].fraction()};
  if (target.measure == Measure::volume_fraction && target.amount > 1) {
    clause.values[0].place.fail("a volume fraction cannot exceed 1");
  }
  return target;
}

InsertionRate rate_from(const Arguments& a, const Mixture& mixture) {
  const Clause& rate = a.one_of({"particlerate", "massrate"});
  double total = infinity;
  if (a.has("target_mass") || a.has("target_particle_count")) {
    const Clause& target = a.one_of({"target_mass", "target_particle_count"});
    total = std::floor(target.values[0].real() /
                       (target.key == "target_mass" ? mixture.mean_mass() : 1));
  }
  return {rate["rate"].real() / (rate.key == "massrate" ? mixture.mean_mass() : 1), total,
          a.has("target_mass")};
}

StreamShape stream_from(const Session& session, const Arguments& a) {
  StreamShape shape{.length = a.optional_real("extrude_length")};
  if (a.one_of({"insertion_face", "insertion_shape"}).key == "insertion_face") {
    shape.mesh = a["insertion_face"].text;
    shape.face = session.fix<Mesh>(a["insertion_face"], "a mesh").placed_triangles();
  } else {
    shape.face = shape_from(a, "insertion_shape", a.clause("velocity").direction());
  }
  if (a["mode"].text == "stream_regionfill") {
    shape.until = {session.region(a["region"]),
                   target_from(a, {{"target_particle_count_region", Measure::count},
                                   {"target_mass_region", Measure::mass},
                                   {"target_volume_fraction_region", Measure::volume_fraction}})};
  }
  return shape;
}

std::unique_ptr<Fix> make_insertion(Session& session, const Arguments& a, const std::string& id,
                                    Groups group) {
  const std::string& mode = a["mode"].text;
  InsertionSettings settings = settings_from(session, a, id, group);
  if (mode != "pack") refuse(a, "mode", "target_particle_count_in_region target_volume_fraction");
  if (mode != "stream_regionfill") {
    refuse(a, "mode",
           "target_particle_count_region target_mass_region target_volume_fraction_region");
  }
  if (!mode.starts_with("stream")) {
    refuse(a, "mode", "insertion_face insertion_shape extrude_length");
  }
  if (mode == "stream") refuse(a, "mode", "region");
  const Clause* generator = a.find("packing_generator");
  settings.dense = generator != nullptr && (*generator)["style"].text.starts_with("dense");
  if (settings.dense && mode != "pack") refuse(a, "mode", "packing_generator");
  if (mode == "pack") {
    refuse(a, "mode", "particlerate massrate");
    return make_pack(std::move(settings), session.region(a["region"]),
                     target_from(a, {{"target_particle_count", Measure::added},
                                     {"target_particle_count_in_region", Measure::count},
                                     {"target_mass", Measure::mass},
                                     {"target_volume_fraction", Measure::volume_fraction}}));
  }
  const InsertionRate rate = rate_from(a, settings.mixture);
  if (mode == "rate_in_region") {
    return make_region_feed(std::move(settings), session.region(a["region"]), rate);
  }
  return make_stream(std::move(settings), stream_from(session, a), rate);
}

}  // namespace

void add_insertion_commands(Session& session) {
  add_keyword_fix(session, {"insertion",
                            "Inserts particles during the next runs; see "
                            "[insertion](insertion.md). Results: `count`, `mass`.",
                            insertion_keywords(), Forces::do_not_depend_on_it,
                            [&session](const Arguments& a, const std::string& id, Groups group) {
                              return make_insertion(session, a, id, group);
                            },
                            [&session](const std::string& id) { note_if_spent(session, id); }});
}

}  // namespace scree::aspherix
