#pragma once

#include <any>
#include <functional>
#include <list>
#include <memory>
#include <new>
#include <string>
#include <string_view>

namespace scree {

struct World;

/// The surroundings of one simulation: its ranks, its working folder, its screen and its files.
/// `ranks::` and the functions for files and the log use the one that is current, so that a process
/// can hold several simulations.
class Context {
 public:
  Context() = default;
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// The communicator. Without one there is a single rank.
  std::shared_ptr<World> world;
  /// Whether this is the rank that writes the output.
  bool is_root = true;
  bool is_dry_run = false;
  /// With one, it gets each line in place of standard output and standard error.
  std::function<void(std::string_view)> screen;

  /// What a source file keeps for each simulation, under a type of its own. It is made at its first
  /// use, and the latest is destroyed first.
  template <class Local>
  Local& local() {
    for (const std::any& item : locals_) {
      if (const auto* found = std::any_cast<std::shared_ptr<Local>>(&item)) return **found;
    }
    const auto made = std::make_shared<Local>();
    locals_.emplace_back(made);
    return *made;
  }

 private:
  friend class ContextScope;

  /// Where the process was when this context was last current. Empty before that.
  std::string folder_;
  std::list<std::any> locals_;
};

/// The current one. Outside any scope, it is one that starts with a single rank.
Context& context();

/// Makes a context current until the scope ends, and moves the process to its working folder. Like
/// that folder, this holds for all threads, so the workers of a parallel loop see it too.
class ContextScope {
 public:
  /// Throws if the folder cannot be entered.
  explicit ContextScope(Context& inner);
  /// For cleaning up, which must go on even then.
  ContextScope(Context& inner, std::nothrow_t);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

  /// The one that was current before.
  [[nodiscard]] Context& outer() const { return outer_; }

 private:
  /// Returns the system's error number, or zero.
  static int make_current(Context& next);

  Context& outer_;
  int failure_;
};

}  // namespace scree
