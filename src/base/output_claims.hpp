#pragma once

#include <functional>
#include <string>
#include <vector>

namespace scree {

/// One job's claims on the files that it writes, which end with it. While the context has none of
/// these, every claim is granted and nothing is locked.
class OutputClaims {
 public:
  OutputClaims();
  OutputClaims(const OutputClaims&) = delete;
  OutputClaims& operator=(const OutputClaims&) = delete;
  ~OutputClaims();
};

/// With a `*` for the last number of its name.
std::string series_pattern_of(std::string path);

/// As `claim_output`, but returns false where that throws.
bool try_to_claim(const std::string& path);
/// Other jobs may do the same, but none may start the file anew.
void claim_to_append(const std::string& path);

struct Protection {
  /// It follows the path in the message.
  std::string reason;
  /// Whether it still holds for a job that has read a restart file of this time.
  std::function<bool(double)> holds_after_restart;
};
/// Refuses claims that would replace these files. A `*` stands for any step.
void protect_outputs(const std::vector<std::string>& paths, const Protection& protection);

/// Gives up the claims in a folder that has no output left, so that it can be removed.
void release_empty_folder(const std::string& folder);

}  // namespace scree
