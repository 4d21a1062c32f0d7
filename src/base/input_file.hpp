#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace scree {

/// A file to read from start to end, unpacked if it is compressed with gzip. Every failure is an
/// error. Damage to a compressed file may show only at its end, where its checksum is.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  ~InputFile();

  /// The next bytes. There are fewer than `count` only at the end of the file.
  std::string read(std::size_t count);
  /// All that is left. A pipe or a compressed file may not give more than `limits::script_bytes`.
  std::string read_rest();
  /// Checks the rest of a compressed file for damage.
  void finish();

 private:
  /// Holds zlib's handle, so that this header need not include zlib.h.
  struct Stream;

  std::string path_;
  std::unique_ptr<Stream> stream_;
};

}  // namespace scree
