#include "parallel/checksum.hpp"

#include <zlib.h>

#include "parallel/ranks.hpp"

namespace scree {

Checksum::Checksum(std::span<const std::byte> bytes)
    : value_(static_cast<std::int64_t>(
          crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()))),
      length_(std::ssize(bytes)) {}

Checksum Checksum::over_all_ranks() const {
  Checksum whole;
  for (const Checksum& part : ranks::gather(*this)) {
    whole.value_ =
        static_cast<std::int64_t>(crc32_combine(whole.value_, part.value_, part.length_));
    whole.length_ += part.length_;
  }
  return whole;
}

}  // namespace scree
