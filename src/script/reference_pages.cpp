#include "script/reference_pages.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "script/reference.hpp"

namespace scree {
namespace {

constexpr const char* index_introduction = R"(# Command reference

Each command has a page with its syntax, its keywords and their defaults, and an example that runs.
`scree help COMMAND` prints the same text. Commands of the two dialects can be mixed in one script.

- [The LIGGGHTS dialect](#the-liggghts-dialect), by subject. It includes the variables and the control
  flow that both dialects use.
- [The keyword dialect](#the-keyword-dialect), by subject.
- [All commands from A to Z](#all-commands-from-a-to-z).
- [Commands that are not supported](not-supported.md), and what to use instead.

## How to read the syntax

| Notation | Meaning |
|---|---|
| `word` | Write this word as it stands. |
| <code>one&#124;two</code> | Write one of these words. |
| `<name>` | Write a value in its place. Values are in the script's [units](liggghts/units.md). |
| `<name$>` | A number, or `v_name` for a [variable](liggghts/variable_equal.md) that is evaluated each time it is needed. |
| `<name>...` | A list of values. |
| `(x, y, z)` | A vector, written with its brackets. With `$`, its components may be variables. |
| `{name, ...}` | A list, written with its braces. |
| `<ID>` | A name of your choice, by which later commands refer to what this one defines. |
| `<group>` | The name of a [group of particles](liggghts/group_region.md), or `all`. |

Keywords follow the values of the command itself, in any order. They are optional, unless their description
says that they are required.

## Running the examples

The examples are the files in `examples/commands`. Run them from that folder, since most begin by including
one of the small models in its subfolder `shared`:

```sh
cd examples/commands
scree fix_gravity.in
```
)";

const char* title_of(Dialect dialect) {
  return dialect == Dialect::keyword ? "keyword dialect" : "LIGGGHTS dialect";
}

std::string path_of(const ReferenceEntry& entry) {
  return fmt::format("{}/{}.md", entry.dialect == Dialect::keyword ? "keyword" : "liggghts",
                     entry.stem());
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

/// Links in help texts start from docs/, which is `up` from the page.
std::string linked(const std::string& help, const std::string& up) {
  return replaced(help, "](", "](" + up);
}

/// Markdown's dialects disagree on a bar between backticks in a table, but not on one in HTML.
std::string table_cell(const std::string& text) {
  std::string cell;
  bool is_code = false;
  for (std::size_t begin = 0; begin <= text.size(); is_code = !is_code) {
    const std::size_t end = std::min(text.find('`', begin), text.size());
    const std::string part = text.substr(begin, end - begin);
    if (!is_code) {
      cell += replaced(replaced(part, "\n\n", " "), "|", "&#124;");
    } else if (part.find('|') == std::string::npos) {
      cell += '`' + part + '`';
    } else {
      const std::string html = replaced(escaped_for_xml(part), "|", "&#124;");
      cell += "<code>" + replaced(replaced(html, "$", "&#36;"), "*", "&#42;") + "</code>";
    }
    begin = end + 1;
  }
  return cell;
}

std::string keyword_table(const std::vector<Keyword>& keywords) {
  std::string text = "| Keyword | Meaning | Default |\n|---|---|---|\n";
  for (auto row = keywords.begin(); row != keywords.end();) {
    // Neighbours that mean the same share a row.
    const Keyword& first = *row;
    std::vector<std::string> syntaxes;
    for (; row != keywords.end() && row->help == first.help && row->fallback == first.fallback;
         ++row) {
      syntaxes.push_back('`' + row->pattern.syntax() + '`');
    }
    text += fmt::format("| {} | {} | {} |\n", table_cell(join(syntaxes, ", ")),
                        table_cell(linked(first.help, "../../")),
                        first.fallback.empty() ? "" : '`' + first.fallback + '`');
  }
  return text;
}

/// The set-ups and data files that an example reads.
std::string links_to_shared_files(std::string_view example) {
  std::set<std::string> links;
  for (const std::string_view word : split_words(example)) {
    if (!word.starts_with("shared/")) continue;
    links.insert(fmt::format("[`{0}`](../../../examples/commands/{0})", word));
  }
  return links.empty() ? "" : " It reads " + join({links.begin(), links.end()}, ", ") + '.';
}

/// What the help of a command leaves unsaid, since so many have it.
std::string notation_of(const ReferenceEntry& entry) {
  const std::string syntax = entry.forms[0]->pattern.syntax();
  std::string text;
  if (syntax.find("<ID> <group>") != std::string::npos) {
    text = fmt::format(
        "`<ID>` is a name of your choice for this {}, and `<group>` is `all` or the name of a "
        "group of particles. ",
        entry.forms[0]->pattern.key());
  }
  return text + "See [how to read the syntax](../README.md#how-to-read-the-syntax).";
}

std::string page_of(const ReferenceEntry& entry) {
  std::string text =
      fmt::format("# {}\n\n[Command reference](../README.md) › {} › {}\n\n## Syntax\n\n{}\n",
                  entry.name, title_of(entry.dialect), entry.chapter, notation_of(entry));
  // Forms in a row that take the same keywords share their table.
  for (std::size_t k = 0; k < entry.forms.size(); ++k) {
    const Command& form = *entry.forms[k];
    text += fmt::format("\n```text\n{}{}\n```\n\n{}\n", form.pattern.syntax(),
                        form.keywords.empty() ? "" : " [keywords]", linked(form.help, "../../"));
    const std::string table = keyword_table(form.keywords);
    const bool is_shared =
        k + 1 < entry.forms.size() && keyword_table(entry.forms[k + 1]->keywords) == table;
    if (!form.keywords.empty() && !is_shared) text += '\n' + table;
  }
  const std::string_view example = example_script(entry.example_file());
  return text +
         fmt::format(
             "\n## Example\n\n```{}\n{}```\n\nThis is the script `examples/commands/{}`.{}\n",
             entry.dialect == Dialect::keyword ? "keyword" : "liggghts", example,
             entry.example_file(), links_to_shared_files(example));
}

std::string first_sentence(const std::string& help) {
  const std::size_t end = std::min(help.find(". "), help.find(".\n"));
  return end == std::string::npos ? help : help.substr(0, end + 1);
}

std::string index_by_subject(const std::vector<ReferenceEntry>& entries, Dialect dialect) {
  std::string text = fmt::format("\n## The {}\n", title_of(dialect));
  std::string chapter;
  for (const ReferenceEntry& entry : entries) {
    if (entry.dialect != dialect) continue;
    if (entry.chapter != chapter) {
      chapter = entry.chapter;
      text += fmt::format("\n### {}\n\n| Command | What it does |\n|---|---|\n", chapter);
    }
    text += fmt::format("| [`{}`]({}) | {} |\n", entry.name, path_of(entry),
                        table_cell(linked(first_sentence(entry.forms[0]->help), "../")));
  }
  return text;
}

std::string index_by_name(const std::vector<ReferenceEntry>& entries) {
  std::multimap<std::string, std::string> links;
  for (const ReferenceEntry& entry : entries) {
    std::vector<std::string> names = entry.other_names;
    names.push_back(entry.name);
    for (const std::string& name : names) {
      links.emplace(lowercase(name), fmt::format("[`{}`]({}){}", name, path_of(entry),
                                                 entry.dialect == Dialect::keyword ? " (k)" : ""));
    }
  }
  std::string text = "\n## All commands from A to Z\n\nThe keyword dialect's are marked (k).";
  char initial = 0;
  for (const auto& [name, link] : links) {
    text += (name[0] == initial ? ",\n" : "\n\n") + link;
    initial = name[0];
  }
  return text + '\n';
}

std::string refusals_page(const CommandTable& table) {
  std::string text =
      "# Commands that are not supported\n\n"
      "Scree knows these commands of LIGGGHTS and Aspherix, and stops at them with an error that "
      "gives the advice below.\n\n| Command | Advice |\n|---|---|\n";
  for (const CommandTable::Chapter& chapter : table.chapters()) {
    for (const Command& command : chapter.commands) {
      if (!command.help.starts_with(not_supported)) continue;
      const std::string advice(trim(command.help.substr(std::string_view(not_supported).size())));
      text += fmt::format("| {} | {} |\n",
                          table_cell('`' + replaced(command.pattern.syntax(), "|", " | ") + '`'),
                          table_cell(linked(advice, "../")));
    }
  }
  return text;
}

}  // namespace

std::map<std::string, std::string> reference_pages(const CommandTable& table) {
  const std::vector<ReferenceEntry> entries = reference_entries(table);
  std::map<std::string, std::string> pages{
      {"README.md", index_introduction + index_by_subject(entries, Dialect::liggghts) +
                        index_by_subject(entries, Dialect::keyword) + index_by_name(entries)},
      {"not-supported.md", refusals_page(table)}};
  for (const ReferenceEntry& entry : entries) pages[path_of(entry)] = page_of(entry);
  return pages;
}

}  // namespace scree
