#include "script/pattern.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace scree {

Pattern::Pattern(const std::string& text) {
  for (const std::string_view word : split_words(text)) tokens_.push_back(parse_token(word));
}

Pattern::Token Pattern::parse_token(std::string_view text) {
  if (!text.starts_with('<')) {
    return {.name = std::string(text), .choices = {std::string(text)}, .fixed = true};
  }
  text = text.substr(1, text.size() - 2);
  const std::size_t colon = text.find(':');
  Token token{.name = std::string(text.substr(0, colon)), .kind = "real"};
  if (colon == std::string_view::npos) return token;
  token.kind = text.substr(colon + 1);
  if (token.kind.find('|') != std::string::npos) {
    std::ranges::replace(token.kind, '|', ' ');
    for (const std::string_view choice : split_words(token.kind))
      token.choices.emplace_back(choice);
    token.kind.clear();
  }
  constexpr std::array<std::pair<std::string_view, Repeat>, 4> suffixes{
      {{"**", Repeat::counted_twice},
       {"*", Repeat::counted},
       {"+", Repeat::rest},
       {"...", Repeat::rest_or_none}}};
  for (const auto& [suffix, repeat] : suffixes) {
    if (!token.kind.ends_with(suffix)) continue;
    token.kind.resize(token.kind.size() - suffix.size());
    token.repeat = repeat;
  }
  return token;
}

std::string Pattern::title() const {
  std::vector<std::string> words;
  for (const Token& token : tokens_) {
    if (token.fixed && words.size() < 2) words.push_back(token.name);
  }
  return join(words);
}

std::string Pattern::syntax() const {
  std::vector<std::string> words;
  for (const Token& token : tokens_) {
    if (!token.choices.empty()) {
      words.push_back(join(token.choices, "|"));
    } else {
      words.push_back(fmt::format("<{}{}>{}", token.name, token.kind == "value" ? "$" : "",
                                  token.repeat == Repeat::once ? "" : "..."));
    }
  }
  return join(words);
}

std::optional<Pattern::Mismatch> Pattern::mismatch(std::span<const Word> words) const {
  for (std::size_t k = 0; k < tokens_.size() && tokens_[k].repeat == Repeat::once; ++k) {
    const std::vector<std::string>& choices = tokens_[k].choices;
    if (!choices.empty() &&
        (k >= words.size() || std::ranges::count(choices, words[k].text) == 0)) {
      return Mismatch{k, choices};
    }
  }
  return std::nullopt;
}

void Pattern::check(const Token& token, const Value& value) {
  const std::string& kind = token.kind;
  const auto require = [&](bool holds, const char* rule) {
    if (holds) return;
    value.place.fail(
        fmt::format("<{}> must be {}, not '{}'", value.name, rule, printable(value.text)));
  };
  if (kind.empty()) {
    if (std::ranges::count(token.choices, value.text) > 0) return;
    value.place.fail(unexpected_word(value.text, token.choices));
  } else if (kind == "real") {
    std::ignore = value.real();
  } else if (kind == "positive") {
    require(value.real() > 0, "positive");
  } else if (kind == "nonnegative") {
    require(value.real() >= 0, "zero or positive");
  } else if (kind == "integer") {
    std::ignore = value.integer();
  } else if (kind == "count") {
    require(value.integer() >= 0, "zero or positive");
  } else if (kind == "natural") {
    require(value.integer() >= 1, "at least 1");
  } else if (kind == "id") {
    require(is_identifier(value.text), "made of letters, digits and underscores");
  } else if (kind == "value") {
    require(value.text.starts_with("v_") || parse_real(value.text), "a number or v_name");
  } else if (kind != "word") {
    throw std::logic_error("a pattern has the unknown kind " + kind);
  }
}

Clause Pattern::take(std::span<const Word>& words, const Place& last) const {
  Clause clause{.key = key(), .place = words.front().place};
  std::size_t counted = 0;
  for (const Token& token : tokens_) {
    std::size_t needed = 1;
    if (token.repeat == Repeat::counted) needed = counted;
    if (token.repeat == Repeat::counted_twice) needed = 2 * counted;
    if (token.repeat == Repeat::rest) needed = std::max<std::size_t>(1, words.size());
    if (token.repeat == Repeat::rest_or_none) needed = words.size();
    for (; needed > 0; --needed, words = words.subspan(1)) {
      if (words.empty()) {
        last.fail(fmt::format("<{}> is missing; the form is: {}", token.name, syntax()));
      }
      const Value value{words.front(), token.name};
      check(token, value);
      if (token.kind == "count" || token.kind == "natural") counted = value.integer();
      if (!token.fixed) clause.values.push_back(value);
    }
  }
  return clause;
}

std::string unexpected_word(const std::string& word, std::vector<std::string> choices) {
  constexpr std::size_t most_listed = 12;
  std::ranges::sort(choices);
  choices.erase(std::ranges::unique(choices).begin(), choices.end());
  if (choices.size() > most_listed) {
    return fmt::format("'{}' is unknown here, or not supported{}", printable(word),
                       suggestion(word, choices));
  }
  return fmt::format("'{}' is unknown here, or not supported; expected {}{}", printable(word),
                     choices.size() > 1 ? "one of " : "", join(choices, ", "));
}

}  // namespace scree
