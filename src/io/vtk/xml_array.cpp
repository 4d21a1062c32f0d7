#include "io/vtk/xml_array.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace scree {
namespace {

template <class Scalar>
void append_little_endian(Scalar value, std::string& bytes) {
  auto own = std::bit_cast<std::array<char, sizeof(Scalar)>>(value);
  if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(own);
  bytes.append(own.data(), own.size());
}

}  // namespace

const char* xml_type_of(const VtkArray& array) {
  if (!array.words.empty()) return "String";
  if (array.integer) return array.wide ? "Int64" : "Int32";
  return array.single ? "Float32" : "Float64";
}

XmlArray::XmlArray(VtkArray array, std::int64_t count, bool binary)
    : array_(std::move(array)),
      binary_(binary),
      text_(fmt::format(
          "<DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"{}\">\n",
          xml_type_of(array_), escaped_for_xml(array_.name), array_.components,
          binary ? "binary" : "ascii")) {
  const bool is_wide = array_.integer ? array_.wide : !array_.single;
  if (binary) append_little_endian(static_cast<std::uint32_t>(count * (is_wide ? 8 : 4)), bytes_);
}

template <class Scalar>
void XmlArray::append(const std::vector<double>& values) {
  constexpr std::size_t per_line = 6;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const auto value = static_cast<Scalar>(values[k]);
    if (binary_) {
      append_little_endian(value, bytes_);
    } else {
      fmt::format_to(std::back_inserter(text_), "{}{}", value,
                     (k + 1) % per_line == 0 ? '\n' : ' ');
    }
  }
}

void XmlArray::encode_bytes(bool are_last) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::size_t padding = are_last ? (3 - bytes_.size() % 3) % 3 : 0;
  bytes_.append(padding, '\0');
  const std::size_t whole = bytes_.size() / 3 * 3;
  const auto byte = [&](std::size_t k) -> unsigned {
    return static_cast<unsigned char>(bytes_[k]);
  };
  for (std::size_t k = 0; k < whole; k += 3) {
    const unsigned bits = byte(k) << 16U | byte(k + 1) << 8U | byte(k + 2);
    for (const unsigned shift : {18U, 12U, 6U, 0U}) text_ += digits[bits >> shift & 63U];
  }
  std::fill_n(text_.rbegin(), padding, '=');
  bytes_.erase(0, whole);
}

std::string XmlArray::text_of(const std::vector<double>& values, bool are_last) {
  if (array_.integer) {
    array_.wide ? append<std::int64_t>(values) : append<std::int32_t>(values);
  } else {
    array_.single ? append<float>(values) : append<double>(values);
  }
  if (binary_) encode_bytes(are_last);
  if (are_last) text_ += "\n</DataArray>\n";
  return std::exchange(text_, {});
}

}  // namespace scree
