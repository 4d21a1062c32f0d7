// The arrays of a legacy file, which the library can only write whole.

#include <algorithm>
#include <bit>
#include <charconv>

#include "io/vtk/vtk.hpp"

namespace scree {
namespace {

/// With the digits that VTK 9.1 gives.
std::string as_text(const VtkArray& array) {
  constexpr std::size_t per_line = 9;
  constexpr std::size_t longest = 24;
  std::string text(longest * array.values.size(), ' ');
  char* end = text.data();
  for (std::size_t k = 0; k < array.values.size(); ++k) {
    const double value = array.values[k];
    if (array.integer) {
      end = std::to_chars(end, end + longest, static_cast<std::int64_t>(value)).ptr;
    } else {
      end = std::to_chars(end, end + longest, array.single ? static_cast<float>(value) : value,
                          std::chars_format::general, array.single ? 6 : 11)
                .ptr;
    }
    ++end;
    if (k % per_line == per_line - 1) *end++ = '\n';
  }
  text.resize(end - text.data());
  return text;
}

template <class Scalar>
std::string as_big_endian(const VtkArray& array) {
  std::string bytes(sizeof(Scalar) * array.values.size(), '\0');
  auto end = bytes.begin();
  for (const double value : array.values) {
    auto own = std::bit_cast<std::array<char, sizeof(Scalar)>>(static_cast<Scalar>(value));
    if constexpr (std::endian::native == std::endian::little) std::ranges::reverse(own);
    end = std::ranges::copy(own, end).out;
  }
  return bytes;
}

template <class Scalar>
std::pair<std::string, std::string> encode(const char* type, const VtkArray& array, bool binary) {
  return {type, binary ? as_big_endian<Scalar>(array) : as_text(array)};
}

}  // namespace

std::pair<std::string, std::string> to_legacy_vtk(const VtkArray& array, bool binary) {
  if (array.single) return encode<float>("float", array, binary);
  if (!array.integer) return encode<double>("double", array, binary);
  return needs_64_bits(array) ? encode<std::int64_t>("vtktypeint64", array, binary)
                              : encode<std::int32_t>("int", array, binary);
}

}  // namespace scree
