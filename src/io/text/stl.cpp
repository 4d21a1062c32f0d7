#include "io/text/stl.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <iterator>

#include "base/files.hpp"
#include "base/line_reader.hpp"
#include "base/text.hpp"

namespace scree {
namespace {

static_assert(std::endian::native == std::endian::little, "binary STL is little-endian");

constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = title_bytes + sizeof(std::uint32_t);
constexpr std::size_t facet_bytes = 50;
/// The normal, then the corners.
using BinaryFacet = std::array<std::array<float, 3>, 4>;

/// A binary file's title may start with "solid" too, but text holds no zero byte.
bool is_binary(std::string_view bytes) {
  return !is_utf16(bytes) && bytes.size() >= header_bytes &&
         bytes.substr(title_bytes, 4 * facet_bytes).find('\0') != std::string_view::npos;
}

std::vector<Triangle> read_binary(const std::string& path, std::string_view bytes,
                                  const std::set<std::size_t>& excluded) {
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[title_bytes], sizeof count);
  const std::size_t held = (bytes.size() - header_bytes) / facet_bytes;
  if (held != count) {
    throw Error("the binary STL file '{}' announces {} triangles but holds {}", path, count, held);
  }
  std::vector<Triangle> triangles;
  triangles.reserve(count);
  for (std::size_t t = 0; t < count; ++t) {
    if (excluded.contains(t + 1)) continue;
    Triangle& triangle = triangles.emplace_back();
    BinaryFacet facet{};
    std::memcpy(facet.data(), &bytes[header_bytes + t * facet_bytes], sizeof facet);
    for (int k = 0; k < 3; ++k) {
      const Vec3 corner{facet[k + 1][0], facet[k + 1][1], facet[k + 1][2]};
      if (!std::isfinite(norm_squared(corner))) {
        throw Error("triangle {} of '{}' has a corner that is not a number", t + 1, path);
      }
      triangle.corners[k] = corner;
    }
  }
  return triangles;
}

/// From the line after `facet` to its `endfacet`.
Triangle read_facet(LineReader& reader) {
  Triangle triangle{};
  int corners = 0;
  while (reader.next()) {
    const std::string keyword = lowercase(reader.words()[0]);
    if (keyword == "vertex") {
      if (corners == 3) reader.fail("a facet has more than three vertices");
      if (reader.words().size() != 4) reader.fail("a vertex needs three coordinates");
      triangle.corners[corners++] = {reader.real(1), reader.real(2), reader.real(3)};
    } else if (keyword == "endfacet") {
      if (corners != 3) reader.fail("a facet ends without its three vertices");
      return triangle;
    } else if (keyword == "facet") {
      reader.fail("a facet starts before the last one has its 'endfacet'");
    } else if (keyword != "outer" && keyword != "endloop" && keyword != "color" &&
               keyword != "end") {
      reader.fail("'{}' has no meaning in a facet", printable(reader.words()[0]));
    }
  }
  reader.fail("the file ends inside a facet");
}

/// Some programs write it as two words, and some put the name right behind it.
bool is_endsolid(const std::vector<std::string_view>& words) {
  return lowercase(std::string(words[0]) + std::string(words.size() > 1 ? words[1] : ""))
      .starts_with("endsolid");
}

std::vector<Triangle> read_ascii(LineReader reader, const std::set<std::size_t>& excluded) {
  std::vector<Triangle> triangles;
  bool is_open = false;
  bool has_facets = false;
  while (reader.next()) {
    const std::string keyword = lowercase(reader.words()[0]);
    // Some programs put an end-of-file mark or a signature after a solid.
    const bool has_ended = !is_open && !triangles.empty();
    if (keyword == "facet") {
      const bool wanted = !excluded.contains(reader.line_number());
      const Triangle triangle = read_facet(reader);
      if (wanted) triangles.push_back(triangle);
      is_open = has_facets = true;
    } else if (is_endsolid(reader.words())) {
      is_open = has_facets = false;
    } else if (keyword.starts_with("solid")) {
      if (has_facets) reader.fail("a solid starts before the last one has its 'endsolid'");
      is_open = true;
    } else if (keyword == "vertex") {
      reader.fail("a vertex lies outside any facet");
    } else if (keyword != "color" && keyword != "end" && !has_ended) {
      reader.fail("'{}' has no meaning in an STL file", printable(reader.words()[0]));
    }
  }
  if (is_open && !triangles.empty()) {
    reader.fail(
        "the file ends without 'endsolid', so it may have been cut short; if it is complete, add "
        "that line");
  }
  return triangles;
}

/// Some programs fill the last block of a text file with zeros.
void drop_padding(std::string& bytes) {
  const std::string_view text = std::string_view(bytes).substr(0, bytes.find('\0'));
  const bool is_padding =
      bytes.find_first_not_of(std::string_view("\0\r\n\x1a", 4), text.size()) == std::string::npos;
  if (is_padding && !is_utf16(bytes)) bytes.resize(text.size());
}

}  // namespace

std::vector<Triangle> read_stl(const std::string& path, const std::set<std::size_t>& excluded) {
  std::string bytes = InputFile(path).read_rest();
  drop_padding(bytes);
  std::vector<Triangle> triangles = is_binary(bytes)
                                        ? read_binary(path, bytes, excluded)
                                        : read_ascii(LineReader(path, std::move(bytes)), excluded);
  if (triangles.empty()) throw Error("the STL file '{}' holds no triangle", path);
  return triangles;
}

std::string to_ascii_stl(const std::vector<Triangle>& triangles) {
  std::string text = "solid scree\n";
  const auto put = [&](const char* label, const Vec3& v) {
    text += fmt::format("{} {:.9g} {:.9g} {:.9g}\n", label, v.x, v.y, v.z);
  };
  for (const Triangle& triangle : triangles) {
    put("  facet normal", triangle.normal());
    text += "    outer loop\n";
    for (const Vec3& corner : triangle.corners) put("      vertex", corner);
    text += "    endloop\n  endfacet\n";
  }
  return text + "endsolid scree\n";
}

std::string to_binary_stl(const std::vector<Triangle>& triangles) {
  std::string bytes = "Scree";
  bytes.resize(header_bytes + triangles.size() * facet_bytes);
  const auto count = static_cast<std::uint32_t>(triangles.size());
  std::memcpy(&bytes[title_bytes], &count, sizeof count);
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    BinaryFacet facet{};
    for (int row = 0; row < 4; ++row) {
      const Vec3 v = row == 0 ? triangles[t].normal() : triangles[t].corners[row - 1];
      for (int k = 0; k < 3; ++k) facet[row][k] = static_cast<float>(v[k]);
    }
    std::memcpy(&bytes[header_bytes + t * facet_bytes], facet.data(), sizeof facet);
  }
  return bytes;
}

}  // namespace scree
