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
              "A point that moves with the wall, given where it lies once the mesh has been "
              "scaled, shifted and rotated. Under torque control, the axis of rotation passes "
              "through it. Required."},
             {"maximum_velocity <speed:positive>",
              "The speed limit of the fastest point of the wall. It must be below the neighbour "
              "list's skin divided by twice the time step. Required."},
             {"axis <x:vector>",
              "The direction in which the wall moves, or the axis about which it rotates under "
              "torque control.",
              "(0,0,-1)"}} +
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
  return {
      {"mass <mass:positive>", "The mass of the body. Required."},
      {"center_of_mass <x:vector>", "The initial position of the body's centre of mass. Required."},
      {"moment_of_inertia principal <x:vector> off_diagonal <products:vector>",
       "The inertia tensor about the centre of mass: first the entries xx, yy and zz, then xy, xz "
       "and yz. Required."},
      {"velocity <x:vector>", "The initial velocity of the centre of mass.", "(0,0,0)"},
      {"angular_momentum <x:vector>", "The initial angular momentum of the body.", "(0,0,0)"},
      {"limit_vel <speed:positive>", "An upper limit on the speed of the centre of mass."},
      {"external_force <x:values>",
       "A further force on the body, which acts at its centre of mass.", "(0,0,0)"},
      {"movement_axis <x:vector>", "Restricts the translation of the body to this direction."},
      {"rotation_axis <x:vector>", "Restricts the rotation of the body to this axis."},
      {"forceflags <x:vector>",
       "A 1 or a 0 for each of x, y and z. With a 0, no force acts along that axis, so the body "
       "keeps that component of its `velocity`.",
       "(1,1,1)"},
      {"torqueflags <x:vector>",
       "A 1 or a 0 for each of x, y and z. With a 0, the body keeps its initial angular velocity "
       "about that axis.",
       "(1,1,1)"},
      {"suspension",
       "Ties the body to its initial position and orientation with springs and dampers. It "
       "requires `k_t`, `c_t`, `k_r` and `c_r`."},
      {"k_t <stiffness:nonnegative>",
       "The translational stiffness of the suspension, a force per unit displacement."},
      {"c_t <damping:nonnegative>",
       "The translational damping of the suspension, a force per unit velocity."},
      {"k_r <stiffness:nonnegative>",
       "The rotational stiffness of the suspension, a torque per radian."},
      {"c_r <damping:nonnegative>",
       "The rotational damping of the suspension, a torque per unit angular velocity."},
      {"negative_angle_limit <degrees>",
       "The angle, from -180 to 0 degrees, at which a stop halts the rotation in the negative "
       "direction. It requires `rotation_axis`."},
      {"positive_angle_limit <degrees>",
       "The angle, from 0 to 180 degrees, at which a stop halts the rotation in the positive "
       "direction. It requires `rotation_axis`."}};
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
             "Defines a servo controller, which moves a mesh along or about an axis until the mesh "
             "exerts a target force, stress or torque on the particles.\n\n"
             "Give the module an `id` and a `target_val`, and list it in the `mesh_modules` of a "
             "[mesh](commands/keyword/mesh.md) that is defined after it. `mode stiffness` needs no "
             "tuning; see [servo walls](guides/servos.md#servos). "
             "[modify_command](commands/keyword/modify_command.md) changes the target between "
             "runs. To control several degrees of freedom, or a primitive wall, use [mesh_module "
             "drive](commands/keyword/mesh_module_drive.md).\n\n"
             "The mesh gains the results `xcm`, `ycm` and `zcm` (numbers 10 to 12), which are the "
             "present position of `center_of_mass`.",
             servo_keywords(), [&session](const Arguments& a) { return make_servo(session, a); });
  add_module(
      session, "motion",
      "Moves meshes or primitive walls along a prescribed path, whatever the load on them.\n\n"
      "Give the module an `id` and one kind of [motion](guides/motions.md): a style with its "
      "keywords, a `file`, or `follow/6dof`. Name the walls in `meshes`, or list the module in "
      "their `mesh_modules`. Several motions of one wall add up, and act in the order of the "
      "script. [disable_command](commands/keyword/disable_command.md) ends a motion.",
      motion_keywords(),
      [&session](const Arguments& a) { return motion_from(session, a, meshes_of(a)); });
  add_module(session, "drive", drive_help,
             std::vector<Keyword>{{"meshes <meshes:list>",
                                   "The meshes or primitive walls to drive, in addition to those "
                                   "that list this module in `mesh_modules`."}} +
                 drive_keywords(),
             [&session](const Arguments& a) { return drive_from(session, a, meshes_of(a)); });
  add_module(session, "6dof",
             "Makes a mesh a rigid body with six degrees of freedom, which moves under its "
             "contacts with the particles, gravity and an external force.\n\n"
             "Give the module an `id`, and list it in the `mesh_modules` of a "
             "[mesh](commands/keyword/mesh.md) that is defined after it. The [free "
             "body](theory/walls.md#free-bodies) touches only particles, and passes through other "
             "walls. See also the rules for [locked axes and "
             "restarts](reference/keyword-dialect.md#free-bodies).\n\n"
             "The mesh gains the results `xcm`, `ycm` and `zcm` (numbers 10 to 12), which are the "
             "present position of the centre of mass.",
             free_body_keywords(),
             [&session](const Arguments& a) { return make_free_body(session, a); });
  add_module(session, "wear",
             "Accumulates the depth of wear that particles cause on each triangle of a mesh.\n\n"
             "Give the module an `id`, and list it in the `mesh_modules` of a "
             "[mesh](commands/keyword/mesh.md) that is defined after it. The shape of the mesh "
             "does not change. The [wear laws](theory/walls.md#walls) take `k_finnie`, or "
             "`k_archard` and the wall's `hardness`, from the materials.\n\n"
             "The depth is the mesh field `wear` in output files. The mesh gains the result "
             "`eroded_volume`, and also `eroded_mass` if `density` is given.",
             {{"model <law:finnie|archard|off>",
               "The wear law: `finnie` for erosion by impacts, `archard` for abrasion by sliding, "
               "or `off` for none. Required."},
              refused("model <law:finnie_unresolved|deformation|combined>",
                      "Use `finnie` for the wear of impacts, or `archard` for that of sliding."),
              {"sum_wear_output <kind:volume|mass>",
               "With `mass`, the keyword `density` is required. The eroded volume is reported in "
               "either case.",
               "volume"},
              {"density <density:positive>",
               "The density of the wall, which converts the eroded volume to a mass."}},
             define_wear);
  add_module(
      session, "liquidtransfer",
      "Gives a mesh a liquid film, which exchanges liquid with the particles through liquid "
      "bridges.\n\n"
      "Give the module an `id`, and list it in the `mesh_modules` of a "
      "[mesh](commands/keyword/mesh.md) that is defined after it. The [wet "
      "wall](theory/contact-laws.md#wet-walls) needs `cohesion washino/capillary/viscous` in the "
      "[wall_contact_model](commands/keyword/wall_contact_model.md).\n\n"
      "The mesh gains the result `liquid_volume`, which is the volume of the liquid that it holds.",
      liquid_transfer_keywords(),
      [](const Arguments& a) { return module_of(liquid_transfer_from(a)); });
  for (const ModuleStyle& style : module_styles()) {
    const Keyword meshes{"meshes <meshes:list>",
                         "The meshes on which the module acts, in addition to those that list it "
                         "in `mesh_modules`."};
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
                "This is another spelling of `mesh_module`, with a blank in place of the "
                "underscore. It takes the same styles and keywords, such as those of [mesh_module "
                "motion](commands/keyword/mesh_module_motion.md).",
                {},
                [&session](const Arguments& a) {
                  std::vector<Word> words(a.words.begin() + 1, a.words.end());
                  words[0].text = "mesh_module";
                  session.interpreter.commands().execute(words);
                }});
}

}  // namespace scree::aspherix
