#include "dialects/common/domain/stress_control.hpp"

#include "dialects/common.hpp"
#include "dynamics/deformation.hpp"

namespace scree {
namespace {

using Component = StressControlSettings::Component;
using Mode = Component::Mode;

Mode mode_of(const Clause& clause, int k) {
  const std::string& how = clause.words[1].text;
  if (how == "volume") return Mode::volume;
  if (clause.words.size() == 2) return Mode::stress;
  if (how == "mean") return Mode::mean;
  if (how == "deviator") return Mode::deviator;
  return how == "erate" && k < 3 ? Mode::engineering_rate : Mode::rate;
}

void check_modes(const StressControlSettings& settings, const Arguments& a, int dimension) {
  const auto normals = std::span(settings.components).first(dimension);
  const auto count = [&](Mode mode) { return std::ranges::count(normals, mode, &Component::mode); };
  if (std::ranges::count(settings.components, Mode::held, &Component::mode) == Edges::components) {
    throw Error("this needs a stress or a rate for at least one component, such as 'xx 1e5'");
  }
  if (count(Mode::deviator) == dimension) {
    throw Error(
        "the deviators leave the mean stress undetermined; give one axis a stress, a strain rate, "
        "'mean' or 'volume'");
  }
  if (count(Mode::volume) > 0 && count(Mode::mean) > 0) {
    throw Error(
        "the volume and the mean stress cannot both be kept constant; use either 'volume' or "
        "'mean'");
  }
  if (settings.max_rate && std::ranges::none_of(settings.components, &Component::follows_stress)) {
    a["max_rate"].place.fail(
        "'max_rate' limits the components that follow a stress, and there is none");
  }
  const bool can_rest = std::ranges::all_of(settings.components, [](const Component& component) {
    return component.mode == Mode::held || component.follows_stress();
  });
  if (settings.void_ratio && (count(Mode::stress) + count(Mode::mean) == 0 || !can_rest)) {
    a["void_ratio"].place.fail(
        "'void_ratio' prepares a sample at rest, so it needs a normal stress, and no rate or "
        "'volume'");
  }
}

}  // namespace

const char* const stress_control_help =
    "Deforms a periodic box so that each component of its deformation follows a target stress or a "
    "given strain rate, as in a triaxial, oedometer or simple shear test.\n\n"
    "A component that is not named is held fixed. Stress is positive in compression, and strain is "
    "positive in extension. Any target may be a variable `v_name`. The box must be periodic along "
    "every axis, or along x and y in two dimensions. The controller has no gains to tune; see [the "
    "periodic cell](guides/periodic-cell.md).\n\n"
    "Outputs 1 to 6 are the strains `xx`, `yy`, `zz`, `xy`, `xz` and `yz` since this command's "
    "first step. Output 7, `ready`, is 1 while the sample is at rest under its target stresses and "
    "has any requested void ratio. Output 8, `friction`, is the factor by which `void_ratio` "
    "currently scales the friction between particles.";

std::vector<Keyword> stress_control_keywords() {
  return {{"<component:xx|yy|zz> <how:trate|erate> <value:value>",
           "Prescribes a normal strain rate: a true strain rate with `trate`, or an engineering "
           "strain rate with `erate`. A negative rate compresses the sample."},
          {"<component:xy|xz|yz> erate <value:value>",
           "Prescribes a shear rate, which is the velocity gradient. For `xy`, it is the gradient "
           "of vx along y."},
          refused("<component:xy|xz|yz> trate", "A shear rate is given with `erate`."),
          {"<component:xx|yy|zz> volume",
           "Deforms this axis so that the volume stays constant, as in an undrained test. All axes "
           "with `volume` get the same strain rate."},
          {"<component:xx|yy|zz> mean <value:value>",
           "Deforms this axis so that the mean stress has this value. All axes with `mean` get the "
           "same strain rate, and must give the same value."},
          {"<component:xx|yy|zz> deviator <value:value>",
           "Controls the deviator stress of this axis: its normal stress minus the mean of the "
           "other normal stresses."},
          {"<component:xx|yy|zz|xy|xz|yz> <value:value>",
           "Holds this component of the stress at the value. The signs are those of `compute "
           "pressure`: compression is positive, and a positive shear rate gives a negative shear "
           "stress."},
          {"max_rate <rate:positive>",
           "The largest strain rate of the stress-controlled components. By default it is the rate "
           "that gives an inertial number of 0.01, or ten times the largest prescribed rate if "
           "that is greater."},
          {"void_ratio <ratio:positive>",
           "Prepares a sample with this void ratio: the friction between particles is lowered "
           "gradually until the sample reaches it, and is then restored. It needs a target for a "
           "normal stress, and cannot be combined with a strain rate or `volume`."}};
}

std::unique_ptr<Fix> stress_control_from(Session& session, const Arguments& a, Groups group) {
  StressControlSettings settings{.group = group};
  std::string mean;
  for (const Clause& clause : a.given) {
    if (clause.key != "component") continue;
    const int k = Edges::named(clause["component"].text);
    Component& component = settings.components[k];
    if (component.mode != Mode::held) clause.place.fail("this component is given twice");
    component.mode = mode_of(clause, k);
    if (component.mode == Mode::volume) continue;
    const Value& value = clause["value"];
    component.target = session.global_expression(value);
    if (component.mode != Mode::mean) continue;
    if (!mean.empty() && mean != value.text)
      value.place.fail("there is only one mean stress; give every axis with 'mean' the same value");
    mean = value.text;
  }
  if (a.has("max_rate")) settings.max_rate = a["max_rate"].real();
  if (a.has("void_ratio")) settings.void_ratio = a["void_ratio"].real();
  check_modes(settings, a, session.simulation.setup().cell.dimension);
  return make_stress_control(std::move(settings));
}

}  // namespace scree
