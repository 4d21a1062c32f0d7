#include "dialects/liggghts/styles.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"

namespace scree {
namespace {

struct StyleKind {
  const char* title;
  const char* before;
  const char* names;
};

/// What `liggghts -h` lists, and what its manual or its parser has besides.
constexpr auto style_kinds = std::to_array<StyleKind>({
    {"Commands", "",
     "angle_style atom_modify atom_style bond_coeff bond_style boundary box change_box clear "
     "coarsegraining communicate compute compute_modify create_atoms create_box delete_atoms "
     "delete_bonds dielectric dihedral_style dimension displace_atoms dump dump_modify echo "
     "fix fix_modify force_dt_reset group hard_particles if improper_style include info jump "
     "kspace_modify "
     "label lattice log mass min_modify min_style minimize modify_timing neigh_modify "
     "neigh_settings neighbor neighbor_skin newton next orient origin package pair_coeff "
     "pair_modify pair_style pair_write partition print processors quit read_data read_dump "
     "read_restart region replicate reset_timestep restart rotate run run_style run_time set "
     "shell soft_particles special_bonds suffix thermo thermo_log thermo_modify thermo_style "
     "timestep uncompute undump unfix units variable velocity write_data write_dump "
     "write_restart write_restart_on_signal"},
    {"Fix styles", "fix ID group",
     "adapt addforce ave/atom ave/correlate ave/euler ave/euler/stress ave/histo ave/spatial "
     "ave/time aveforce bond/break bond/create box/relax buoyancy check/timestep/gran "
     "check/timestep/sph concave contacthistory contacthistory/mesh contactproperty/atom "
     "contactproperty/atom/wall continuum/weighted couple/cfd couple/cfd/convection "
     "couple/cfd/convectiveImpl couple/cfd/dragforce couple/cfd/force "
     "couple/cfd/force/implicit couple/cfd/radiation couple/cfd/speciesConvection "
     "couple/lb/onetoone custom_property/global deform deform/check diam/max drag dt/reset "
     "efield enforce2d external fiber/spring/simple freeze gravity heat/gran "
     "heat/gran/conduction insert/pack insert/rate/region insert/stream lineforce "
     "massflow/mesh massflow/mesh/sieve mesh/surface mesh/surface/liquidtransfer "
     "mesh/surface/planar mesh/surface/stress mesh/surface/stress/deform "
     "mesh/surface/stress/servo momentum move move/mesh move/mesh/file move/mesh/gran "
     "multicontact/halfspace multisphere multisphere/break multisphere/nointegration "
     "neighlist/mesh nve nve/asphere nve/asphere/noforce nve/limit nve/line nve/noforce "
     "nve/sph nve/sph/stationary nve/sphere nve/superquadric particledistribution/discrete "
     "particledistribution/discrete/massbased particledistribution/discrete/numberbased "
     "particletemplate/multiplespheres particletemplate/multisphere particletemplate/sphere "
     "particletemplate/superquadric planeforce poems print property/atom "
     "property/atom/regiontracer/time property/atom/timetracer property/atom/tracer "
     "property/atom/tracer/stream property/atomtype property/atomtypepair property/global "
     "region/variable rigid rigid/nph rigid/npt rigid/nve rigid/nvt rigid/small setforce "
     "sph/density/continuity sph/density/corr sph/density/summation sph/pressure spring "
     "spring/rg spring/self store/force store/state transportequation/scalar viscous wall/gran "
     "wall/reflect wall/region wall/region/sph wall/sph"},
    {"Compute styles", "compute ID group",
     "atom/molecule bond/local centro/atom cluster/atom cna/atom com com/molecule contact/atom "
     "contact/atom/gran coord/atom coord/gran displace/atom erotate erotate/asphere "
     "erotate/multisphere erotate/sphere erotate/sphere/atom erotate/superquadric group/group "
     "gyration gyration/molecule inertia/molecule ke ke/atom ke/multisphere msd msd/molecule "
     "msd/nongauss multisphere multisphere/single nparticles/tracer/region pair/gran/local pe "
     "pe/atom pressure property/atom property/local property/molecule rdf reduce reduce/region "
     "reduce/sph rigid slice stress/atom temp voronoi/atom wall/gran/local"},
    {"Dump styles", "dump ID group",
     "atom/vtk custom custom/vtk custom/vtm decomposition/vtk euler/vtk image local "
     "local/gran/vtk mesh/gran/VTK mesh/stl mesh/vtk mesh/vtm movie stl xyz"},
    {"Region styles", "region ID",
     "block cone cylinder intersect mesh/tet plane prism sphere union wedge"},
    {"Pair styles", "pair_style",
     "bubble gran gran_bubble hybrid hybrid/overlay line/lj none soft sph/artVisc/tensCorr"},
    {"Normal models", "pair_style gran model",
     "edinburgh edinburgh/stiffness hertz hertz/stiffness hooke hooke/hysteresis "
     "hooke/stiffness luding thornton_ning"},
    {"Tangential models", "pair_style gran tangential", "history no_history tan_luding"},
    {"Cohesion models", "pair_style gran cohesion",
     "easo/capillary/viscous sjkr sjkr2 washino/capillary/viscous"},
    {"Rolling friction models", "pair_style gran rolling_friction", "cdt epsd epsd2 epsd3 luding"},
    {"Surface models", "pair_style gran surface", "default multicontact superquadric"},
    {"Atom styles", "atom_style",
     "atomic bond bond/gran charge convexhull ellipsoid full granular hybrid line molecular "
     "sph sph/var sphere superquadric tri"},
    {"Run styles", "run_style", "respa verlet"},
    {"Variable styles", "variable name",
     "atom atomfile delete equal file getenv index loop string uloop universe world"},
    {"Units", "units", "cgs electron lj metal micro nano real si"},
});

/// Whether a pattern goes on from these words, and has the last of them by name.
bool has_by_name(const Pattern& pattern, std::vector<Word> words) {
  const auto fitting = [&] {
    const std::optional<Pattern::Mismatch> mismatch = pattern.mismatch(words);
    return mismatch ? std::min(mismatch->word, words.size()) : words.size();
  };
  if (fitting() < words.size()) return false;
  words.back().text.clear();
  return fitting() < words.size();
}

void note_declaration(LiggghtsStyle& style, const std::string& help) {
  if (!help.starts_with(not_supported)) {
    style.support = LiggghtsStyle::Support::supported;
    style.advice.clear();
  } else if (style.support == LiggghtsStyle::Support::unknown) {
    style.support = LiggghtsStyle::Support::refused;
    style.advice = trim(std::string_view(help).substr(std::string_view(not_supported).size()));
  }
}

/// A style is part of a command's own pattern, or the value of one of its keywords.
void look_up(LiggghtsStyle& style, const Command& command) {
  const std::vector<Word> words = words_at({}, style.before + ' ' + style.name);
  if (has_by_name(command.pattern, words)) note_declaration(style, command.help);
  if (words.size() < 4 || !has_by_name(command.pattern, {words.begin(), words.end() - 2})) return;
  for (const Keyword& keyword : command.keywords) {
    if (has_by_name(keyword.pattern, {words.end() - 2, words.end()})) {
      note_declaration(style, keyword.help);
    }
  }
}

std::string section_on(const std::vector<LiggghtsStyle>& styles, const std::string& kind) {
  std::vector<std::string> supported;
  std::map<std::string, std::vector<std::string>> refused_by_advice;
  for (const LiggghtsStyle& style : styles) {
    if (style.kind != kind) continue;
    const bool works = style.support == LiggghtsStyle::Support::supported;
    (works ? supported : refused_by_advice[style.advice]).push_back('`' + style.name + '`');
  }
  std::string text = fmt::format("\n## {}\n\nSupported: {}.\n", kind, join(supported, ", "));
  if (!refused_by_advice.empty())
    text += "\n| Not supported | Reason and alternative |\n|---|---|\n";
  for (const auto& [advice, names] : refused_by_advice) {
    text += fmt::format("| {} | {} |\n", join(names, ", "), advice);
  }
  return text;
}

}  // namespace

std::vector<LiggghtsStyle> liggghts_styles(const CommandTable& table) {
  std::vector<LiggghtsStyle> styles;
  for (const StyleKind& kind : style_kinds) {
    for (const std::string_view name : split_words(kind.names)) {
      LiggghtsStyle& style =
          styles.emplace_back(LiggghtsStyle{kind.title, kind.before, std::string(name)});
      for (const CommandTable::Chapter& chapter : table.chapters()) {
        for (const Command& command : chapter.commands) look_up(style, command);
      }
    }
  }
  return styles;
}

std::string styles_page(const CommandTable& table) {
  std::string text =
      "# The styles of LIGGGHTS\n\n"
      "This page lists every command and style of LIGGGHTS-PUBLIC 3.8 and its manual, so that you "
      "can check whether a script\nwill run in Scree. Each is either supported, or refused with an "
      "error message that says what to use instead.\n\n"
      "The [command index](../commands/README.md) leads to the syntax and keywords of each "
      "supported command.\n[Coming from LIGGGHTS](../start/from-liggghts.md) describes where the "
      "results of the two programs differ.\n\n"
      "`scree help --styles` generates this page from the command declarations that the parser "
      "uses.\n";
  const std::vector<LiggghtsStyle> styles = liggghts_styles(table);
  for (const StyleKind& kind : style_kinds) text += section_on(styles, kind.title);
  return text;
}

}  // namespace scree
