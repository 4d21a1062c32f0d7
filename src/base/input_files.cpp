#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <iconv.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/finally.hpp"
#include "base/limits.hpp"
#include "base/memory_limit.hpp"

namespace scree {
namespace {

/// The bytes start with a byte-order mark, which iconv reads and drops.
std::string from_utf16(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error("cannot decode UTF-16: {}", std::strerror(errno));
  }
  const Finally close([&] { iconv_close(converter); });
  const std::size_t units = bytes.size() / 2;
  std::string text(3 * units, '\0');
  char* input = bytes.data();
  char* output = text.data();
  std::size_t input_left = 2 * units;
  std::size_t output_left = text.size();
  iconv(converter, &input, &input_left, &output, &output_left);
  if (input_left > 0) {
    throw Error("the file is not valid UTF-16 at byte {}; save it as UTF-8", input - bytes.data());
  }
  text.resize(text.size() - output_left);
  return text;
}

}  // namespace

std::ifstream open_to_read(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error("cannot read '{}': it is a folder", path);
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) fail_to_read(path);
  return file;
}

std::string read_stream(std::istream& stream, const std::string& name, std::size_t most_bytes) {
  std::string bytes;
  for (std::string block(1U << 16U, '\0'); stream.good();) {
    bytes.append(block.data(), stream.read(block.data(), std::ssize(block)).gcount());
    if (bytes.size() > most_bytes) {
      throw Error("cannot read '{}': it is longer than the limit of {} bytes", name, most_bytes);
    }
  }
  if (stream.bad()) throw Error("cannot read '{}': {}", name, std::strerror(errno));
  return bytes;
}

std::string read_file(const std::string& path) {
  std::ifstream file = open_to_read(path);
  std::error_code has_no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, has_no_size);
  if (has_no_size) return read_stream(file, path, limits::script_bytes);
  require_memory(static_cast<double>(size), fmt::format("reading '{}'", path));
  return read_stream(file, path, size + limits::script_bytes);
}

void check_is_text(std::string_view bytes, const std::string& name) {
  if (is_utf16(bytes) || bytes.substr(0, 2).find('\0') == std::string_view::npos) return;
  throw Error("'{}' is binary, or UTF-16 without a byte-order mark; save it as UTF-8", name);
}

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string plain_text(std::string bytes) {
  if (is_utf16(bytes)) bytes = from_utf16(std::move(bytes));
  std::size_t size = 0;
  for (std::size_t k = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; k < bytes.size(); ++k) {
    char c = bytes[k];
    if (c == '\r') {
      if (bytes[k + 1] == '\n') ++k;
      c = '\n';
    } else if (c == '\xC2' && bytes[k + 1] == '\xA0') {
      ++k;
      c = ' ';
    }
    bytes[size++] = c;
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace scree
