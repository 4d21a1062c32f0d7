#pragma once

#include <filesystem>

// A simulation with its whole set-up, in a checkpoint that needs no script.

namespace scree {

class Session;

/// Throws if the session writes other output under that name.
void claim_for_saving(const std::filesystem::path& path);
void save_session(Session& session, const std::filesystem::path& path);

/// Into a new session. Commands read their files where they first did, and write in its folder.
void load_session(Session& session, const std::filesystem::path& path, bool continues_output);

}  // namespace scree
