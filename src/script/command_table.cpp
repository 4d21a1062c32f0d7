#include "script/command_table.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace scree {
namespace {

bool is_refusal(const std::string& help) { return help.starts_with(not_supported); }

[[noreturn]] void fail_as_refused(const std::vector<Word>& named, const std::string& help) {
  const std::string advice = help.substr(std::string_view(not_supported).size());
  named.back().place.fail(
      fmt::format("'{}' is not supported{}{}", text_of(named), advice.empty() ? "" : ".", advice));
}

/// The error is about the word at which the nearest declarations fail, and offers only what works.
/// `unknown` begins it if that is the first word.
template <class Declaration>
[[noreturn]] void fail_to_match(const std::vector<const Declaration*>& declarations,
                                std::span<const Word> words, const std::string& unknown) {
  Pattern::Mismatch furthest{0, {}};
  const Declaration* nearest = nullptr;
  const Declaration* refusal = nullptr;
  for (const Declaration* declaration : declarations) {
    const auto mismatch = declaration->pattern.mismatch(words).value_or(Pattern::Mismatch{});
    if (is_refusal(declaration->help)) {
      if (mismatch.word > 0) refusal = declaration;
      continue;
    }
    if (mismatch.word > furthest.word) {
      furthest = {mismatch.word, {}};
      nearest = declaration;
    }
    if (mismatch.word == furthest.word) {
      std::ranges::copy(mismatch.expected, std::back_inserter(furthest.expected));
    }
  }
  if (nearest == nullptr && refusal != nullptr) fail_as_refused({words[0]}, refusal->help);
  if (nearest == nullptr) {
    words[0].place.fail(fmt::format("{} '{}'{}", unknown, printable(words[0].text),
                                    suggestion(words[0].text, furthest.expected)));
  }
  if (furthest.word >= words.size()) {
    words.back().place.fail(
        fmt::format("the command is incomplete; one form is: {}", nearest->pattern.syntax()));
  }
  const Word& word = words[furthest.word];
  word.place.fail(unexpected_word(word.text, furthest.expected));
}

/// Of the declarations that match `words`, the first with the most fixed words.
template <class Declaration>
const Declaration& choose(const std::vector<const Declaration*>& declarations,
                          std::span<const Word> words, const std::string& unknown) {
  const Declaration* best = nullptr;
  for (const Declaration* declaration : declarations) {
    if (declaration->pattern.mismatch(words)) continue;
    if (best == nullptr ||
        declaration->pattern.fixed_words(words).size() > best->pattern.fixed_words(words).size()) {
      best = declaration;
    }
  }
  if (best == nullptr) fail_to_match(declarations, words, unknown);
  if (is_refusal(best->help)) fail_as_refused(best->pattern.fixed_words(words), best->help);
  return *best;
}

void take_keywords(const std::vector<Keyword>& keywords, std::span<const Word> words,
                   Arguments& arguments) {
  std::vector<const Keyword*> declared;
  declared.reserve(keywords.size());
  for (const Keyword& keyword : keywords) declared.push_back(&keyword);
  const std::string unknown =
      arguments.name +
      (keywords.empty() ? " takes no more arguments, but is followed by" : " has no keyword");
  while (!words.empty()) {
    const Place& last = words.back().place;
    arguments.given.push_back(choose(declared, words, unknown).pattern.take(words, last));
  }

  const Place& place = arguments.head.place;
  for (const Keyword& keyword : keywords) {
    if (keyword.fallback.empty()) continue;
    std::vector<Word> fallback{{keyword.pattern.key(), place}};
    for (const std::string_view word : split_words(keyword.fallback)) {
      fallback.push_back({std::string(word), place});
    }
    std::span<const Word> rest = fallback;
    arguments.defaults.push_back(keyword.pattern.take(rest, place));
  }
}

}  // namespace

std::vector<Keyword> operator+(std::vector<Keyword> some, const std::vector<Keyword>& more) {
  some.insert(some.end(), more.begin(), more.end());
  return some;
}

Arguments parse_keywords(const std::string& name, const std::vector<Keyword>& keywords,
                         const std::vector<Value>& words) {
  Arguments arguments{.name = name, .words = {words.begin(), words.end()}};
  take_keywords(keywords, arguments.words, arguments);
  return arguments;
}

const Command& CommandTable::command_for(const std::vector<Word>& words) const {
  const auto commands_that = [&](const auto& fit) {
    std::vector<const Command*> found;
    for (const Chapter& chapter : chapters_) {
      for (const Command& command : chapter.commands) {
        if (fit(command.pattern)) found.push_back(&command);
      }
    }
    return found;
  };
  std::vector<const Command*> commands =
      commands_that([&](const Pattern& pattern) { return pattern.may_start_with(words[0].text); });
  // A suggestion needs them all.
  if (commands.empty()) commands = commands_that([](const Pattern&) { return true; });
  return choose(commands, words, "unknown or unsupported command");
}

Arguments CommandTable::parse(const std::vector<Word>& words) const {
  const Command& command = command_for(words);
  std::span<const Word> rest = words;
  Arguments arguments{command.pattern.title(), words,
                      command.pattern.take(rest, words.back().place)};
  take_keywords(command.keywords, rest, arguments);
  return arguments;
}

void CommandTable::execute(const std::vector<Word>& words) const {
  const Arguments arguments = parse(words);
  at(words[0].place, [&] { command_for(words).action(arguments); });
}

}  // namespace scree
