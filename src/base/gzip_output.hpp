#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace scree {

inline bool is_gzip_path(const std::string& path) { return path.ends_with(".gz"); }

/// A whole gzip file. Any number of them in a row are one too, with their texts joined.
std::string gzip_member(std::string_view text);

/// Of a file that Scree has written, compressed or not. A last line that a kill has cut short is
/// left out.
void for_each_written_line(const std::string& path,
                           const std::function<void(std::string_view)>& visit);

/// Keeps so many bytes of the text. It stays the same file for whoever has it open.
void cut_gzip_file(const std::string& path, std::int64_t length);

}  // namespace scree
