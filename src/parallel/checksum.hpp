#pragma once

#include <cstdint>
#include <span>

namespace scree {

/// The CRC-32 of some bytes, as zlib computes it.
class Checksum {
 public:
  explicit Checksum(std::span<const std::byte> bytes = {});

  [[nodiscard]] std::int64_t value() const { return value_; }
  /// Of all ranks' bytes, one rank after the other.
  [[nodiscard]] Checksum over_all_ranks() const;

 private:
  std::int64_t value_;
  std::int64_t length_;
};

}  // namespace scree
