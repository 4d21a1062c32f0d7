#include "io/keywords.hpp"

#include <array>
#include <ctime>
#include <variant>

#include "analysis/bulk_measures.hpp"
#include "analysis/total_formulas.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "parallel/ranks.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

using S = const Engine&;

struct Keyword {
  enum class Kind : std::uint8_t { real, integer, extensive, time_of_day };

  std::string_view name;
  std::string_view label;
  std::variant<double (*)(S), ParticleTotal::Kind> source;
  Kind kind = Kind::real;
};

double elapsed(S s) { return static_cast<double>(s.clock().step - s.progress().first_step); }
/// One clock for all ranks, or an `if` on it could part their ways.
double seconds(S s) { return ranks::from_root(s.progress().seconds()); }
double steps_per_second(S s) { return elapsed(s) > 0 ? elapsed(s) / seconds(s) : 0; }

double timestep(S s) {
  if (s.setup().auto_timestep && !s.clock().varies && s.clock().step == 0) {
    throw Error(
        "an automatic time step is not known until a run has begun; to run for a given time, use "
        "'simulate time'");
  }
  return s.clock().dt;
}

double seconds_left(S s) {
  const auto steps_left =
      std::min(s.progress().steps_left(s.clock()), static_cast<double>(endless));
  return elapsed(s) > 0 ? steps_left / steps_per_second(s) : 0;
}

double seconds_since_midnight(S /*s*/) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return ranks::from_root(3600.0 * local.tm_hour + 60.0 * local.tm_min + local.tm_sec);
}

double bond_count(S s) { return static_cast<double>(s.bond_count(false)); }

double box_volume(S s) { return s.setup().cell.measure(s.bounds()); }

/// As `compute pressure` has it with `thermo_temp`.
template <std::size_t component>
double box_pressure(S s) {
  Sample sample(s, {});
  return mean_stress(sample, {.walls = false, .is_comoving = false})[component];
}

Vec3 box_edge(S s, int k) {
  const Vec3 size = s.bounds().size();
  const Tilt& tilt = s.setup().cell.tilt;
  return std::array<Vec3, 3>{{{size.x, 0, 0}, {tilt.xy, size.y, 0}, {tilt.xz, tilt.yz, size.z}}}[k];
}

double degrees_between_edges(S s, int one, int other) {
  const Vec3 a = box_edge(s, one);
  const Vec3 b = box_edge(s, other);
  return std::atan2(norm(cross(a, b)), dot(a, b)) / radians(1);
}

