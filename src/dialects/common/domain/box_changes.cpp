#include "dialects/common/domain/box_changes.hpp"

#include "dialects/aspherix/commands.hpp"
#include "dialects/common/domain/stress_control.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dynamics/deformation.hpp"
#include "particles/attributes.hpp"

namespace scree {
namespace {

std::vector<Keyword> length_keywords() {
  return {{"<axis:x|y|z> <how:final|delta> <a> <b>",
           "With `final`, `a` and `b` are the new coordinates of the low and high faces along the "
           "axis. With `delta`, they are the displacements of those faces."},
          {"<axis:x|y|z> scale <a:positive>",
           "Multiplies the length of the box along the axis by the factor `a`, about its centre."},
          {"<axis:x|y|z> volume",
           "Adjusts the length along this axis so that the volume of the box stays constant while "
           "another axis changes. Two such axes change by the same factor."},
          {"<tilt:xy|xz|yz> <how:final|delta> <a>",
           "With `final`, `a` is the new value of the tilt, which is a length. With `delta`, it is "
           "the change of the tilt."},
          units_keyword()};
}

int tilt_in(const Clause& clause) { return Edges::named(clause["tilt"].text) - 3; }

class BoxChange {
 public:
  BoxChange(Session& session, const Arguments& a, Groups group)
      : simulation_(session.simulation),
        group_(group),
        unit_(unit_of(session, a)),
        noted_{simulation_.bounds(), simulation_.setup().cell.tilt},
        bounds_(noted_.bounds),
        tilt_(noted_.tilt) {
    bool is_triclinic = simulation_.setup().cell.is_triclinic;
    for (const Clause& clause : a.given) {
      if (clause.key == "axis") change_length(clause);
      if (clause.key == "boundary") change_faces(clause);
      if (clause.key == "tilt") change_tilt(clause);
      if (clause.key == "remap") remap();
      if (clause.key == "remap" || clause.key == "set") noted_ = {bounds_, tilt_};
      if (clause.key == "ortho" && tilt_.any()) clause.place.fail("the box has a tilt");
      is_triclinic =
          (is_triclinic || clause.key == "triclinic" || tilt_.any()) && clause.key != "ortho";
    }
    if (!(bounds_.volume() > 0) || !std::isfinite(bounds_.volume())) {
      throw Error("the box would have no volume");
    }
    Cell& cell = simulation_.edit_setup().cell;
    for (int k = 0; k < 3; ++k) {
      if (changed_[k]) {
        std::tie(cell.bounds.low[k], cell.bounds.high[k]) =
            std::tie(bounds_.low[k], bounds_.high[k]);
      }
    }
    simulation_.tilt_box(tilt_);
    cell.is_triclinic = is_triclinic;
    simulation_.edit_particles();
  }

 private:
  void change_tilt(const Clause& clause) {
    const int k = tilt_in(clause);
    tilt_[k] =
        (clause["how"].text == "delta" ? tilt_[k] : 0) + unit_[Tilt::along(k)] * clause["a"].real();
  }

  void change_length(const Clause& clause) {
    const int k = clause["axis"].axis();
    const std::string& how = clause.words[1].text;
    changed_[k] = true;
    if (how == "volume") {
      keep_volume(clause, k);
      return;
    }
    volume_ = bounds_.volume();
    compensating_.clear();
    if (how == "scale") {
      stretch(k, clause["a"].real());
    } else {
      bounds_.low[k] = (how == "delta" ? bounds_.low[k] : 0) + unit_[k] * clause["a"].real();
      bounds_.high[k] = (how == "delta" ? bounds_.high[k] : 0) + unit_[k] * clause["b"].real();
    }
    uncompensated_ = bounds_;
  }

  /// Two axes that follow one change share it.
  void keep_volume(const Clause& clause, int k) {
    if (volume_ == 0) clause.place.fail("'volume' must follow a change along another axis");
    compensating_.push_back(k);
    bounds_ = uncompensated_;
    for (const int axis : compensating_) {
      stretch(axis, std::pow(volume_ / uncompensated_.volume(),
                             1 / static_cast<double>(compensating_.size())));
    }
  }

  void stretch(int k, double factor) {
    const double growth = (factor - 1) * bounds_.size()[k] / 2;
    bounds_.low[k] -= growth;
    bounds_.high[k] += growth;
  }

  void change_faces(const Clause& clause) {
    Cell& cell = simulation_.edit_setup().cell;
    for (int k = 0; k < 3; ++k) {
      const auto before = cell.faces[k];
      at(clause.values[k].place, [&] { cell.set_faces(k, clause.values[k].text); });
      changed_[k] = changed_[k] || cell.faces[k] != before;
    }
  }

