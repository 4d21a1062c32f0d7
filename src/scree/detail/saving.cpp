#include "scree/detail/saving.hpp"

#include "base/earlier_output.hpp"
#include "dialects/checkpoint.hpp"
#include "dialects/session.hpp"
#include "io/restart/restart_file.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

/// Without links, so that `..` leads back the way that a path has come.
std::filesystem::path real_folder_of(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path real = weakly_canonical(absolute(file, error), error);
  if (error) fail_to_read(file, error.value());
  return real.parent_path();
}

}  // namespace

void claim_for_saving(const std::filesystem::path& path) {
  ranks::on_root([&] {
    claim_output(path);
    if (!holds_output(path)) return;
    const std::filesystem::path whole = absolute(path);
    const bool is_restart = path.extension() != ".vtkhdf" && looks_like_a_restart_file(path);
    const FolderVisit visit;
    for (const std::string& written : written_files()) {
      std::error_code ignored;
      if (is_restart || !equivalent(whole, written, ignored)) continue;
      throw Error("cannot save to '{}', which holds other output of this simulation", written);
    }
  });
}

void save_session(Session& session, const std::filesystem::path& path) {
  State state = save_checkpoint(session);
  // Relative, so that a project can move as a whole.
  session.definitions.save_input_folders(state.children["checkpoint"].children["journal"],
                                         real_folder_of(path));
  write_restart_file(path, std::move(state));
}

void load_session(Session& session, const std::filesystem::path& path, bool continues_output) {
  const State state = read_restart_file(path);
  if (!state.children.contains("checkpoint")) {
    throw Error(
        "'{}' is a restart file, which has no set-up; give the command read_restart, and then "
        "define the set-up again",
        path.string());
  }
  const State& saved = state.child("checkpoint");
  session.simulation.set_precision(
      saved.tables.contains("mixed_precision") ? Precision::mixed : Precision::all_double);
  const Archive archive(saved.child("sources"));
  const std::filesystem::path home = real_folder_of(path);
  const auto create = [](const std::string& folder) {
    ranks::on_root([&] { create_folders_for(std::filesystem::path(folder) / "."); });
    return folder;
  };
  restore_definitions(session, state, archive, [&](const State& command, const auto& execute) {
    // As after a restart file. One from time zero has all earlier output set aside.
    if (!earlier_output().restart_time()) {
      earlier_output().continue_from(continues_output ? session.simulation.clock().time() : 0);
    }
    const std::string& folder = command.text("folder");
    // The program keeps its checkpoints in the folder where it started.
    const auto other = command.texts.find("input_folder");
    const InputFolder input(
        (home / (other != command.texts.end() ? other->second : folder)).lexically_normal());
    const FolderVisit visit(create(folder));
    execute();
  });
  session.interpreter.variables().load(saved.child("interpreter").child("variables"), archive);
  set_working_folder(create(saved.text("folder")));
}

}  // namespace scree
