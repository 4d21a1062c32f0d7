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
  /// Empty for the present one.
  std::filesystem::path input;
};

std::error_code enter(const std::string& from_first) {
  auto& [present_folder, first_folder, input] = context().local<Folders>();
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

InputFolder::InputFolder(std::string absolute_path) {
  context().local<Folders>().input = std::move(absolute_path);
}

InputFolder::~InputFolder() { context().local<Folders>().input.clear(); }

std::string input_path(const std::string& path) { return context().local<Folders>().input / path; }

std::string input_folder() {
  const std::filesystem::path& other = context().local<Folders>().input;
  std::error_code is_gone;
  return other.empty() ? std::filesystem::current_path(is_gone) : other;
}

FolderVisit::~FolderVisit() { std::ignore = enter(earlier_); }

}  // namespace scree
