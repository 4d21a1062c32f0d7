#include "app/tools.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include <fmt/format.h>
#include <unistd.h>

#include "parallel/process.hpp"

namespace scree {

bool names_tool(const std::string& word) {
  std::error_code ignored;
  // A script may have such a name.
  return (word == "calibrate" || word == "plot" || word == "render") &&
         !std::filesystem::is_regular_file(word, ignored);
}

std::string hand_over_to_tool(std::vector<std::string> arguments) {
  std::error_code ignored;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  arguments[0] = program.parent_path() / ("scree-" + arguments[0]);
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t k = 0; k < arguments.size(); ++k) pointers[k] = arguments[k].data();
  unbind_from_core();
  execv(pointers[0], pointers.data());
  return fmt::format("cannot start '{}': {}", arguments[0], std::strerror(errno));
}

}  // namespace scree
