#include "script/help.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "script/reference.hpp"

namespace scree {
namespace {

constexpr std::size_t line_width = 100;

/// `[text](page.md#part)` becomes `text (docs/page.md)`.
std::string without_links(std::string text) {
  for (std::size_t middle = 0; (middle = text.find("](", middle)) != std::string::npos;) {
    const std::size_t end = text.find(')', middle);
    const std::size_t page_end = std::min(end, text.find('#', middle));
    text.erase(page_end, end - page_end);
    text.replace(middle, 2, " (docs/");
    text.erase(text.rfind('[', middle), 1);
  }
  return text;
}

std::string wrapped(const std::string& help, std::size_t indent) {
  const std::string plain = without_links(help);
  std::string text;
  for (std::size_t begin = 0; begin < plain.size();) {
    const std::size_t end = std::min(plain.find('\n', begin), plain.size());
    std::string line;
    for (const std::string_view word :
         split_words(std::string_view(plain).substr(begin, end - begin))) {
      if (!line.empty() && line.size() + word.size() >= line_width) {
        text += std::exchange(line, "") + '\n';
      }
      line.append(line.empty() ? indent : 1, ' ').append(word);
    }
    text += line + '\n';
    begin = end + 1;
  }
  return text;
}

std::string described(const Command& command) {
  std::string text = command.pattern.syntax() + '\n' + wrapped(command.help, 2);
  for (const Keyword& keyword : command.keywords) {
    const std::string fallback = keyword.fallback.empty() ? "" : " Default: " + keyword.fallback;
    text += "    " + keyword.pattern.syntax() + '\n' + wrapped(keyword.help + fallback, 8);
  }
  return text + '\n';
}

/// The words by which one finds a form: its first, its styles, and the fixed word after them.
std::vector<std::string> words_of(const Pattern& pattern) {
  std::vector<std::string> words = pattern.first_words();
  std::ranges::copy(pattern.styles(), std::back_inserter(words));
  const std::string title = pattern.title();
  for (const std::string_view word : split_words(title)) words.emplace_back(word);
  return words;
}

bool is_about(const Command& command, const std::string& topic) {
  const std::vector<std::string> words = words_of(command.pattern);
  return std::ranges::all_of(split_words(topic), [&](std::string_view word) {
    return std::ranges::count(words, word) > 0;
  });
}

std::string example_of(const ReferenceEntry& entry) {
  return fmt::format("Example (examples/commands/{}):\n{}\n", entry.example_file(),
                     example_script(entry.example_file()));
}

std::string list_of_names(const std::vector<ReferenceEntry>& entries) {
  std::string text;
  std::string heading;
  for (const ReferenceEntry& entry : entries) {
    const std::string chapter =
        entry.chapter + (entry.dialect == Dialect::keyword ? " (keyword dialect)" : "");
    if (chapter != heading) text += (text.empty() ? "" : "\n") + chapter + '\n';
    heading = chapter;
    text += "  " + entry.name + '\n';
  }
  return text;
}

}  // namespace

std::string help_on(const ReferenceEntry& entry) {
  std::string text;
  for (const Command* form : entry.forms) text += described(*form);
  return text + example_of(entry);
}

std::string help_on(const CommandTable& table, const std::string& topic) {
  const std::vector<ReferenceEntry> entries = reference_entries(table);
  if (topic.empty()) return list_of_names(entries);
  std::string text;
  std::vector<std::string> known_words;
  for (const ReferenceEntry& entry : entries) {
    const std::size_t before = text.size();
    for (const Command* form : entry.forms) {
      if (is_about(*form, topic)) text += described(*form);
      std::ranges::copy(words_of(form->pattern), std::back_inserter(known_words));
    }
    if (text.size() == before) continue;
    text += example_of(entry);
  }
  for (const CommandTable::Chapter& chapter : table.chapters()) {
    for (const Command& command : chapter.commands) {
      if (command.help.starts_with(not_supported) && is_about(command, topic)) {
        text += described(command);
      }
    }
  }
  if (text.empty())
    throw Error("there is no command '{}'{}", topic, suggestion(topic, known_words));
  return text;
}

}  // namespace scree
