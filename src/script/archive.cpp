#include "script/archive.hpp"

#include <algorithm>
#include <array>

#include "base/state.hpp"
#include "base/text.hpp"

namespace scree {

namespace {

struct SavedWord {
  std::int64_t text_length, source;
  std::size_t line, column, length;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.text_length, self.source, self.line, self.column, self.length);
  }
};

}  // namespace

Archive::Archive(const State& sources) {
  for (const State* saved : sources.items()) {
    sources_.push_back(Source::from_text(saved->text("name"), saved->text("text")));
  }
}

std::int64_t Archive::number_of(const std::shared_ptr<const Source>& source) {
  if (!source) return -1;
  const std::int64_t number = std::ranges::find(sources_, source) - sources_.begin();
  if (number == std::ssize(sources_)) sources_.push_back(source);
  return number;
}

std::shared_ptr<const Source> Archive::source(std::int64_t number) const {
  return number < 0 ? nullptr : sources_.at(number);
}

void Archive::replace(std::int64_t number, std::shared_ptr<const Source> source) {
  sources_.at(number) = std::move(source);
}

void Archive::put(State& state, const std::vector<Word>& words) {
  std::string& all_text = state.texts["words"];
  std::vector<SavedWord> rows;
  for (const auto& [text, place] : words) {
    all_text += text + ' ';
    rows.push_back(
        {std::ssize(text), number_of(place.source), place.line, place.column, place.length});
  }
  state.put_rows<std::int64_t>("size_source_line_column_width", rows);
}

std::vector<Word> Archive::words(const State& state) const {
  std::vector<Word> words;
  std::size_t start = 0;
  for (const SavedWord& row :
       state.rows<SavedWord, std::int64_t>("size_source_line_column_width")) {
    words.push_back({state.text("words").substr(start, row.text_length),
                     {source(row.source), row.line, row.column, row.length}});
    start += row.text_length + 1;
  }
  return words;
}

void Archive::save(State& sources) const {
  for (const std::shared_ptr<const Source>& source : sources_) {
    sources.add_item().texts = {
        {"name", source->name},
        {"text", join(source->lines, "\n") + (source->lines.empty() ? "" : "\n")}};
  }
}

}  // namespace scree
