#include "dialects/aspherix/motion.hpp"

#include "base/text.hpp"
#include "dialects/common/walls/motions.hpp"
#include "walls/modules/motion.hpp"

namespace scree::aspherix {
namespace {

/// Without any `/variable`, since each rate may be one.
std::string motion_style(const Arguments& a) {
  const Clause& chosen = a.one_of({"style", "file", "follow/6dof"});
  const std::string& word = chosen.words[0].text;
  const std::string style = word.substr(0, word.find("/variable"));
  const std::string terms = " order amplitude phase period amplitudes phases periods";
  const std::map<std::string, std::string> takes{
      {"linear", "velocity"},
      {"rotate", "origin axis period omega"},
      {"wiggle", "amplitude period"},
      {"riggle", "origin axis period amplitude"},
      {"viblin", "axis" + terms},
      {"vibrot", "origin axis" + terms},
      {"excenter", "axis eccentricity period omega"},
      {"coin", "origin axis tilting_axis initial_tilt period omega"},
      {"file",
       "time_offset reset_motion_timer initial_shift center_of_rotation "
       "use_local_frame_displacement use_local_frame_rotation"},
      {"follow/6dof", ""}};
  const std::vector<std::string_view> keywords = split_words(takes.at(style));
  for (const Clause& clause : a.given) {
    if (&clause == &chosen || clause.key == "id" || clause.key == "meshes") continue;
    if (std::ranges::count(keywords, clause.key) == 0) {
      clause.place.fail("this keyword cannot be used with a motion of the style " + style);
    }
  }
  if (a.has("amplitude") && a.clause("amplitude").values.size() != (style == "wiggle" ? 3 : 1)) {
    a["amplitude"].place.fail("the amplitude is a vector for wiggle, and otherwise one number");
  }
  return style;
}

double nonzero_period(const Value& period) {
  std::ignore = angular_rate(period);
  return period.real();
}

std::vector<MotionSettings::Harmonic> cosine_terms(const Arguments& a) {
  const std::vector<Value>& amplitudes = a.one_of({"amplitude", "amplitudes"}).values;
  const auto one_for_each = [&](const Clause& clause) {
    if (clause.values.size() == amplitudes.size()) return clause.values;
    clause.place.fail(fmt::format("this needs {}, one for each amplitude",
                                  counted(std::ssize(amplitudes), "value")));
  };
  const std::vector<Value> periods = one_for_each(a.one_of({"period", "periods"}));
  const std::vector<Value> phases = a.has("phase") || a.has("phases")
                                        ? one_for_each(a.one_of({"phase", "phases"}))
                                        : std::vector<Value>();
  if (a.has("order") && a["order"].integer() != std::ssize(amplitudes)) {
    a["order"].place.fail("the order is the number of amplitudes");
  }
  std::vector<MotionSettings::Harmonic> terms(amplitudes.size());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    terms[k] = {amplitudes[k].real(), nonzero_period(periods[k]),
                phases.empty() ? 0 : phases[k].real()};
  }
  return terms;
}

MotionSettings rate_of_motion(Session& session, const Arguments& a, const std::string& style) {
  if (style == "linear") return {.velocity = global_vector(session, a.clause("velocity"))};
  if (style == "wiggle") {
    return {.direction = a.clause("amplitude").vector("amplitude"),
            .harmonics = {sine(1, nonzero_period(a["period"]))}};
  }
  MotionSettings motion{.direction = a.clause("axis").direction()};
  if (style != "viblin") motion.origin = a.clause("origin").vector();
  if (style == "riggle") {
    motion.harmonics = {sine(radians(a["amplitude"].real()), nonzero_period(a["period"]))};
  } else if (style == "rotate") {
    motion.rate = a.one_of({"period", "omega"}).key == "period"
                      ? angular_rate(a["period"])
                      : session.global_expression(a["omega"]);
    motion.origin_is_carried = true;
  } else {
    motion.harmonics = cosine_terms(a);
  }
  return motion;
}

double constant_angular_rate(const Arguments& a) {
  if (a.one_of({"period", "omega"}).key == "period") return angular_rate(a["period"]);
  if (!parse_real(a["omega"].text)) {
    a["omega"].place.fail(
        "this motion takes a constant rate; for a varying one, use 'linear' or 'rotate'");
  }
  return a["omega"].real();
}

}  // namespace

