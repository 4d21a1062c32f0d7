#include "scree/commands.hpp"

#include "base/context.hpp"
#include "dialects/session.hpp"
#include "script/help.hpp"
#include "script/reference.hpp"

namespace scree {
namespace {

Syntax syntax_of(const Pattern& pattern) {
  Syntax syntax{pattern.syntax()};
  for (const Pattern::Token& token : pattern.tokens()) {
    const std::string& kind = token.kind;
    const bool is_name = kind == "id" || kind == "output" || kind == "references";
    syntax.items.push_back(
        {.name = token.name,
         .choices = token.choices,
         .brackets = token.brackets,
         .brackets_are_optional = token.brackets_are_optional,
         .takes_numbers = token.choices.empty() && !is_name,
         .takes_text = is_name || kind == "word" || kind == "value" || kind == "fraction",
         .repeats = token.repeat != Pattern::Repeat::once});
  }
  return syntax;
}

CommandForm form_of(const Command& command) {
  CommandForm form{syntax_of(command.pattern)};
  for (const Keyword& keyword : command.keywords) {
    if (!keyword.help.starts_with(not_supported))
      form.keywords.push_back(syntax_of(keyword.pattern));
  }
  return form;
}

}  // namespace

std::vector<CommandInfo> keyword_commands() {
  Context own;
  const ContextScope scope(own);
  Log log;
  Session session(log);
  std::vector<CommandInfo> commands;
  for (const ReferenceEntry& entry : reference_entries(session.interpreter.commands())) {
    if (entry.dialect != Dialect::keyword) continue;
    commands.push_back({entry.name, entry.other_names, help_on(entry)});
    for (const Command* form : entry.forms) commands.back().forms.push_back(form_of(*form));
  }
  return commands;
}

}  // namespace scree
