#pragma once

#include <filesystem>

// A simulation with its whole set-up, in a checkpoint that needs no script.

namespace scree {

class Session;

void save_session(Session& session, const std::filesystem::path& path);

/// Into a new session. Commands read their files where they first did, and write in its folder.
void load_session(Session& session, const std::filesystem::path& path);

}  // namespace scree
