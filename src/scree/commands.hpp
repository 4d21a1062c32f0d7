#pragma once

#include <string>
#include <vector>

// The declarations of the keyword dialect, for a binding to another language or an editor.

namespace scree {

/// One place in a command: a word, a number, a vector or a list.
struct SyntaxItem {
  std::string name;
  /// The words that may stand there, if only some may. A fixed word is the only choice.
  std::vector<std::string> choices;
  /// "()" for a vector, "{}" for a list, and otherwise empty.
  std::string brackets;
  /// One number will do in place of the vector.
  bool brackets_are_optional = false;
  bool takes_numbers = false;
  bool takes_text = false;
  /// It may take several words.
  bool repeats = false;
};

/// A command without its keywords, or one keyword with its values.
struct Syntax {
  /// As the manual shows it.
  std::string text;
  std::vector<SyntaxItem> items;
};

struct CommandForm {
  Syntax head;
  /// Several may start with the same word. Those that are refused are left out.
  std::vector<Syntax> keywords;
};

struct CommandInfo {
  /// Such as "insertion" or "mesh_module servo".
  std::string name;
  /// Those of commands that have the same forms, such as "calculate sum" for "calculate average".
  std::vector<std::string> other_names;
  /// What `scree help` prints.
  std::string help;
  std::vector<CommandForm> forms;
};

/// Those that are supported. This starts neither threads nor MPI.
std::vector<CommandInfo> keyword_commands();

}  // namespace scree
