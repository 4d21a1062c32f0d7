#include <algorithm>
#include <array>

#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

/// Commands and styles that are refused for one reason. Each list has blanks between its names.
struct Refusal {
  const char* advice;
  const char* commands = "";
  const char* fixes = "";
  const char* computes = "";
  const char* pair_styles = "";
  const char* atom_styles = "";
};

constexpr auto refusals = std::to_array<Refusal>({
    {.advice =
         "Scree is not coupled to CFD solvers or to ParScale. For simple fluid forces, use `fix "
         "viscous`, `fix buoyancy` or `fix addforce`; for heat conduction, use `fix heat/gran`.",
     .fixes = "couple/cfd couple/cfd/convection couple/cfd/convectiveImpl couple/cfd/dragforce "
              "couple/cfd/force couple/cfd/force/implicit couple/cfd/radiation "
              "couple/cfd/speciesConvection couple/lb/onetoone couple/pascal"},
    {.advice = "Scree has no SPH (smoothed particle hydrodynamics). For the effect of a fluid on "
               "grains, use `fix viscous`, `fix buoyancy`, or a liquid bridge model such as "
               "`cohesion easo/capillary/viscous`.",
     .fixes = "check/timestep/sph nve/sph nve/sph/stationary sph/density/continuity "
              "sph/density/corr sph/density/summation sph/pressure wall/region/sph wall/sph",
     .computes = "reduce/sph",
     .pair_styles = "sph/artVisc/tensCorr",
     .atom_styles = "sph sph/var"},
    {.advice = "This is for the bonds of molecules. For granular bonds, use `cohesion bond`, or "
               "`atom_style hybrid granular bond/gran` with `bond_style gran` and `fix "
               "bond/create/gran`.",
     .fixes = "bond/break bond/create fiber/spring/simple poems",
     .atom_styles = "bond bond/gran"},
    {.advice = "Use `compute pair/gran/local/bond`, or `dump bonds`.", .computes = "bond/local"},
    {.advice = "Use `atom_style superquadric` and `fix nve/superquadric`, with `fix "
               "particletemplate/superquadric` or `fix particletemplate/convex`.",
     .fixes = "concave nve/asphere nve/asphere/noforce nve/line",
     .computes = "erotate/asphere",
     .atom_styles = "convexhull ellipsoid line tri"},
    {.advice = "This is a feature of molecular dynamics. For granular materials, use `atom_style "
               "granular` and `pair_style gran`.",
     .commands = "angle_style dielectric dihedral_style improper_style kspace_modify pair_write",
     .pair_styles = "line/lj",
     .atom_styles = "atomic charge full molecular"},
    {.advice = "Particles have no charge; give the force with `fix addforce` and an atom variable.",
     .fixes = "efield"},
    {.advice = "Energy minimisation is a method of molecular dynamics. Let a packing settle with "
               "`fix damping/cundall` and `run until`, and bring it to a target stress with `fix "
               "deform/stress`.",
     .commands = "min_modify min_style minimize",
     .fixes = "box/relax"},
    {.advice = "Thermostats and barostats are features of molecular dynamics. Use `fix "
               "multisphere` for clumps, and `fix deform/stress` to control the stress.",
     .fixes = "rigid/nph rigid/npt rigid/nvt"},
    {.advice = "LIGGGHTS creates this fix internally, and Scree does not need it. Remove the line "
               "from the script.",
     .fixes = "contacthistory contacthistory/mesh contactproperty/atom contactproperty/atom/wall "
              "deform/check neighlist/mesh"},
    {.advice = "This fix takes forces from a program that is linked to LIGGGHTS. From Python or "
               "C++, set the field `applied_force` in a callback; see `fix applied/forces`.",
     .fixes = "external"},
    {.advice = "Give it as a keyword of `lattice`.", .commands = "orient origin"},
    {.advice = "This is the syntax of LIGGGHTS 2; write `pair_style gran model hertz tangential "
               "history`, or the like.",
     .pair_styles = "gran/hertz/history gran/hooke gran/hooke/history"},
    {.advice =
         "This is the syntax of LIGGGHTS 2; write `wall/gran model hertz tangential history`, "
         "or the like.",
     .fixes = "wall/gran/hertz/history wall/gran/hooke wall/gran/hooke/history"},
    {.advice = "Use `fix insert/rate/region`.", .fixes = "pour pour/legacy"},
    {.advice = "As in LIGGGHTS-PUBLIC, wear does not change the shape of a mesh. To compute the "
               "depth of wear, use `fix mesh/surface/stress` with `wear finnie`.",
     .fixes = "mesh/surface/stress/deform"},
    {.advice = "Use `mesh_module 6dof`.", .fixes = "mesh/surface/stress/6dof"},
});

void refuse_styles(Session& session, const std::string& before, std::string names,
                   const std::string& advice) {
  if (names.empty()) return;
  std::ranges::replace(names, ' ', '|');
  if (names.find('|') != std::string::npos) names = "<name:" + names + ">";
  add_refused(session, before + names, advice);
}

}  // namespace

void add_refusals(Session& session) {
  for (const Refusal& refusal : refusals) {
    refuse_styles(session, "", refusal.commands, refusal.advice);
    refuse_styles(session, "fix <ID:word> <group:word> ", refusal.fixes, refusal.advice);
    refuse_styles(session, "compute <ID:word> <group:word> ", refusal.computes, refusal.advice);
    refuse_styles(session, "pair_style ", refusal.pair_styles, refusal.advice);
    refuse_styles(session, "atom_style ", refusal.atom_styles, refusal.advice);
  }
  refuse_styles(session, "fix <ID:word> <group:word> gravity <magnitude:word> ", "gradient",
                "Give a force that varies in space with `fix addforce` and an atom variable.");
  refuse_styles(session, "run_style ", "respa",
                "Multiple time stepping is a method of molecular dynamics. For a time step that "
                "adapts during the run, use `timestep auto`.");
  refuse_styles(session, "units ", "electron metal real",
                "These are the units of molecular dynamics. Use `si`, `cgs`, `micro` or `nano`.");
}

}  // namespace scree
