#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/particles/rates.hpp"
#include "dialects/common/particles/templates.hpp"
#include "population/insertion_settings.hpp"
#include "walls/mesh.hpp"

namespace scree::aspherix {
namespace {

using Measure = PackTarget::Measure;

std::vector<Keyword> insertion_keywords() {
  return std::vector<Keyword>{
             {"mode <mode:pack|rate_in_region|stream|stream_regionfill>",
              "Required. A `stream_regionfill` ends once its region is full."},
             refused("mode <mode:spray_nozzle|laser>",
                     "For a jet of particles, use `mode stream` with a small `insertion_shape` and "
                     "`velocity gaussian`."),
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
             {"target_particle_count_region <count:count>",
              "When the region of a `stream_regionfill` is full."},
             {"target_mass_region <mass:nonnegative>", "The same."},
             {"target_volume_fraction_region <share:fraction>", "The same."},
             {"insertion_face <mesh:word>", "The flat mesh that a stream goes through."},
             {"extrude_length <length:positive>",
              "The length upstream that an event fills. Sets the interval too."},
             {"duration <time:positive>",
              "Or how long a stream pours after each event, which makes it come in pulses."},
             {"random_distribute <mode:exact|uncorrelated>",
              "Whether an event's count is met exactly.", "exact"},
             {"compress_tags <on:switch>",
              "After each event, gives all particles the IDs from 1 on, in their order.", "no"},
             {"<tuning:batch_size|monte_carlo_steps|volume_limit> <value>",
              "Has no effect: it tunes a method that Scree does not use."},
             {"check_distance_from_subdomain_border "
              "<how:yes|no|on|off|maximum_radius|bounding_sphere|bounding_box>",
              "Has no effect: places do not depend on the ranks."},
             {"<option:parallel|fiber_insert> <on:switch>",
              "Has no effect: places do not depend on the ranks."},
             {"disable_few_particles_error <on:switch>",
              "Has no effect: a fraction of a particle is rounded at random."},
             {"orientation <mode:random|template>",
              "Turns each clump at random, or leaves it as its template has it.", "template"},
             {"orientation constant <turn:quaternion>",
              "Or turns all by a quaternion, whose real part comes first."},
             {"orientation axis <axis:vector> angle <degrees>", "Or turns all about an axis."},
             {"set_particle_property_scalar <name:word> value <value>",
              "What new particles have in a property, such as `Temp`."},
             {"set_particle_property_vector <name:word> value <value:vector>",
              "The same for a property with three values."},
             {"set_particle_property_vector <name:word> random_with_magnitude",
              "Gives that vector a random direction, and leaves its length as it is."}} +
         insertion_rate_keywords() + shape_keywords("insertion_shape");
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

std::optional<Rotation> orientation_of_clumps(const Clause& clause) {
  const Value* mode = clause.find("mode");
  if (mode == nullptr) return rotation_from(clause);
  return mode->text == "random" ? std::nullopt : std::optional(Rotation{});
}

void take_properties(const Arguments& a, InsertionSettings& settings) {
  for (const Clause& clause : a.given) {
    if (!clause.key.starts_with("set_particle_property")) continue;
    const std::string& name = clause["name"].text;
    const std::vector<Value> values = clause.list("value");
    if (values.empty()) settings.random_directions.push_back(name);
    for (std::size_t k = 0; k < values.size(); ++k) {
      settings.properties.emplace_back(
          values.size() == 1 ? name : fmt::format("{}[{}]", name, k + 1), values[k].real());
    }
  }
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
          .exact_split = a["random_distribute"].text == "exact",
          .velocity = velocity.vector(),
          .velocity_spread = spread != nullptr ? velocity.vector("dx") : Vec3{},
          .normal_spread = spread != nullptr && spread->text == "gaussian",
          .omega = a.clause("omega").vector(),
          .orientation = orientation_of_clumps(a.clause("orientation")),
          .compresses_ids = a["compress_tags"].yes()};
}

PackTarget target_from(const Arguments& a, const std::map<std::string, Measure>& keywords) {
  const Clause& clause = a.one_of(names_in(keywords));
  const PackTarget target{keywords.at(clause.key), clause.values[0].fraction()};
  if (target.measure == Measure::volume_fraction && target.amount > 1) {
    clause.values[0].place.fail("a volume fraction cannot exceed 1");
  }
  return target;
}

InsertionRate rate_from(Session& session, const Arguments& a, const Mixture& mixture) {
  const double total = a.has("target_mass") || a.has("target_particle_count")
                           ? a.one_of({"target_mass", "target_particle_count"}).values[0].real()
                           : infinity;
  return insertion_rate_from(session, a, mixture, total, a.has("target_mass"));
}

StreamShape stream_from(const Session& session, const Arguments& a) {
  StreamShape shape{.length = a.optional_real("extrude_length")};
  if (a.one_of({"insertion_face", "insertion_shape"}).key == "insertion_face") {
    shape.mesh = a["insertion_face"].text;
    shape.face = session.fix<Mesh>(a["insertion_face"], "a mesh").placed_triangles();
  } else {
    shape.face = shape_from(a, "insertion_shape", a.clause("velocity").direction());
  }
  if (a.has("duration")) {
    const Value& duration = a.one_of({"duration", "extrude_length"})["time"];
    if (duration.real() > a["insert_every_time"].real()) {
      duration.place.fail("this cannot exceed 'insert_every_time'");
    }
    shape.duration = cadence_of(session, duration.real());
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
  take_properties(a, settings);
  if (mode != "pack") refuse(a, "mode", "target_particle_count_in_region target_volume_fraction");
  if (mode != "stream_regionfill") {
    refuse(a, "mode",
           "target_particle_count_region target_mass_region target_volume_fraction_region");
  }
  if (!mode.starts_with("stream")) {
    refuse(a, "mode", "insertion_face insertion_shape extrude_length duration");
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
  const InsertionRate rate = rate_from(session, a, settings.mixture);
  if (mode == "rate_in_region") {
    return make_region_feed(std::move(settings), session.region(a["region"]), rate);
  }
  return make_stream(std::move(settings), stream_from(session, a), rate);
}

}  // namespace

void add_insertion_commands(Session& session) {
  add_keyword_fix(session, {"insertion",
                            "Inserts particles during the next runs; see "
                            "[insertion](guides/insertion.md). Results: `count`, `mass`.",
                            insertion_keywords(), Forces::do_not_depend_on_it,
                            [&session](const Arguments& a, const std::string& id, Groups group) {
                              return make_insertion(session, a, id, group);
                            },
                            [&session](const std::string& id) { note_if_spent(session, id); }});
}

}  // namespace scree::aspherix
