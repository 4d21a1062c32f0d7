#include <filesystem>
#include <tuple>

#include "base/error.hpp"
#include "base/files.hpp"

namespace scree {
namespace {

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
