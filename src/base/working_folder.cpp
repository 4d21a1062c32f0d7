#include <filesystem>
#include <tuple>

#include "base/context.hpp"
#include "base/error.hpp"
#include "base/files.hpp"

namespace scree {
namespace {

struct Folders {
  /// As seen from the first.
  std::string present;
  std::filesystem::path first;
};

std::error_code enter(const std::string& from_first) {
  auto& [present_folder, first_folder] = context().local<Folders>();
  std::error_code error;
  if (from_first == present_folder) return error;
  if (present_folder.empty()) first_folder = std::filesystem::current_path(error);
  if (!error) std::filesystem::current_path(first_folder / from_first, error);
  if (!error) present_folder = from_first;
  return error;
}

}  // namespace

const std::string& working_folder() { return context().local<Folders>().present; }

void set_working_folder(const std::string& from_first) {
  if (const std::error_code error = enter(from_first)) {
    throw Error(missing_if_absent(from_first, error.value()), "cannot enter the folder '{}': {}",
                from_first, error.message());
  }
}

std::string from_first_folder(const std::string& path) {
  const std::string& present_folder = working_folder();
  return present_folder.empty()
             ? path
             : (std::filesystem::path(present_folder) / path).lexically_normal().string();
}

FolderVisit::~FolderVisit() { std::ignore = enter(earlier_); }

}  // namespace scree
