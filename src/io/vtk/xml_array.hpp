#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/vtk/vtk.hpp"

namespace scree {

const char* xml_type_of(const VtkArray& array);

/// Makes the text of an uncompressed `DataArray` element a part at a time. The library can only
/// write a whole array.
class XmlArray {
 public:
  /// The bytes of a binary array are counted in 32 bits.
  static constexpr std::int64_t most_values = (std::int64_t{1} << 29) - 1;

  /// The array gives only the name and the type of `count` values, which must be numbers.
  XmlArray(VtkArray array, std::int64_t count, bool binary);

  /// The text for the next values, with the opening tag before the first.
  std::string text_of(const std::vector<double>& values, bool are_last);

 private:
  template <class Scalar>
  void append(const std::vector<double>& values);
  void encode_bytes(bool are_last);

  VtkArray array_;
  bool binary_;
  std::string text_;
  /// Base64 takes them three at a time.
  std::string bytes_;
};

}  // namespace scree
