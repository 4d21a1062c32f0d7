#include "core/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <tuple>

#include <fcntl.h>
#include <unistd.h>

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

bool output_is_ours = true;

std::string present_folder;
std::filesystem::path first_folder;

std::error_code enter(const std::string& from_first) {
  std::error_code error;
  if (from_first == present_folder) return error;
  if (present_folder.empty()) first_folder = std::filesystem::current_path(error);
  if (!error) std::filesystem::current_path(first_folder / from_first, error);
  if (!error) present_folder = from_first;
  return error;
}

}  // namespace

std::ifstream open_to_read(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error("cannot read '{}': it is a folder", path);
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read '{}': {}", path, std::strerror(errno));
  return file;
}

std::string read_file(const std::string& path) {
  const std::ifstream file = open_to_read(path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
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

void leave_output_to_another_process() { output_is_ours = false; }
bool writes_output() { return output_is_ours; }

void create_folders_for(const std::string& path) {
  if (!writes_output()) return;
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) throw Error("cannot create the folder '{}': {}", folder.string(), error.message());
}

bool sync_to_disk(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0;
  close(descriptor);
  return synced;
}

OutputFile::OutputFile(std::string path, bool append) : path_(std::move(path)) {
  if (!writes_output()) return;
  create_folders_for(path_);
  file_.reset(std::fopen(path_.c_str(), append ? "ab" : "wb"));
  if (!file_) fail();
}

void OutputFile::write(std::string_view bytes) {
  if (file_ && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::flush() {
  if (file_ && std::fflush(file_.get()) != 0) fail();
}

void OutputFile::fail() const { throw Error("cannot write '{}': {}", path_, std::strerror(errno)); }

void write_whole_file(const std::string& path, std::string_view bytes) {
  const std::string draft = path + ".tmp";
  OutputFile file(draft);
  file.write(bytes);
  file.flush();
  if (writes_output() && std::rename(draft.c_str(), path.c_str()) != 0) {
    throw Error("cannot write '{}': {}", path, std::strerror(errno));
  }
}

const std::string& working_folder() { return present_folder; }

void set_working_folder(const std::string& from_first) {
  if (const std::error_code error = enter(from_first)) {
    throw Error("cannot enter the folder '{}': {}", from_first, error.message());
  }
}

std::string from_first_folder(const std::string& path) {
  return present_folder.empty()
             ? path
             : (std::filesystem::path(present_folder) / path).lexically_normal().string();
}

FolderVisit::~FolderVisit() { std::ignore = enter(earlier_); }

}  // namespace scree