  void remap() {
    Particles& particles = simulation_.edit_particles();
    for (const Index i : members(particles, group_)) {
      move_to(particles, i, noted_.mapped_onto({bounds_, tilt_}, centre_of(particles, i)));
    }
  }

  Engine& simulation_;
  Groups group_;
  Vec3 unit_;
  Cell noted_;
  Bounds bounds_;
  Tilt tilt_;
  std::array<bool, 3> changed_{};
  /// Before the last change that was not to keep it, and the box after that.
  double volume_ = 0;
  Bounds uncompensated_;
  std::vector<int> compensating_;
};

DeformSettings::Axis path_from(Session& session, const Clause& clause, double unit_of_length,
                               bool needs_rate) {
  using enum DeformSettings::Axis::Style;
  const std::map<std::string, DeformSettings::Axis::Style> styles{
      {"final", final},   {"delta", delta},       {"scale", scale},
      {"vel", vel},       {"erate", erate},       {"trate", trate},
      {"wiggle", wiggle}, {"variable", variable}, {"volume", volume}};
  DeformSettings::Axis axis{styles.at(clause.words[1].text)};
  const double unit =
      axis.style == scale || axis.style == erate || axis.style == trate ? 1 : unit_of_length;
  if (const Value* first = clause.find("a")) axis.values[0] = unit * first->real();
  if (const Value* second = clause.find("b")) {
    axis.values[1] = (axis.style == wiggle ? 1 : unit) * second->real();
  }
  if (const Value* change = clause.find("change")) {
    axis.change = session.global_expression(*change);
    if (needs_rate) axis.rate = session.global_expression(clause["rate"]);
  }
  return axis;
}

std::unique_ptr<Fix> deform(Session& session, const Arguments& a, Groups group, Step every) {
  DeformSettings settings{.every = every,
                          .carried = a["remap"].text == "x" ? group : 0,
                          .remaps_velocities = a["remap"].text == "v",
                          .flips = a["flip"].text == "yes"};
  if (settings.remaps_velocities && group != all_particles) {
    a[a.has("particle_group") ? "particle_group" : "group"].place.fail(
        "with 'remap v' the images of all particles slide, so this must be 'all'");
  }
  for (const Clause& clause : a.given) {
    if (clause.key != "axis" && clause.key != "tilt") continue;
    const int k = clause.key == "axis" ? clause["axis"].axis() : 3 + tilt_in(clause);
    const double unit = unit_of(session, a)[k < 3 ? k : Tilt::along(k - 3)];
    settings.axes[k] = path_from(session, clause, unit, settings.remaps_velocities);
  }
  const auto has = [&](DeformSettings::Axis::Style style) {
    return std::ranges::count(settings.axes, style, &DeformSettings::Axis::style);
  };
  if (has(DeformSettings::Axis::Style::volume) == 3)
    throw Error("'volume' needs another axis that changes");
  return make_deformation(std::move(settings));
}

std::vector<Keyword> box_change_keywords() {
  return length_keywords() +
         std::vector<Keyword>{
             {"boundary <x:word> <y:word> <z:word>",
              "Changes the boundary conditions along x, y and z, with the letters of the "
              "[boundary](commands/liggghts/boundary.md) command: `p` for periodic, `f` for fixed, "
              "`s` for shrink-wrapped and `m` for growing."},
             {"remap",
              "Moves the particles of the group affinely with the changes that precede this "
              "keyword. Without it, the particles stay where they are."},
             {"set",
              "Takes the box as it is at this keyword as the starting point of a later `remap`, "
              "which then ignores the changes before it."},
             {"triclinic",
              "Marks the box as triclinic, so that output files list its tilts even if they are "
              "zero."},
             {"ortho",
              "Marks the box as orthogonal, so that output files list no tilts. All tilts must be "
              "zero."},
             {"force",
              "Has no effect: it is accepted for compatibility with LIGGGHTS. Scree always allows "
              "the box to change."}};
}

constexpr const char* deform_help =
    "Changes the size and shape of the simulation box during a run, along a prescribed path for "
    "each length and tilt.\n\n"
    "The styles `final`, `delta` and `scale` start from the box at the beginning of each run, and "
    "reach their target linearly at the end of that run. The styles `vel`, `erate`, `trate`, "
    "`wiggle` and `variable` start from the box at this command's first step, and continue across "
    "runs; t is the time since that step. They keep the centre of the box fixed.\n\n"
    "An axis that changes must be periodic or have fixed faces (boundary `p` or `f`). See "
    "[Lees-Edwards shear](guides/periodic-cell.md#lees-edwards-shear) for shearing a periodic "
    "sample.";

std::vector<Keyword> deform_keywords() {
  return length_keywords() +
         std::vector<Keyword>{
             {"<axis:x|y|z> <how:vel|erate|trate> <a>",
              "Changes the length L, whose initial value is L₀, at the rate `a`. `vel` is a speed, "
              "L = L₀ + at. `erate` is an engineering strain rate, L = L₀(1 + at). `trate` is a "
              "true strain rate, L = L₀ exp(at)."},
             {"<axis:x|y|z> wiggle <a> <b:positive>",
              "Makes the length oscillate with the amplitude `a` and the period `b`, as L = L₀ + a "
              "sin(2πt/b)."},
             {"<axis:x|y|z> variable <change:value> <rate:value>",
              "Sets the length to its initial value plus `change`, which is usually a variable "
              "`v_name`. `rate` is the time derivative of `change`, and is used only with `remap "
              "v`."},
             {"<tilt:xy|xz|yz> <how:vel|erate|trate> <a>",
              "Changes the tilt T, whose initial value is T₀, at the rate `a`. `vel` is a speed, T "
              "= T₀ + at. `erate` is a shear rate, T = T₀ + aL₀t, where L₀ is the initial length "
              "across the shear, such as that along y for `xy`. `trate` gives T = T₀ exp(at)."},
             {"<tilt:xy|xz|yz> wiggle <a> <b:positive>",
              "Makes the tilt oscillate with the amplitude `a` and the period `b`, as T = T₀ + a "
              "sin(2πt/b)."},
             {"<tilt:xy|xz|yz> variable <change:value> <rate:value>",
              "Sets the tilt to its initial value plus `change`, which is usually a variable "
              "`v_name`. `rate` is the time derivative of `change`, and is used only with `remap "
              "v`."},
             {"remap <what:x|v|none>",
              "How the particles follow the box. With `x`, the positions of the group are moved "
              "affinely with it. With `v`, the periodic images slide, and a particle that crosses "
              "a face takes their velocity (Lees-Edwards boundaries); the group must then be "
              "`all`. With `none`, the particles are not affected.",
              "x"},
             {"flip <on:yes|no>",
              "Whether a tilt of more than half the box length is replaced by the equivalent "
              "smaller tilt, so that shear can continue to any strain.",
              "yes"}};
}

}  // namespace

void add_box_change_commands(Session& session) {
  session.add({"change_box <group:word>",
               "Changes the size, the shape or the boundary conditions of the simulation box at "
               "once, between runs.\n\n"
               "The keywords are applied in the order in which they are given. The particles do "
               "not move unless `remap` follows the changes, and then only those of the group do.",
               box_change_keywords(), [&session](const Arguments& a) {
                 session.require_box(a);
                 const BoxChange change(session, a, session.group(a["group"]));
               }});
  add_fix(session, {"deform <every:natural>",
                    deform_help + std::string("\n\n"
                                              "The box is updated once in `every` steps."),
                    deform_keywords(), Forces::do_not_depend_on_it,
                    [&session](const Arguments& a, Groups group) {
                      return deform(session, a, group, a["every"].integer());
                    }});
  add_fix(session, {"deform/stress", stress_control_help, stress_control_keywords(),
                    Forces::depend_on_it, [&session](const Arguments& a, Groups group) {
                      return stress_control_from(session, a, group);
                    }});
}

void add_box_change_keyword_commands(Session& session) {
  const std::vector<Keyword> group{
      {"particle_group <group:word>",
       "The group whose particles `remap` moves with the box. By default it is all particles."}};
  aspherix::add(
      session, {"change_domain",
                "Changes the size, the shape or the boundary conditions of the simulation box at "
                "once, between runs.\n\n"
                "The keywords are applied in the order in which they are given. The particles do "
                "not move unless `remap` follows the changes, and then only those of the group do.",
                box_change_keywords() + group, [&session](const Arguments& a) {
                  session.require_box(a);
                  const BoxChange change(session, a, aspherix::group_of(session, a));
                }});
  const std::vector<Keyword> interval{
      {"every_time_steps <steps:natural>", "The number of steps between updates of the box.", "1"}};
  aspherix::add_keyword_fix(session,
                            {"strain_domain", deform_help, deform_keywords() + interval + group,
                             Forces::do_not_depend_on_it,
                             [&session](const Arguments& a, const std::string&, Groups carried) {
                               session.require_box(a);
                               return deform(session, a, carried, a["every_time_steps"].integer());
                             }});
}

}  // namespace scree
