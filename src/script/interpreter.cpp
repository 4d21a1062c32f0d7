#include "script/interpreter.hpp"

#include "base/finally.hpp"
#include "base/limits.hpp"
#include "base/state.hpp"
#include "base/text.hpp"
#include "script/archive.hpp"
#include "script/checker.hpp"

namespace scree {
namespace {

/// For each `while`, its first line and the line after its `done`.
std::vector<std::pair<std::size_t, std::size_t>> loops_in(
    const std::shared_ptr<const Source>& source) {
  std::vector<std::pair<std::size_t, std::size_t>> loops;
  std::vector<std::size_t> open;
  for (std::size_t next = 0; next < source->lines.size();) {
    const std::size_t start = next;
    Line line = Line::read(source, next);
    line.strip_comment();
    const std::vector<std::string_view> words = split_words(line.text());
    if (!words.empty() && words[0] == "while") open.push_back(start);
    if (words.empty() || words[0] != "done" || open.empty()) continue;
    loops.emplace_back(open.back(), next);
    open.pop_back();
  }
  return loops;
}

bool names_command(const LocatedError& error, const std::vector<Word>& words) {
  const auto* script_error = dynamic_cast<const ScriptError*>(&error);
  if (script_error == nullptr) return false;
  const Place& place = script_error->place();
  return place.source->name == words[0].place.source->name && place.line >= words[0].place.line &&
         place.line <= words.back().place.line;
}

}  // namespace

void Interpreter::run(std::shared_ptr<const Source> source) { enter({std::move(source)}); }

void Interpreter::start_anew() {
  variables_.clear();
  forget_scripts();
}

void Interpreter::forget_scripts() {
  scripts_ = {};
  skips_jump_ = quitting_ = false;
}

void Interpreter::run_quoted(std::span<const Value> commands) {
  jumped_ = false;
  enter({.quoted = {commands.begin(), commands.end()}});
}

void Interpreter::run_rounds(const std::vector<Word>& round, std::int64_t rounds,
                             const std::vector<Word>& afterwards) {
  if (checker != nullptr) rounds = std::min(rounds, Checker::most_turns);
  Frame frame{
      .quoted = round, .next = round.size(), .round_length = round.size(), .rounds_left = rounds};
  frame.quoted.insert(frame.quoted.end(), afterwards.begin(), afterwards.end());
  jumped_ = false;
  enter(std::move(frame));
}

void Interpreter::enter(Frame frame, const std::function<void()>& first) {
  frames_.push_back(std::move(frame));
  const Finally leave([&] { frames_.pop_back(); });
  if (first) first();
  if (!frames_.back().source) {
    while (!jumped_ && !quitting_) {
      Frame& own = frames_.back();
      if (own.next == own.round_length && own.rounds_left-- > 0) own.next = 0;
      if (own.next >= own.quoted.size()) break;
      execute(Line(own.quoted[own.next++]));
    }
    return;
  }
  while (!quitting_ && frames_.back().next < frames_.back().source->lines.size()) {
    if (checker != nullptr) checker->note_reached({frames_.back().source, frames_.back().next});
    Line line = Line::read(frames_.back().source, frames_.back().next);
    scripts_.note_read(frames_.back().source, frames_.back().next);
    log_.line(line.text(), echo_);
    execute(std::move(line));
    if (!quitting_) between_commands();
  }
  jumped_ = false;
}

void Interpreter::execute(const std::vector<Word>& words) {
  frames_.back().present_command = words;
  commands_.execute(words);
  frames_.back().present_command.clear();
}

void Interpreter::execute(Line line) {
  if (trim(line.text()).empty()) return;
  variables_.guesses.is_made = false;
  std::vector<Word> words;
  try {
    execute(std::move(line), words);
    if (checker != nullptr) checker->note_done(words);
  } catch (const LocatedError& error) {
    if (checker == nullptr) throw;
    checker->report(error, words);
    if (checker->has_had_enough()) quit();
  }
}

bool Interpreter::may_repeat(const Place& place) const {
  return checker == nullptr || skips_jump_ || checker->may_repeat(place);
}

void Interpreter::look_ahead(const std::function<bool(Line)>& visit) const {
  for (std::size_t depth = frames_.size(); depth-- > 0;) {
    const Frame& frame = frames_[depth];
    for (std::size_t next = frame.next; frame.source && next < frame.source->lines.size();) {
      if (!visit(Line::read(frame.source, next))) return;
    }
  }
}

void Interpreter::execute(Line line, std::vector<Word>& words) {
  const std::size_t first = line.text().find_first_not_of(blanks);
  const Place start = line.place(first, first + 1);
  if (line.strip_comment()) {
    log_.warn_once("comment at " + start.file_and_line(),
                   start.file_and_line() +
                       ": a comment ends in '&', so the next line is also treated as a comment");
  }
  words = {{"", start}};
  try {
    const std::string written = line.text();
    line.substitute(variables_.substitutions());
    if (line.text() != written) log_.line(line.text(), echo_);
    if (trim(line.text()).empty()) return;
    words = line.words();
    if (frames_.size() > limits::script_depth) {
      start.fail(fmt::format("commands and included files are nested more than {} deep",
                             limits::script_depth));
    }
    execute(words);
  } catch (const LocatedError& error) {
    if (names_command(error, words)) throw;
    throw ScriptError(error, start);
  } catch (const std::bad_alloc&) {
    start.fail("there is not enough memory for this command");
  }
}

void Interpreter::begin_loop(const Place& place, bool entered) {
  for (const auto& [start, end] : loops_in(place.source)) {
    if (start != place.line || !frames_.back().source) continue;
    if (!entered) frames_.back().next = end;
    return;
  }
  place.fail("this 'while' has no 'done'; each must start a line");
}

void Interpreter::repeat_loop(const Place& place) {
  for (const auto& [start, end] : loops_in(place.source)) {
    if (end != frames_.back().next || !frames_.back().source) continue;
    if (may_repeat(place)) frames_.back().next = start;
    return;
  }
  place.fail("this 'done' has no 'while'");
}

void Interpreter::jump(std::shared_ptr<const Source> source, const Value* label) {
  if (std::exchange(skips_jump_, false)) return;
  Frame& script = *std::ranges::find_if(frames_.rbegin(), frames_.rend(),
                                        [](const Frame& f) { return f.source != nullptr; });
  Frame target{source ? std::move(source) : script.source};
  for (bool found = label == nullptr; !found;) {
    if (target.next == target.source->lines.size()) {
      label->place.fail(
          fmt::format("there is no 'label {}' in {}", label->text, target.source->name));
    }
    Line line = Line::read(target.source, target.next);
    line.strip_comment();
    found = split_words(line.text()) == std::vector<std::string_view>{"label", label->text};
  }
  scripts_.note_read(target.source, target.next);
  script = std::move(target);
  jumped_ = true;
}

void Interpreter::save(State& state, Archive& archive) const {
  scripts_.save(state, archive, log_.output_files());
  variables_.save(state.children["variables"], archive);
  state.put_integer("echo", static_cast<int>(echo_));
  state.put_integer("skips_jump", skips_jump_ ? 1 : 0);
  for (const Frame& frame : frames_) {
    State& saved = state.children["frames"].add_item();
    saved.put_integer("source", archive.number_of(frame.source));
    saved.put_integer("next", static_cast<std::int64_t>(frame.next));
    archive.put(saved, frame.quoted);
    saved.put_integer("round_length", static_cast<std::int64_t>(frame.round_length));
    saved.put_integer("rounds_left", frame.rounds_left);
  }
  archive.put(state.children["interrupted"],
              frames_.empty() ? std::vector<Word>() : frames_.back().present_command);
}

void Interpreter::resume(const State& state, const Archive& archive) {
  variables_.load(state.child("variables"), archive);
  echo_ = static_cast<Log::To>(state.integer("echo"));
  skips_jump_ = state.integer("skips_jump") != 0;
  std::vector<Frame> frames;
  for (const State* saved : state.child("frames").items()) {
    frames.push_back({archive.source(saved->integer("source")), archive.words(*saved),
                      static_cast<std::size_t>(saved->integer("next"))});
    frames.back().round_length = saved->integer("round_length");
    frames.back().rounds_left = saved->integer("rounds_left");
  }
  frames.back().present_command = archive.words(state.child("interrupted"));
  reenter(frames);
}

void Interpreter::reenter(std::span<const Frame> frames) {
  enter(frames[0], [&] {
    if (frames.size() > 1) {
      reenter(frames.subspan(1));
    } else if (!frames[0].present_command.empty()) {
      interrupted_ = true;
      execute(frames[0].present_command);
    }
  });
}

}  // namespace scree
