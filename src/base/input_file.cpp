#include "base/input_file.hpp"

#include <cerrno>
#include <filesystem>

#include <zlib.h>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/memory_limit.hpp"

namespace scree {
namespace {

constexpr std::size_t chunk_bytes = 1U << 16U;

}  // namespace

struct InputFile::Stream {
  std::unique_ptr<std::remove_pointer_t<gzFile>, int (*)(gzFile)> file{nullptr, gzclose};
};

InputFile::InputFile(const std::string& path)
    : path_(input_path(path)), stream_(std::make_unique<Stream>()) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path_, ignored)) {
    throw Error("cannot read '{}': it is a folder", path_);
  }
  stream_->file.reset(gzopen(path_.c_str(), "rb"));
  if (!stream_->file) fail_to_read(path_);
}

InputFile::~InputFile() = default;

std::string InputFile::read(std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(gzfread(bytes.data(), 1, count, stream_->file.get()));
  int status = Z_OK;
  gzerror(stream_->file.get(), &status);
  if (status == Z_OK) return bytes;
  if (status == Z_ERRNO) fail_to_read(path_);
  throw Error("cannot read '{}': the compressed data are {}", path_,
              status == Z_BUF_ERROR ? "cut short" : "damaged");
}

std::string InputFile::read_rest() {
  std::size_t most = limits::script_bytes;
  std::error_code has_no_size;
  const std::uintmax_t size = std::filesystem::file_size(path_, has_no_size);
  if (!has_no_size && gzdirect(stream_->file.get()) != 0) {
    require_memory(static_cast<double>(size), fmt::format("reading '{}'", path_));
    most += size;
  }
  std::string bytes;
  for (std::string block = read(chunk_bytes); !block.empty(); block = read(chunk_bytes)) {
    if (bytes.size() + block.size() > most) {
      throw Error("cannot read '{}': it is longer than the limit of {} bytes", path_, most);
    }
    bytes += block;
  }
  return bytes;
}

void InputFile::finish() {
  while (gzdirect(stream_->file.get()) == 0 && !read(chunk_bytes).empty()) {
  }
}

}  // namespace scree
