#include "dialects/common/output/thermo.hpp"

#include "dialects/common.hpp"

namespace scree {
namespace {

void modify_thermo_style(Thermo::Style& style, const Arguments& a) {
  for (const Clause& clause : a.given) {
    if (clause.values.empty()) continue;
    const Value& value = clause.values[0];
    if (clause.key == "norm") style.normalise = value.yes();
    if (clause.key == "line") style.multi_line = value.text == "multi";
    if (clause.key == "lost") {
      style.on_loss = value.text == "warn" ? Thermo::OnLoss::warn : Thermo::OnLoss::ignore;
      if (value.text == "error") style.on_loss = Thermo::OnLoss::fail;
    }
    if (clause.key != "format") continue;
    const Value& text = clause["format"];
    const NumberFormat format = at(text.place, [&] { return NumberFormat(text.text); });
    if (value.name == "column") {
      style.column_formats.insert_or_assign(value.integer() - 1, format);
    } else {
      (value.text == "int" ? style.integer_format : style.real_format) = format;
    }
  }
}

}  // namespace

Command thermo_modify_command(Session& session, const std::string& name) {
  return {
      name,
      "Changes the format of the thermo output, which is the table of values on the screen and in "
      "the log, and what happens when particles are lost.",
      {{"lost <reaction:ignore|warn|error>",
        "What happens when particles have left the box: nothing, a warning, or an error. The "
        "initial setting is `ignore`."},
       {"norm <on:switch>",
        "Divides extensive values, such as energies, by the number of particles. It is initially "
        "on only in `lj` units."},
       {"format <kind:int|float> <format:word>",
        "Sets a `printf` format, such as `%12.4g`, for all integer or all floating-point columns."},
       {"format <column:natural> <format:word>",
        "Sets a `printf` format for one column, counted from 1."},
       {"flush <on:switch>",
        "Has no effect: it is accepted for compatibility with LIGGGHTS. Every line is flushed at "
        "once."},
       {"line <layout:one|multi>",
        "`one` prints one line per output step. `multi` prints a block of lines, each with three "
        "named values."}},
      [&session](const Arguments& a) {
        modify_thermo_style(session.thermo.style(), a);
        session.definitions.note_change(ObjectId::setting("thermo style"), a.text(), a.words);
        if (!a.has("lost")) return;
        // This outlasts the style, in a resumed run too.
        const std::vector<Word>& lost = a.clause("lost").words;
        session.definitions.note_change(ObjectId::setting("thermo losses"), "lost",
                                        {a.words[0], lost[0], lost[1]});
      }};
}

void copy_thermo_to_log(Session& session, const Arguments& a) {
  session.thermo.copy_to(open_with_title(session, a["file"], false, std::nullopt));
  session.note_definition(ObjectId::setting("thermo log"), a);
}

void copy_thermo_to_csv(Session& session, const Arguments& a) {
  at(a["file"].place,
     [&] { session.thermo.copy_to(CsvFile(a["file"].text, session.log.output_files())); });
  session.note_definition(ObjectId::setting("thermo csv"), a);
}

}  // namespace scree
