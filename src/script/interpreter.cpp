#include "script/interpreter.hpp"

#include "core/finally.hpp"
#include "core/text.hpp"

namespace scree {
namespace {

constexpr int deepest_nesting = 64;

bool names_command(const LocatedError& error, const std::vector<Word>& words) {
  const auto* script_error = dynamic_cast<const ScriptError*>(&error);
  if (script_error == nullptr) return false;
  const Place& place = script_error->place();
  return place.source->name == words[0].place.source->name && place.line >= words[0].place.line &&
         place.line <= words.back().place.line;
}

}  // namespace

void Interpreter::run(std::shared_ptr<const Source> source) {
  positions_.push_back({std::move(source)});
  const Finally leave([&] { positions_.pop_back(); });
  while (!quitting_ && positions_.back().next_line < positions_.back().source->lines.size()) {
    Line line = Line::read(positions_.back().source, positions_.back().next_line);
    log_.line(line.text(), echo_);
    execute(std::move(line));
  }
  jumped_ = false;
}

void Interpreter::run_quoted(std::span<const Value> commands) {
  jumped_ = false;
  for (const Value& command : commands) {
    if (!jumped_ && !quitting_) execute(Line(command));
  }
}

void Interpreter::execute(Line line) {
  if (trim(line.text()).empty()) return;
  const std::size_t first = line.text().find_first_not_of(blanks);
  const Place start = line.place(first, first + 1);
  if (line.strip_comment()) {
    log_.warn_once(
        "comment at " + start.file_and_line(),
        start.file_and_line() + ": a comment ends in '&', so the next line is part of it");
  }
  std::vector<Word> words{{"", start}};
  try {
    const std::string written = line.text();
    line.substitute(variables_.substitutions());
    if (line.text() != written) log_.line(line.text(), echo_);
    if (trim(line.text()).empty()) return;
    words = line.words();
    if (depth_ == deepest_nesting) {
      start.fail(fmt::format("commands and included files are nested more than {} deep", depth_));
    }
    ++depth_;
    const Finally leave([&] { --depth_; });
    commands_.execute(words);
  } catch (const LocatedError& error) {
    if (names_command(error, words)) throw;
    throw ScriptError(start, fmt::format("{}\n{}: note: reached from this command", error.what(),
                                         start.file_and_line()));
  } catch (const std::bad_alloc&) {
    start.fail("there is not enough memory for this command");
  }
}

void Interpreter::jump(std::shared_ptr<const Source> source, const Value* label) {
  if (std::exchange(skips_jump_, false)) return;
  Position target{source ? std::move(source) : positions_.back().source};
  for (bool found = label == nullptr; !found;) {
    if (target.next_line == target.source->lines.size()) {
      label->place.fail(
          fmt::format("there is no 'label {}' in {}", label->text, target.source->name));
    }
    Line line = Line::read(target.source, target.next_line);
    line.strip_comment();
    found = split_words(line.text()) == std::vector<std::string_view>{"label", label->text};
  }
  positions_.back() = std::move(target);
  jumped_ = true;
}

}  // namespace scree
