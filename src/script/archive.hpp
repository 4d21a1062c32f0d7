#pragma once

#include <memory>
#include <vector>

#include "script/source.hpp"

namespace scree {

struct State;

/// Saves words with their places, so that errors in a resumed run still point into the script.
/// Each text that they come from is saved once, under a number.
class Archive {
 public:
  Archive() = default;
  explicit Archive(const State& sources);

  /// The number is -1 for no source.
  std::int64_t number_of(const std::shared_ptr<const Source>& source);
  [[nodiscard]] std::shared_ptr<const Source> source(std::int64_t number) const;
  void replace(std::int64_t number, std::shared_ptr<const Source> source);

  void put(State& state, const std::vector<Word>& words);
  [[nodiscard]] std::vector<Word> words(const State& state) const;

  /// Call this last.
  void save(State& sources) const;

 private:
  std::vector<std::shared_ptr<const Source>> sources_;
};

}  // namespace scree