std::vector<Keyword> motion_keywords() {
  return std::vector<Keyword>{
             {"<style:linear|rotate|wiggle|riggle|viblin|vibrot|excenter|coin|linear/variable|"
              "rotate/variable>",
              "The kind of [motion](guides/motions.md#styles): `linear` is a translation, `rotate` "
              "a rotation, `wiggle` a sinusoidal translation and `riggle` a sinusoidal rotation. "
              "`viblin` and `vibrot` are a translation and a rotation by a sum of cosines. "
              "`excenter` moves along a circle without rotating, and `coin` wobbles like a "
              "spinning coin. The `/variable` names mean the same as `linear` and `rotate`."},
             {"file <file:word>",
              "Moves the wall by the displacements and rotations that [this "
              "file](guides/motions.md#from-a-file) lists."},
             {"follow/6dof <leader:word>",
              "Moves the wall as if it were rigidly attached to this mesh or primitive wall. Its "
              "load does not act on the wall that it follows."},
             {"meshes <meshes:list>",
              "The meshes or primitive walls to move, in addition to those that list this module "
              "in `mesh_modules`."},
             {"velocity <x:values>", "The velocity of a `linear` motion."},
             {"origin <x:vector>",
              "A point on the axis of `rotate`, `riggle`, `vibrot` or `coin`."},
             {"axis <x:vector>",
              "The axis of `rotate`, `riggle`, `vibrot`, `excenter` or `coin`, or the direction of "
              "`viblin`."},
             {"period <time>", "The duration of one revolution or one oscillation."},
             {"omega <rate:value>",
              "The angular velocity of `rotate`, `excenter` or `coin`, as an alternative to "
              "`period`. It may be a variable only for `rotate`."},
             {"amplitude <amplitude:numbers>",
              "The amplitude of an oscillation: a vector for `wiggle`, an angle in degrees for "
              "`riggle`, a length for `viblin`, and an angle in radians for `vibrot`."},
             {"phase <radians>",
              "The phase of the cosine of `viblin` or `vibrot`, in radians. By default it is 0."},
             {"amplitudes <values:list>",
              "The amplitudes of several cosines that `viblin` or `vibrot` adds up."},
             {"periods <values:list>", "The period of each cosine in `amplitudes`."},
             {"phases <values:list>",
              "The phase of each cosine in `amplitudes`, in radians. By default they are 0."},
             {"order <count:natural>",
              "The number of cosines. It may be left out, and must otherwise equal the number of "
              "amplitudes."},
             {"eccentricity <x:vector>",
              "For `excenter`, the vector from the centre of the circle to the wall's position at "
              "the start."},
             {"tilting_axis <x:vector>",
              "For `coin`, the axis about which the wall is tilted at the start."},
             {"initial_tilt <degrees>",
              "For `coin`, the angle of the tilt in degrees. The wall must already be tilted by "
              "this angle when it is defined."}} +
         file_motion_keywords("<x:vector>");
}

std::unique_ptr<Fix> motion_from(Session& session, const Arguments& a,
                                 std::vector<std::string> meshes) {
  const std::string style = motion_style(a);
  if (style == "file") return file_motion(session, a, std::move(meshes));
  if (style == "follow/6dof") return following_motion(session, a[style], std::move(meshes));
  if (style == "excenter") {
    return eccentric_motion(a.clause("axis").direction(), a.clause("eccentricity").vector(),
                            constant_angular_rate(a), std::move(meshes));
  }
  if (style == "coin") {
    return coin_motion(
        {a.clause("origin").vector(), a.clause("axis").direction(),
         a.clause("tilting_axis").direction(), a["initial_tilt"].real(), constant_angular_rate(a)},
        std::move(meshes));
  }
  return make_mesh_motion(rate_of_motion(session, a, style), std::move(meshes));
}

}  // namespace scree::aspherix
