#include "dialects/aspherix/commands.hpp"
#include "dialects/aspherix/mesh_module.hpp"
#include "dialects/aspherix/motion.hpp"
#include "dialects/common/dynamics/declared_styles.hpp"
#include "dialects/common/walls/drives.hpp"
#include "walls/modules/module_fix.hpp"
#include "walls/modules/module_styles.hpp"

namespace scree::aspherix {
namespace {

template <class Settings>
std::unique_ptr<Fix> module_of(Settings settings) {
  auto module = std::make_unique<ModuleDefinition>();
  module->settings = std::move(settings);
  return module;
}

std::vector<Keyword> servo_keywords() {
  return std::vector<Keyword>{
             {"center_of_mass <x:vector>",
              "The point that moves with the wall, after any scaling and rotation. Required."},
             {"maximum_velocity <speed:positive>",
              "The speed limit of the wall's fastest point, below skin / (2 dt). Required."},
             {"axis <x:vector>", "The direction of motion, or the axis of rotation.", "(0,0,-1)"}} +
         servo_control_keywords();
}

std::unique_ptr<Fix> make_servo(Session& session, const Arguments& a) {
  std::ignore = a.clause("target_val");
  ServoSettings servo = servo_control_from(session, a);
  servo.centre = a.clause("center_of_mass").vector();
  servo.top_speed = a["maximum_velocity"].real();
  servo.is_restricted = true;
  return module_of(std::move(servo));
}

std::vector<Keyword> free_body_keywords() {
  return {{"mass <mass:positive>", "Required."},
          {"center_of_mass <x:vector>", "Required."},
          {"moment_of_inertia principal <x:vector> off_diagonal <products:vector>",
           "The tensor's entries xx, yy, zz and xy, xz, yz. Required."},
          {"velocity <x:vector>", "At the start.", "(0,0,0)"},
          {"angular_momentum <x:vector>", "At the start.", "(0,0,0)"},
          {"limit_vel <speed:positive>", "A limit on the centre's speed."},
          {"external_force <x:values>", "It acts at the centre.", "(0,0,0)"},
          {"movement_axis <x:vector>", "It moves only along this."},
          {"rotation_axis <x:vector>", "It turns only about this."},
          {"forceflags <x:vector>",
           "With a 0, no force acts along that axis, and the body keeps its `velocity` there.",
           "(1,1,1)"},
          {"torqueflags <x:vector>",
           "With a 0, it keeps its first angular velocity about that axis.", "(1,1,1)"},
          {"suspension", "Ties it to where it starts. Requires the next four."},
          {"k_t <stiffness:nonnegative>", "Force per distance."},
          {"c_t <damping:nonnegative>", "Force per speed."},
          {"k_r <stiffness:nonnegative>", "Torque per radian."},
          {"c_r <damping:nonnegative>", "Torque per angular velocity."},
          {"negative_angle_limit <degrees>", "A stop, from -180 to 0. Needs `rotation_axis`."},
          {"positive_angle_limit <degrees>", "A stop, from 0 to 180."}};
}

Vec3 zeros_and_ones(const Clause& clause) {
  for (const Value& flag : clause.values) {
    if (flag.real() != 0 && flag.real() != 1) flag.place.fail("a flag is 0 or 1");
  }
  return clause.vector();
}

double angle_limit(const Arguments& a, const char* keyword, double sign) {
  if (!a.has(keyword)) return sign * infinity;
  if (!a.has("rotation_axis")) {
    a.clause(keyword).place.fail("a limit on the angle needs a rotation_axis");
  }
  const double degrees = sign * a[keyword].real();
  if (degrees < 0 || degrees > 180) {
    a[keyword].place.fail(fmt::format("this must be from 0 to {}", sign * 180));
  }
  return sign * radians(degrees);
}

std::unique_ptr<Fix> make_free_body(Session& session, const Arguments& a) {
  FreeBodyProperties body{.mass = a["mass"].real(),
                          .centre = a.clause("center_of_mass").vector(),
                          .inertia = a.clause("moment_of_inertia").vector(),
                          .inertia_products = a.clause("moment_of_inertia").vector("products"),
                          .velocity = a.clause("velocity").vector(),
                          .angular_momentum = a.clause("angular_momentum").vector(),
                          .top_speed = a.optional_real("limit_vel").value_or(infinity),
                          .may_move = zeros_and_ones(a.clause("forceflags")),
                          .may_turn = zeros_and_ones(a.clause("torqueflags")),
                          .least_angle = angle_limit(a, "negative_angle_limit", -1),
                          .greatest_angle = angle_limit(a, "positive_angle_limit", 1)};
  if (a.has("movement_axis")) body.movement_axis = a.clause("movement_axis").direction();
  if (a.has("rotation_axis")) body.rotation_axis = a.clause("rotation_axis").direction();
  if (a.has("suspension") || a.has("k_t") || a.has("c_t") || a.has("k_r") || a.has("c_r")) {
    body.translation = {a["k_t"].real(), a["c_t"].real()};
    body.rotation = {a["k_r"].real(), a["c_r"].real()};
  }
  FreeBodySettings settings{body, global_vector(session, a.clause("external_force"))};
  const FreeBody checked(settings);
  return module_of(std::move(settings));
}

std::unique_ptr<Fix> define_wear(const Arguments& a) {
  if (a["model"].text == "off") return std::make_unique<ModuleDefinition>();
  if (a["sum_wear_output"].text == "mass") std::ignore = a.clause("density");
  return module_of(WearSettings{
      a["model"].text == "finnie" ? WearSettings::Law::finnie : WearSettings::Law::archard,
      a.optional_real("density")});
}

std::vector<std::string> meshes_of(const Arguments& a) {
  return a.has("meshes") ? texts_of(a.clause("meshes").values) : std::vector<std::string>();
}

void add_module(Session& session, const std::string& style, const std::string& help,
                const std::vector<Keyword>& keywords,
                const std::function<std::unique_ptr<Fix>(const Arguments&)>& make) {
  const auto make_named = [&session, make](const Arguments& a, const std::string&, Groups) {
    const std::string& id = a["id"].text;
    std::unique_ptr<Fix> part = make(a);
    auto* module = dynamic_cast<ModuleDefinition*>(part.get());
    if (module == nullptr) return part;
    if (const ModuleDefinition* earlier = find_module(session, id)) {
      module->take_place_of(*earlier, text_of(*session.definitions.words_of(id)) == a.text());
    }
    if (session.replaying) module->allow_idleness();
    return part;
  };
  add_keyword_fix(session,
                  {"mesh_module " + style, help, keywords, Forces::depend_on_it, make_named});
}

}  // namespace

void add_module_commands(Session& session) {
  add_module(session, "servo",
             "Moves a mesh until it carries a target load; see [servo "
             "walls](guides/servos.md). The mesh's results 10 to 12 are `xcm`, `ycm`, `zcm`.",
             servo_keywords(), [&session](const Arguments& a) { return make_servo(session, a); });
  add_module(session, "motion", "Moves meshes [as prescribed](guides/motions.md). Several motions add up.",
             motion_keywords(),
             [&session](const Arguments& a) { return motion_from(session, a, meshes_of(a)); });
  add_module(session, "drive", drive_help,
             std::vector<Keyword>{{"meshes <meshes:list>",
                                   "The walls to drive, besides those that list this module."}} +
                 drive_keywords(),
             [&session](const Arguments& a) { return drive_from(session, a, meshes_of(a)); });
  add_module(session, "6dof",
             "Makes a mesh a [free body](theory/walls.md#free-bodies). Its results 10 to 12 are `xcm`, "
             "`ycm`, `zcm`.",
             free_body_keywords(),
             [&session](const Arguments& a) { return make_free_body(session, a); });
  add_module(session, "wear",
             "Adds up [wear](theory/walls.md#walls). The mesh gets the results `eroded_volume` and, "
             "with a density, `eroded_mass`.",
             {{"model <law:finnie|archard|off>", "Required."},
              refused("model <law:finnie_unresolved|deformation|combined>",
                      "Use `finnie` for the wear of impacts, or `archard` for that of sliding."),
              {"sum_wear_output <kind:volume|mass>", "`mass` requires a density.", "volume"},
              {"density <density:positive>", "That of the wall."}},
             define_wear);
  add_module(session, "liquidtransfer",
             "Makes a [wet mesh](theory/contact-laws.md#wet-walls), which trades liquid with the particles "
             "through `washino` bridges. The mesh gets the result `liquid_volume`.",
             liquid_transfer_keywords(),
             [](const Arguments& a) { return module_of(liquid_transfer_from(a)); });
  for (const ModuleStyle& style : module_styles()) {
    const Keyword meshes{"meshes <meshes:list>",
                         "Its meshes, besides those that list this module."};
    add_module(session, style.declaration.name, style.declaration.help,
               keywords_of(style.declaration, meshes), [style](const Arguments& a) {
                 return std::make_unique<ModuleFix>(
                     std::bind_front(style.make, numbers_for(style.declaration, a)), meshes_of(a));
               });
  }
  add_refused(session, "mesh_module deform",
              "A mesh keeps its shape. `mesh_module wear` gives the depth of wear, and the "
              "`radius` of `mesh_module drive` widens a cylinder.");
  add_refused(session, "mesh_module 6dofexternal",
              "Use `mesh_module 6dof` for a free body, or `mesh_module motion` with `file` for "
              "a motion that another program has computed.");
  add_refused(session, "mesh_module heattransfer",
              "A mesh has one fixed temperature: give it the keyword `temperature`.");
  add(session, {"mesh module <word:word+>",
                "The same as `mesh_module`.",
                {},
                [&session](const Arguments& a) {
                  std::vector<Word> words(a.words.begin() + 1, a.words.end());
                  words[0].text = "mesh_module";
                  session.interpreter.commands().execute(words);
                }});
}

}  // namespace scree::aspherix
