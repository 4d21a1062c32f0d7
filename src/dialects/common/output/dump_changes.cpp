#include "dialects/common/output/dump_changes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "dialects/common.hpp"
#include "dialects/common/output/dump_styles.hpp"
#include "dialects/common/output/image_options.hpp"

namespace scree {
namespace {

std::vector<NumberFormat> formats_from(const Value& word, const std::vector<Column>& columns) {
  if (word.text == "none") return {};
  const std::vector<std::string_view> texts = split_words(word.text);
  if (texts.size() != columns.size()) {
    word.place.fail(
        fmt::format("there are {} formats for {} columns", texts.size(), columns.size()));
  }
  std::vector<NumberFormat> formats;
  formats.reserve(texts.size());
  for (std::size_t k = 0; k < texts.size(); ++k) {
    at(word.place, [&] { formats.emplace_back(texts[k], columns[k].name == "element"); });
  }
  return formats;
}

int sort_column_from(const Value& word, std::size_t columns) {
  if (word.text == "id" || word.text == "off") return 0;
  if (word.integer() == 0 || std::abs(word.real()) > static_cast<double>(columns)) {
    word.place.fail(fmt::format("the dump has the columns 1 to {}", columns));
  }
  return static_cast<int>(word.integer());
}

Expression threshold_from(Session& session, const Clause& clause) {
  const Value& sign = clause["comparison"];
  const Operation comparison = at(sign.place, [&] { return comparison_named(sign.text); });
  return Expression([value = particle_column(session, clause["attribute"]).value, comparison,
                     limit = clause["value"].real()]() mutable {
    value.compile();
    return Formula::binary(comparison, *value, Formula(limit));
  });
}

void set_schedule(Session& session, const Value& every, DumpSettings& settings) {
  settings.next_step.reset();
  settings.cadence.reset();
  if (every.text.starts_with("v_")) {
    settings.next_step = session.global_expression(every);
  } else if (settings.every = every.integer(); settings.every < 1) {
    every.place.fail("the interval must be at least 1");
  }
}

std::optional<Region> region_or_none(const Session& session, const Value& word) {
  return word.text == "none" ? std::nullopt : std::optional(session.region(word));
}

void check_that_it_applies(const Clause& clause, const DumpSettings& settings) {
  if (clause.key == "thresh" && !clause.values.empty() &&
      settings.filters != RowFilters::region_and_conditions) {
    clause.place.fail("only a dump of particles has thresholds");
  }
  if (clause.key == "region" && clause["region"].text != "none" &&
      settings.filters == RowFilters::none) {
    clause.place.fail(settings.path.ends_with(".vti")
                          ? "a .vti file holds the whole grid; write .vtp files instead"
                          : "this dump always holds the whole box");
  }
}

void set_column_form(Session& session, const Clause& clause, DumpSettings& settings) {
  const Value& form = clause["form"];
  const bool is_on = clause["on"].yes();
  if (settings.style != "atom" || form.text == "unwrap") {
    if (!is_on) return;
    form.place.fail(fmt::format(
        "'{} yes' is not supported for this dump. Name the columns xs, ix or xu.", form.text));
  }
  const auto has = [&](const char* name) { return find_named(settings.columns, name) != nullptr; };
  settings.columns = atom_columns(session, form.place, form.text == "scale" ? is_on : has("xs"),
                                  form.text == "image" ? is_on : has("ix"));
  if (settings.formats.size() > settings.columns.size() ||
      std::abs(settings.sort_column) > std::ssize(settings.columns)) {
    form.place.fail("this takes away columns that 'format' or 'sort' has named");
  }
}

void set_label(const Value& word, DumpSettings& settings) {
  // A legacy VTK file has one short line for it.
  constexpr std::size_t longest = 255;
  if (word.text.size() > longest || word.text.find_first_of("\r\n") != std::string::npos) {
    word.place.fail(fmt::format("a label is one line of at most {} bytes", longest));
  }
  settings.label = word.text;
}

/// Returns the words that are left.
std::vector<Value> take_elements(const Session& session, const Clause& clause,
                                 DumpSettings& settings) {
  const std::vector<Value>& words = clause.values;
  const int types = session.simulation.setup().type_count;
  if (std::ssize(words) < types || (clause.key == "elements" && std::ssize(words) > types)) {
    clause.place.fail(fmt::format("this needs {}, one for each type", counted(types, "name")));
  }
  settings.elements = texts_of({words.begin(), words.begin() + types});
  for (const std::string& name : settings.elements) {
    if (split_words(name).size() != 1) clause.place.fail("each name must be one word");
  }
  return {words.begin() + types, words.end()};
}

void change_file(const Clause& clause, DumpSettings& settings) {
  const std::string& key = clause.key;
  const Value& value = clause.values[0];
  if (key == "label") set_label(value, settings);
  if (key == "first") settings.first = value.yes();
  if (key == "pad") settings.pad = static_cast<int>(std::min<std::int64_t>(value.integer(), 64));
  if (key == "append") settings.append = value.yes();
  if (key == "binary") settings.binary = value.yes();
  if (key != "compressor") return;
  settings.compressor = value.text;
  if (value.text != "none" && is_for_paraview(settings)) settings.binary = true;
}

void change_rows(Session& session, const Clause& clause, DumpSettings& settings) {
  const std::string& key = clause.key;
  const Value& value = clause.values[0];
  if (key == "every") set_schedule(session, value, settings);
  if (key == "form") set_column_form(session, clause, settings);
  if (key == "format") settings.formats = formats_from(value, settings.columns);
  if (key == "sort") settings.sort_column = sort_column_from(value, settings.columns.size());
  if (key == "thresh") settings.conditions.push_back(threshold_from(session, clause));
  if (key == "region") settings.region = region_or_none(session, value);
}

}  // namespace

std::vector<Keyword> dump_option_keywords() {
  return {{"label <name:word>",
           "A label for the output. It names the rows in the header of `dump local`, adds an "
           "`ITEM: LABEL` to a text dump of particles, and is the title of a `.vtk` file."},
          {"first <on:yes|no>",
           "Whether the first frame is written at the start of the next run even if that step is "
           "not a multiple of the interval."},
          {"pad <digits:count>",
           "Pads the step number in file names with leading zeros to this number of digits."},
          {"append <on:yes|no>",
           "Whether frames are appended to an existing file instead of replacing it."},
          {"format <format:word>",
           "The `printf` formats of the columns, one per column, in quotes and separated by "
           "blanks. `none` restores the default formats."},
          {"sort <by:word>",
           "The order of the rows. `id` and `off` both give the order of the IDs, which is the "
           "default. A column number sorts by that column in ascending order, or if it is "
           "negative, in descending order."},
          {"region <region:word>",
           "Writes only the particles, contacts, triangles or cells whose centres are in this "
           "region. `none` removes the restriction. A `.vti` file always holds the whole grid."},
          {"thresh <attribute:word> <comparison:word> <value>",
           "Writes only the particles whose attribute meets the condition, such as `thresh z > "
           "0.01`. A particle must meet all thresholds that have been given."},
          {"binary <on:yes|no>",
           "Whether VTK or STL files are written in binary form instead of as text."},
          {"compressor <kind:none|zlib|lz4|lzma>",
           "The compression of VTK XML files, which is `none` by default. Any other choice also "
           "makes VTK files binary, and compresses a new `.vtkhdf` file with zlib. OVITO cannot "
           "read compressed VTK files."}};
}

std::vector<Keyword> dump_modify_keywords() {
  return dump_option_keywords() + image_change_keywords() +
         std::vector<Keyword>{
             {"every <steps:value>",
              "Sets a new number of steps between frames, or a variable `v_name` that gives the "
              "step of the next frame."},
             {"thresh none", "Removes all thresholds of the dump."},
             {"element <name:word+>",
              "Gives the particle types names, one per type, for `dump xyz` and the attribute "
              "`element`."},
             {"<form:scale|image|unwrap> <on:yes|no>",
              "Changes the columns of `dump atom`: `scale no` writes `x`, `y` and `z` instead of "
              "scaled positions, and `image yes` adds `ix`, `iy` and `iz`. `unwrap`, and all other "
              "dump styles, accept only `no`; name columns such as `xu` in `dump custom` instead."},
             {"<buffering:flush|buffer> <on:yes|no>",
              "Has no effect: it is accepted for compatibility with LIGGGHTS. Every frame is "
              "flushed at once."},
             {"<pieces:nfile|fileper> <count:natural>",
              "Has no effect: it is accepted for compatibility with LIGGGHTS. One file holds the "
              "rows of all MPI ranks."},
             refused("precision", "Use the keyword `format` to set the number of digits.")};
}

void modify_dump(Session& session, const Arguments& a, Dump& dump) {
  DumpSettings& settings = dump.settings();
  change_image(session, a, dump);
  for (const Clause& clause : a.given) {
    check_that_it_applies(clause, settings);
    if (clause.key == "element" || clause.key == "elements") {
      // Only the number of types tells where the next keyword starts.
      const std::vector<Value> rest = take_elements(session, clause, settings);
      modify_dump(session, parse_keywords(a.name, dump_modify_keywords(), rest), dump);
    } else if (!clause.values.empty()) {
      change_file(clause, settings);
      change_rows(session, clause, settings);
    } else if (clause.key == "thresh") {
      settings.conditions.clear();
    }
  }
}

}  // namespace scree
