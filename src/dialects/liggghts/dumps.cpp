#include <algorithm>

#include "dialects/common/output/dump_changes.hpp"
#include "dialects/common/output/dump_styles.hpp"
#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

Dump& existing_dump(const Session& session, const Word& id) {
  Dump* dump = find_dump(session, id.text);
  if (dump == nullptr) id.place.fail("there is no dump with this ID", Missing::definition(id.text));
  return *dump;
}

void start_dump(Session& session, const Arguments& a) {
  session.require_box(a);
  const Value& id = a["ID"];
  if (find_dump(session, id.text) != nullptr) {
    id.place.fail(fmt::format("this dump exists; 'undump {}' removes it", id.text));
  }
  const DumpRequest request{a.words[3].text, a["file"], session.group(a["group"]),
                            a.head.list("word")};
  define_dump(session, id.text, request, a).settings().every = a["every"].integer();
}

void write_dump(Session& session, const Arguments& a) {
  session.require_box(a);
  const std::vector<Value> words = a.head.list("word");
  const auto divider = std::ranges::find(words, "modify", &Value::text);
  const std::unique_ptr<Dump> dump = make_dump(
      session, {a.words[2].text, a["file"], session.group(a["group"]), {words.begin(), divider}});
  if (divider != words.end()) {
    modify_dump(session,
                parse_keywords("write_dump", dump_modify_keywords(), {divider + 1, words.end()}),
                *dump);
  }
  dump->prepare(session.simulation);
  dump->observe(session.simulation);
}

std::string style_pattern(const DumpStyle& style) {
  return fmt::format(
      fmt::runtime(style.names.find('|') == std::string_view::npos ? "{}" : "<style:{}>"),
      style.names);
}

std::string write_dump_help(const DumpStyle& style) {
  const std::string name = style.names.substr(0, style.names.find('|'));
  std::string page = name;
  std::ranges::replace(page, '/', '_');
  return fmt::format(
      "Writes a single frame of the current state in the style of [dump "
      "{}](commands/liggghts/dump_{}.md), without running any time steps.\n\n"
      "The words after the file name are the same as for that dump, and a `*` in the file name is "
      "replaced by the step number. They may be followed by `modify` and the keywords of "
      "[dump_modify](commands/liggghts/dump_modify.md).",
      name, page);
}

}  // namespace

void add_dump_commands(Session& session) {
  for (const DumpStyle& style : dump_styles()) {
    session.add({"dump <ID:word> <group:word> " + style_pattern(style) +
                     " <every:natural> <file:output> <word:word...>",
                 style.help +
                     "\n\n"
                     "A frame is written at each step that is a multiple of `every`. For formats "
                     "that can have one file per frame, a `*` in the file name is replaced by the "
                     "step number. [dump_modify](commands/liggghts/dump_modify.md) changes the "
                     "settings of the dump, and [undump](commands/liggghts/undump.md) stops it.",
                 {},
                 [&session](const Arguments& a) { start_dump(session, a); }});
  }
  session.add({"dump_modify <ID:word>",
               "Changes the settings of an existing dump, such as its interval, its format, or "
               "which particles it writes.\n\n"
               "`ID` is the ID of the `dump` command. Some keywords apply only to certain dump "
               "styles; see [output files](reference/output-files.md).",
               dump_modify_keywords(), [&session](const Arguments& a) {
                 modify_dump(session, a, existing_dump(session, a["ID"]));
                 session.definitions.note_change(ObjectId::dump(a["ID"].text), a.text(), a.words);
               }});
  session.add({"undump <ID:word>",
               "Stops the dump with the given ID, so that it writes no more frames and its ID can "
               "be used again.",
               {},
               [&session](const Arguments& a) {
                 existing_dump(session, a["ID"]);
                 session.forget(ObjectId::dump(a["ID"].text));
               }});
  for (const DumpStyle& style : dump_styles()) {
    if (style.names == "bonds/broken") {
      add_refused(session, "write_dump <group:word> bonds/broken",
                  "Breaks are kept only for a dump that is defined before the run; use `dump "
                  "bonds/broken`.");
      continue;
    }
    session.add(
        {"write_dump <group:word> " + style_pattern(style) + " <file:output> <word:word...>",
         write_dump_help(style),
         {},
         [&session](const Arguments& a) { write_dump(session, a); }});
  }
}

}  // namespace scree