using enum Keyword::Kind;
using Total = ParticleTotal::Kind;
constexpr std::array keywords{
    Keyword{"step", "Step", [](S s) { return static_cast<double>(s.clock().step); }, integer},
    Keyword{"elapsed", "Elapsed", elapsed, integer},
    Keyword{"elaplong", "Elaplong",
            [](S s) { return static_cast<double>(s.clock().step - s.progress().span.first); },
            integer},
    Keyword{"dt", "Dt", timestep},
    Keyword{"time", "Time", [](S s) { return s.clock().time(); }},
    Keyword{"cpu", "CPU", [](S s) { return elapsed(s) > 0 ? seconds(s) : 0; }},
    Keyword{"spcpu", "S/CPU", steps_per_second},
    Keyword{"tpcpu", "T/CPU", [](S s) { return steps_per_second(s) * s.clock().dt; }},
    Keyword{"cpuremain", "CPULeft", seconds_left},
    Keyword{"timestamp", "Timestamp", seconds_since_midnight, time_of_day},
    Keyword{"part", "Part", [](S /*s*/) { return 0.0; }, integer},
    Keyword{"atoms", "Atoms", Total::count, integer},
    Keyword{"particles", "Particles", Total::count, integer},
    Keyword{"numbonds", "NumBonds", bond_count, integer},
    Keyword{"numbond", "NumBond", bond_count, integer},
    Keyword{"cu", "Cu",
            [](S s) { return steps_per_second(s) * static_cast<double>(count(s.particles())); }},
    Keyword{"rke", "rke", Total::rotational_energy, extensive},
    Keyword{"ke", "KinEng", Total::kinetic_energy, extensive},
    Keyword{"erotate", "RotEng", Total::rotational_energy, extensive},
    Keyword{"fmax", "Fmax", [](S s) { return greatest_force_component(s.particles()); }},
    Keyword{"fnorm", "Fnorm", Total::force_norm},
    Keyword{"vol", "Volume", box_volume},
    Keyword{"density", "Density", [](S s) { return total_mass(s.particles()) / box_volume(s); }},
    Keyword{"lx", "Lx", [](S s) { return s.bounds().size().x; }},
    Keyword{"ly", "Ly", [](S s) { return s.bounds().size().y; }},
    Keyword{"lz", "Lz", [](S s) { return s.bounds().size().z; }},
    Keyword{"xlo", "Xlo", [](S s) { return s.bounds().low.x; }},
    Keyword{"xhi", "Xhi", [](S s) { return s.bounds().high.x; }},
    Keyword{"ylo", "Ylo", [](S s) { return s.bounds().low.y; }},
    Keyword{"yhi", "Yhi", [](S s) { return s.bounds().high.y; }},
    Keyword{"zlo", "Zlo", [](S s) { return s.bounds().low.z; }},
    Keyword{"zhi", "Zhi", [](S s) { return s.bounds().high.z; }},
    Keyword{"xy", "Xy", [](S s) { return s.setup().cell.tilt.xy; }},
    Keyword{"xz", "Xz", [](S s) { return s.setup().cell.tilt.xz; }},
    Keyword{"yz", "Yz", [](S s) { return s.setup().cell.tilt.yz; }},
    Keyword{"cella", "Cella", [](S s) { return norm(box_edge(s, 0)); }},
    Keyword{"cellb", "Cellb", [](S s) { return norm(box_edge(s, 1)); }},
    Keyword{"cellc", "Cellc", [](S s) { return norm(box_edge(s, 2)); }},
    Keyword{"cellalpha", "CellAlpha", [](S s) { return degrees_between_edges(s, 1, 2); }},
    Keyword{"cellbeta", "CellBeta", [](S s) { return degrees_between_edges(s, 0, 2); }},
    Keyword{"cellgamma", "CellGamma", [](S s) { return degrees_between_edges(s, 0, 1); }},
    Keyword{"pxx", "Pxx", box_pressure<0>},
    Keyword{"pyy", "Pyy", box_pressure<1>},
    Keyword{"pzz", "Pzz", box_pressure<2>},
    Keyword{"pxy", "Pxy", box_pressure<3>},
    Keyword{"pxz", "Pxz", box_pressure<4>},
    Keyword{"pyz", "Pyz", box_pressure<5>},
};

}  // namespace

std::optional<Column> thermo_keyword(std::string_view word, const Engine& simulation) {
  const Keyword* keyword = find_named(keywords, word);
  // A column may also be asked for by its heading.
  for (const Keyword& other : keywords) {
    if (keyword == nullptr && other.label == word) keyword = &other;
  }
  if (keyword == nullptr) return std::nullopt;
  const auto compile = [keyword, &simulation] {
    const bool about_time =
        keyword->name == "step" || keyword->name == "dt" || keyword->name == "time";
    if (!about_time && simulation.setup().type_count == 0) {
      throw Error(Missing::box(), "'{}' has no value before the box is defined", keyword->name);
    }
    if (const Total* total = std::get_if<Total>(&keyword->source)) {
      return formula_for({*total}, simulation);
    }
    const auto read = [keyword, &simulation] { return std::get<0>(keyword->source)(simulation); };
    return about_time || keyword->name.starts_with("elap") ? Formula::clock_input(read)
                                                           : Formula::input(read);
  };
  return Column{std::string(keyword->label), Expression(compile), keyword->kind == integer,
                keyword->kind == extensive, keyword->kind == time_of_day};
}

std::string as_time_of_day(double seconds) {
  const auto whole = static_cast<int>(seconds);
  return fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::vector<std::string> thermo_keywords() { return names_in(keywords); }

}  // namespace scree
