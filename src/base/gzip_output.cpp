#include "base/gzip_output.hpp"

#include <cerrno>
#include <filesystem>
#include <memory>
#include <new>

#define ZLIB_CONST
#include <zlib.h>

#include "base/files.hpp"

namespace scree {
namespace {

/// The text up to the end of the file, or to where it was cut short.
void read_blocks(const std::string& path, const ByteSink& sink) {
  const std::unique_ptr<std::remove_pointer_t<gzFile>, int (*)(gzFile)> file(
      gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) fail_to_read(path);
  std::string block(1U << 16U, '\0');
  while (true) {
    const int size = gzread(file.get(), block.data(), static_cast<unsigned>(block.size()));
    if (size < 0) throw Error("cannot read '{}': it is damaged; rename or remove it", path);
    if (size == 0) return;
    sink(std::string_view(block).substr(0, size));
  }
}

}  // namespace

std::string gzip_member(std::string_view text) {
  constexpr int gzip_wrapper = 16;
  constexpr int usual_memory = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + gzip_wrapper,
                   usual_memory, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_streamp)> end(&stream, deflateEnd);
  std::string member(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(member.data());
  stream.avail_out = static_cast<uInt>(member.size());
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw Error("zlib failed to compress");
  member.resize(stream.total_out);
  return member;
}

void for_each_written_line(const std::string& path,
                           const std::function<void(std::string_view)>& visit) {
  std::string line;
  read_blocks(path, [&](std::string_view block) {
    for (std::size_t end = block.find('\n'); end != std::string_view::npos;
         end = block.find('\n')) {
      visit(line.append(block.substr(0, end)));
      line.clear();
      block.remove_prefix(end + 1);
    }
    line += block;
  });
}

void cut_gzip_file(const std::string& path, std::int64_t length) {
  namespace fs = std::filesystem;
  const std::string draft = path + ".tmp";
  OutputFile kept = OutputFile::scratch(draft, false, true);
  read_blocks(path, [&](std::string_view block) {
    block = block.substr(0, length);
    kept.write(block);
    length -= std::ssize(block);
  });
  kept.close();
  std::error_code error;
  fs::copy_file(draft, path, fs::copy_options::overwrite_existing, error);
  if (error) {
    throw Error("cannot write '{}': {}; its contents are kept in '{}'", path, error.message(),
                draft);
  }
  fs::remove(draft, error);
}

}  // namespace scree
