#include "script/lexer.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace scree {
namespace {

constexpr std::size_t npos = std::string::npos;

bool is_quote(char c) { return c == '"' || c == '\''; }

void check_length(std::size_t bytes, const Place& place) {
  if (bytes <= limits::line_bytes) return;
  place.fail(fmt::format("the command is longer than the limit of {} bytes", limits::line_bytes));
}

/// Follows a text character by character, and knows whether it is between quotes.
class Quoting {
 public:
  bool inside_after(char c) {
    if (c == open_) {
      open_ = 0;
    } else if (open_ == 0 && is_quote(c)) {
      open_ = c;
    }
    return open_ != 0;
  }

 private:
  char open_ = 0;
};

}  // namespace

void Line::append(std::string_view text, std::size_t line, std::size_t column) {
  text_ += text;
  for (std::size_t k = 0; k < text.size(); ++k) origins_.push_back({line, column + k, 1});
}

Line Line::read(const std::shared_ptr<const Source>& source, std::size_t& next) {
  Line line;
  line.source_ = source;
  for (bool continued = true; continued && next < source->lines.size(); ++next) {
    const std::string_view text = source->lines[next];
    const std::size_t last = text.find_last_not_of(blanks);
    continued = last != npos && text[last] == '&';
    check_length(line.text_.size() + text.size(), {source, next});
    line.append(continued ? text.substr(0, last) : text, next, 0);
  }
  return line;
}

Line::Line(const Word& word) : source_(word.place.source) {
  const Place& place = word.place;
  const std::size_t start = source_->lines[place.line].find(word.text, place.column);
  if (start <= place.column + 1) {
    append(word.text, place.line, start);
  } else {
    text_ = word.text;
    origins_.assign(text_.size(), {place.line, place.column, place.length});
  }
}

Place Line::place(std::size_t begin, std::size_t end) const {
  const Origin& first = origins_[begin];
  while (origins_[end - 1].line != first.line) --end;
  const Origin& last = origins_[end - 1];
  return {source_, first.line, first.column, last.column + last.length - first.column};
}

bool Line::strip_comment() {
  Quoting quoting;
  for (std::size_t k = 0; k < text_.size(); ++k) {
    if (quoting.inside_after(text_[k]) || text_[k] != '#') continue;
    bool swallows = false;
    for (std::size_t line = origins_[k].line + 1; line <= origins_.back().line; ++line) {
      const std::string_view later = trim(source_->lines[line]);
      swallows = swallows || (!later.empty() && later[0] != '#');
    }
    text_.resize(k);
    origins_.resize(k);
    return swallows;
  }
  return false;
}

std::size_t Line::end_of_reference(std::size_t dollar) const {
  const char open = text_[dollar + 1];
  if (open == '\0' || blanks.find(open) != npos) {
    place(dollar, dollar + 1).fail("the name of a variable must follow '$'");
  }
  if (open != '{' && open != '(') return dollar + 2;
  const char close = open == '{' ? '}' : ')';
  int depth = 0;
  for (std::size_t k = dollar + 1; k < text_.size(); ++k) {
    if (text_[k] == open) ++depth;
    if (text_[k] == close && --depth == 0) return k + 1;
  }
  place(dollar, dollar + 2).fail(fmt::format("'${}' has no closing '{}'", open, close));
}

void Line::substitute(const Substitutions& substitutions, bool in_quotes_too) {
  Quoting quoting;
  for (std::size_t k = 0; k < text_.size();) {
    if ((quoting.inside_after(text_[k]) && !in_quotes_too) || text_[k] != '$') {
      ++k;
      continue;
    }
    const std::size_t end = end_of_reference(k);
    const Place where = place(k, end);
    const std::string value = at(where, [&] {
      if (end == k + 2) return substitutions.variable(text_.substr(k + 1, 1));
      const std::string inner = text_.substr(k + 2, end - k - 3);
      return text_[k + 1] == '{' ? substitutions.variable(inner) : substitutions.formula(inner);
    });
    check_length(text_.size() + value.size(), where);
    text_.replace(k, end - k, value);
    const auto origin = [&](std::size_t n) {
      return origins_.begin() + static_cast<std::ptrdiff_t>(n);
    };
    origins_.insert(origins_.erase(origin(k), origin(end)), value.size(),
                    {where.line, where.column, where.length});
    k += value.size();
  }
}

std::vector<Word> Line::words() const {
  std::vector<Word> words;
  for (std::size_t begin = text_.find_first_not_of(blanks); begin != npos;) {
    std::size_t end = std::min(text_.find_first_of(blanks, begin), text_.size());
    if (is_quote(text_[begin])) {
      const std::size_t close = text_.find(text_[begin], begin + 1);
      if (close == npos) place(begin, begin + 1).fail("this quote is never closed");
      end = close + 1;
      if (end < text_.size() && blanks.find(text_[end]) == npos) {
        place(end, end + 1).fail("a blank must follow a closing quote");
      }
      words.push_back({text_.substr(begin + 1, close - begin - 1), place(begin, end)});
    } else {
      words.push_back({text_.substr(begin, end - begin), place(begin, end)});
    }
    begin = text_.find_first_not_of(blanks, end);
  }
  return words;
}

std::vector<Word> program_words(const std::string& command) {
  std::size_t line = 0;
  return Line::read(Source::from_text("(program)", command), line).words();
}

std::string expand(const Word& word, const Substitutions& substitutions) {
  Line line(word);
  line.substitute(substitutions, true);
  return line.text();
}

}  // namespace scree
