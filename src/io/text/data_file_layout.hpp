#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/line_reader.hpp"
#include "domain/cell.hpp"

// What a data file says about itself: its header, and the columns of its atoms.
namespace scree {

class DataFileHeader {
 public:
  void read_line(const LineReader& reader);
  /// After the last line. Adds to the warnings.
  void complete(const LineReader& reader, int dimension, std::vector<std::string>& warnings);

  /// A box that is given by its three edges is turned about its origin, so that the first lies
  /// along x and the second in the plane of x and y. These turn with it.
  [[nodiscard]] Vec3 turned_vector(const Vec3& vector) const;
  [[nodiscard]] Vec3 turned_point(const Vec3& point) const;

  std::int64_t atoms = 0;
  std::int64_t types = 0;
  std::int64_t clumps = 0;
  std::int64_t bonds = 0;
  Bounds box;
  std::optional<Tilt> tilt;

 private:
  void read_count(const LineReader& reader);
  void take_box_from_edges(const LineReader& reader, std::vector<std::string>& warnings);

  std::array<std::optional<Vec3>, 3> edges_;
  Vec3 origin_{};
  std::optional<std::array<Vec3, 3>> new_axes_;
};

/// Where the values are in a row of the section Atoms. The ID and the type come first.
struct AtomColumns {
  std::size_t diameter = 2;
  std::size_t position = 4;
  std::optional<std::size_t> molecule;
  /// Without the image flags.
  std::size_t count = 7;
  std::string names = "ID, type, diameter, density, x, y, z";
  /// The semi-axes and the exponents then follow the density, in place of a diameter.
  bool has_superquadrics = false;

  static AtomColumns of_superquadrics() {
    return {.position = 8,
            .count = 11,
            .names = "ID, type, density, a, b, c, n1, n2, x, y, z",
            .has_superquadrics = true};
  }

  [[nodiscard]] bool fits(std::size_t values) const {
    return values == count || values == count + 3;
  }
};

/// From the comment on the heading of the section, if that names a style.
std::optional<AtomColumns> columns_from_heading(const LineReader& reader,
                                                const std::vector<std::string>& hybrid_styles);
AtomColumns hybrid_columns(const LineReader& reader, const std::vector<std::string>& styles);

}  // namespace scree
