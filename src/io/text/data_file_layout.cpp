#include "io/text/data_file_layout.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "particles/capacity.hpp"

namespace scree {
namespace {

/// Those of LAMMPS and LIGGGHTS whose rows are not a sphere's.
constexpr std::string_view other_atom_styles =
    "amoeba angle atomic body bond bond/gran bpm/sphere charge dielectric dipole dpd edpd electron "
    "ellipsoid full line mdpd meso molecular oxdna peri rheo rheo/thermal smd sph sph/var "
    "spin tdpd template tri wavepacket";

bool is_listed(std::string_view list, std::string_view word) {
  return std::ranges::count(split_words(list), word) > 0;
}

std::string plain_style(std::string_view word) {
  std::string style = lowercase(word);
  if (style.ends_with("/kk")) style.resize(style.size() - 3);
  return style == "granular" ? "sphere" : style;
}

Vec3 first_three(const LineReader& reader) {
  return {reader.real(0), reader.real(1), reader.real(2)};
}

}  // namespace

void DataFileHeader::read_count(const LineReader& reader) {
  const std::vector<std::string_view>& words = reader.words();
  const std::string what = join({words.begin() + 1, words.end()});
  if (what == "atoms" || what == "clumps") {
    const std::int64_t count = reader.integer(0);
    if (count < 0) reader.fail("the number of {} cannot be negative", what);
    reader.on_this_line([&] { require_room_for(static_cast<double>(count)); });
    (what == "atoms" ? atoms : clumps) = count;
  } else if (what == "bonds") {
    bonds = reader.integer(0);
    if (bonds < 0) reader.fail("the number of bonds cannot be negative");
  } else if (what == "atom types") {
    types = reader.integer(0);
    if (types < 1 || types > limits::types) {
      reader.fail("the number of types must be from 1 to {}", limits::types);
    }
  } else if (is_listed("angles dihedrals impropers ellipsoids lines triangles bodies", what)) {
    if (reader.integer(0) == 0) return;
    reader.fail("{} are not supported; write the file with spheres alone", what);
  } else {
    // These only make room.
    const bool is_room = (words.size() == 3 && words[2] == "types" && words[1] != "atom") ||
                         (what.starts_with("extra ") && what.ends_with(" per atom"));
    if (is_room || (words.size() <= 3 && reader.real(0) == 0)) return;
    reader.fail(
        "this header line is not supported: only atoms, atom types, bonds, bounds and tilts are");
  }
}

void DataFileHeader::read_line(const LineReader& reader) {
  const std::vector<std::string_view>& words = reader.words();
  const std::string_view last = words.back();
  if (words.size() == 4 && is_listed("xhi yhi zhi", last)) {
    const int axis = last[0] - 'x';
    box.low[axis] = reader.real(0);
    box.high[axis] = reader.real(1);
    if (box.low[axis] >= box.high[axis]) reader.fail("the lower bound must be the smaller one");
  } else if (words.size() == 6 && words[3] == "xy" && words[4] == "xz" && last == "yz") {
    tilt = {reader.real(0), reader.real(1), reader.real(2)};
  } else if (words.size() == 4 && is_listed("avec bvec cvec", last)) {
    edges_[last[0] - 'a'] = first_three(reader);
  } else if (words.size() == 5 && words[3] == "abc" && last == "origin") {
    origin_ = first_three(reader);
  } else {
    read_count(reader);
  }
}

void DataFileHeader::take_box_from_edges(const LineReader& reader,
                                         std::vector<std::string>& warnings) {
  if (tilt || box.low != Bounds{}.low) reader.fail("the header gives the box in two ways");
  std::array<Vec3, 3> edges{};
  for (int k = 0; k < 3; ++k) edges[k] = edges_[k].value_or(Vec3{});
  auto& [a, b, c] = edges;
  if (!(dot(cross(a, b), c) > 0)) reader.fail("avec, bvec and cvec must span a right-handed box");
  if (a.x < 0 || b.y < 0 || a.y != 0 || a.z != 0 || b.z != 0) {
    const Vec3 along = unit_or_zero(a);
    const Vec3 normal = unit_or_zero(cross(a, b));
    new_axes_ = {along, cross(normal, along), normal};
    for (Vec3& edge : edges) {
      edge = turned_vector(edge);
      for (int k = 0; k < 3; ++k) {
        if (std::abs(edge[k]) < 1e-14 * norm(edge)) edge[k] = 0;
      }
    }
    warnings.emplace_back("the box and its particles are rotated so that avec lies along x");
  }
  box = {origin_, origin_ + Vec3{a.x, b.y, c.z}};
  if (b.x != 0 || c.x != 0 || c.y != 0) tilt = {b.x, c.x, c.y};
}

void DataFileHeader::complete(const LineReader& reader, int dimension,
                              std::vector<std::string>& warnings) {
  if (types == 0) reader.fail("the header lacks the line 'N atom types'");
  if (edges_[0] || edges_[1] || edges_[2]) take_box_from_edges(reader, warnings);
  for (int k = 0; k < 3; ++k) {
    if (box.low[k] < box.high[k]) continue;
    box.high[k] = 0.5;
    box.low[k] = -0.5;
    if (k >= dimension) continue;
    warnings.push_back(fmt::format(
        "the header lacks '{0}lo {0}hi', so these bounds are set to -0.5 and 0.5", "xyz"[k]));
  }
}

Vec3 DataFileHeader::turned_vector(const Vec3& vector) const {
  if (!new_axes_) return vector;
  const auto& [x, y, z] = *new_axes_;
  return {dot(x, vector), dot(y, vector), dot(z, vector)};
}

Vec3 DataFileHeader::turned_point(const Vec3& point) const {
  return new_axes_ ? origin_ + turned_vector(point - origin_) : point;
}

AtomColumns hybrid_columns(const LineReader& reader, const std::vector<std::string>& styles) {
  std::vector<std::string> names{"ID", "type", "x", "y", "z"};
  // A value that two styles have is there once.
  const auto add = [&](const char* name) {
    if (std::ranges::count(names, name) == 0) names.emplace_back(name);
    return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  };
  AtomColumns columns{.diameter = 0, .position = 2};
  for (const std::string& word : styles) {
    const std::string style = plain_style(word);
    if (!is_listed("sphere atomic molecular bond bond/gran angle charge full", style)) {
      reader.fail("the style '{}' cannot be read; write the file with the style 'sphere'",
                  printable(style));
    }
    if (is_listed("molecular bond bond/gran angle full", style)) columns.molecule = add("molecule");
    if (is_listed("charge full", style)) add("charge");
    if (style != "sphere") continue;
    columns.diameter = add("diameter");
    add("density");
  }
  if (columns.diameter == 0) {
    reader.fail("these atoms have no diameter; write the file with the style 'sphere'");
  }
  columns.count = names.size();
  columns.names = join(names, ", ");
  return columns;
}

std::optional<AtomColumns> columns_from_heading(const LineReader& reader,
                                                const std::vector<std::string>& hybrid_styles) {
  const std::vector<std::string_view> comment = split_words(reader.comment());
  const std::string style = comment.empty() ? "" : plain_style(comment[0]);
  if (style == "sphere") return AtomColumns{};
  if (style == "superquadric") return AtomColumns::of_superquadrics();
  if (style == "hybrid") {
    // OVITO names the parts, but LAMMPS does not.
    if (comment.size() > 1) return hybrid_columns(reader, {comment.begin() + 1, comment.end()});
    if (!hybrid_styles.empty()) return hybrid_columns(reader, hybrid_styles);
    reader.fail(
        "these atoms are of the style 'hybrid'; name its sub-styles in order, either after "
        "'hybrid' in this heading or with a command such as 'atom_style hybrid sphere molecular'");
  }
  // Other styles may have as many columns, with other meanings.
  if (!is_listed(other_atom_styles, style)) return std::nullopt;
  reader.fail(
      "these atoms are of the style '{}'; write the file with the style 'sphere', whose rows are "
      "ID, type, diameter, density, x, y, z",
      style);
}

}  // namespace scree
