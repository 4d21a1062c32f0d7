#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/memory_limit.hpp"

namespace scree {
namespace {

void append_utf8(std::string& text, unsigned code) {
  const auto put = [&](unsigned byte) { text += static_cast<char>(byte); };
  if (code < 0x80U) {
    put(code);
    return;
  }
  if (code < 0x800U) {
    put(0xC0U | code >> 6U);
  } else {
    put(0xE0U | code >> 12U);
    put(0x80U | (code >> 6U & 0x3FU));
  }
  put(0x80U | (code & 0x3FU));
}

std::string from_utf16(std::string_view bytes) {
  const std::size_t low = bytes.starts_with('\xFF') ? 0 : 1;
  const auto byte = [&](std::size_t k) { return unsigned{static_cast<unsigned char>(bytes[k])}; };
  std::string text;
  for (std::size_t k = 2; k + 1 < bytes.size(); k += 2) {
    append_utf8(text, byte(k + low) | byte(k + 1 - low) << 8U);
  }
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
  if (is_utf16(bytes)) bytes = from_utf16(bytes);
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
