#include "app/options.hpp"

#include <span>

#include "base/text.hpp"

namespace scree {
namespace {

/// A negative number is a value.
bool is_flag(const std::string& argument) {
  return argument.starts_with('-') && !parse_real(argument);
}

class Words {
 public:
  explicit Words(std::span<const std::string> words) : rest_(words) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  const std::string& take() { return std::exchange(rest_, rest_.subspan(1)).front(); }

  const std::string& value_of(const std::string& flag) {
    if (empty()) throw Error("a value is missing after {}", flag);
    return take();
  }

  /// One value, and any more up to the next flag.
  std::vector<std::string> values_of(const std::string& flag) {
    std::vector values{value_of(flag)};
    while (!empty() && !is_flag(rest_.front())) values.push_back(take());
    return values;
  }

 private:
  std::span<const std::string> rest_;
};

/// From `[[[D-]HH:]MM:]SS`.
double seconds_from(const std::string& text, const std::string& flag) {
  double seconds = 0;
  std::string_view rest = text;
  for (const auto& [unit, separator] :
       {std::pair{1.0, ':'}, {60.0, ':'}, {3600.0, '-'}, {86400.0, ' '}}) {
    const std::size_t cut = rest.rfind(separator);
    const std::optional<double> count = parse_real(rest.substr(cut + 1));
    if (!count || *count < 0) break;
    seconds += unit * *count;
    if (cut == std::string_view::npos) return std::min(seconds, 1e9);
    rest = rest.substr(0, cut);
  }
  throw Error("{} takes a time such as 90 (seconds), 1:30:00 or 2-12:00:00, not '{}'", flag, text);
}

LoopShape loop_shape(const std::string& word) {
  if (word != "host" && word != "device") {
    throw Error("--loop takes host or device, not '{}'", word);
  }
  return word == "host" ? LoopShape::host : LoopShape::device;
}

Precision precision(const std::string& word) {
  if (word != "double" && word != "mixed") {
    throw Error("--precision takes double or mixed, not '{}'", word);
  }
  return word == "mixed" ? Precision::mixed : Precision::all_double;
}

void set_script(Options& options, const std::string& path) {
  if (options.script) throw Error("there can be only one script, and '{}' is one", *options.script);
  options.script = path;
}

/// Returns whether the flag is one of these.
bool take_checkpoint_option(const std::string& flag, Words& words, Options& options) {
  if (flag == "--resume") {
    options.resume = true;
  } else if (flag == "--fresh") {
    options.fresh = true;
  } else if (flag == "--checkpoint") {
    options.checkpoint = words.value_of(flag);
  } else if (flag == "--walltime") {
    options.walltime = seconds_from(words.value_of(flag), flag);
  } else if (flag == "--checkpoint-every") {
    options.checkpoint_every = seconds_from(words.value_of(flag), flag);
  } else {
    return false;
  }
  return true;
}

void take_option(Words& words, Options& options) {
  const std::string& flag = words.take();
  if (flag == "-in" || flag == "-i" || !flag.starts_with('-')) {
    set_script(options, flag.starts_with('-') ? words.value_of(flag) : flag);
  } else if (flag == "-var" || flag == "-v") {
    const std::string& name = words.value_of(flag);
    if (!is_identifier(name)) throw Error("'{}' cannot be the name of a variable", name);
    options.variables.emplace_back(name, words.values_of(flag + ' ' + name));
  } else if (flag == "-log" || flag == "-l") {
    options.log = words.value_of(flag);
  } else if (flag == "-screen" || flag == "-sc") {
    options.screen = words.value_of(flag);
  } else if (flag == "-echo" || flag == "-e") {
    options.echo = log_destination(words.value_of(flag));
  } else if (flag == "--loop") {
    options.loop = loop_shape(words.value_of(flag));
  } else if (flag == "--precision") {
    options.precision = precision(words.value_of(flag));
  } else if (flag == "--check") {
    options.task = Options::Task::check;
  } else if (flag == "--progress") {
    options.progress_every = seconds_from(words.value_of(flag), flag);
  } else if (flag == "--help" || flag == "-help" || flag == "-h") {
    options.task = Options::Task::usage;
  } else if (flag == "--version") {
    options.task = Options::Task::version;
  } else if (!take_checkpoint_option(flag, words, options) && flag != "-nocite" && flag != "-nc") {
    throw Error(
        "unknown option '{}'{}", flag,
        suggestion(flag, {"-in", "-var", "-log", "-screen", "-echo", "--loop", "--precision",
                          "--check", "--progress", "--resume", "--fresh", "--checkpoint",
                          "--checkpoint-every", "--walltime", "--help", "--version"}));
  }
}

}  // namespace

const char* const usage = R"(usage: scree [FILE] [options]
       scree help [COMMAND]

Runs a script: FILE, or standard input.

  -in, -i FILE             the script
  -var, -v NAME VALUE...   defines an index variable
  -log, -l FILE|none       the log file (default: log.liggghts, or log_aspherix.txt for a .asx script)
  -screen, -sc FILE|none   where screen output goes
  -echo, -e none|screen|log|both
                           where commands are repeated (default: log)
  --check                  reports errors, the time step and the memory to expect; takes no step,
                           writes no file and runs no shell command
  --progress TIME          how often to tell the progress: 0 for never (default: 60, or a bar on a terminal)
  --loop host|device       the shape of the step's loop (default: device in a build for a GPU)
  --precision double|mixed mixed is faster: contact laws and their history are in single precision
  --resume                 goes on from the checkpoint, if there is one; does nothing if the job is done
  --fresh                  starts from the top although there is a checkpoint, and removes it
  --walltime TIME          stops with a checkpoint after [[[D-]HH:]MM:]SS
  --checkpoint-every TIME  writes a checkpoint this often, and carries on
  --checkpoint FILE        its name (default: the script's, with .checkpoint, in this folder)
  --help, -help, -h        this text
  --version                the version

SIGTERM, SIGUSR1 and Ctrl-C stop with a checkpoint too. Beside a checkpoint, a start needs --resume
or --fresh, unless Ctrl-C stopped the job in its first minute.
A job that would write the files of a running one is refused.
mpirun or srun starts several ranks. OMP_NUM_THREADS sets the threads of each (default: its share
of the cores). No result depends on either.
The exit status is 0 on success, 1 after an error, 2 for a mistake on the command line, and 75
after a stop with a checkpoint.
)";

Options parse_options(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments[0] == "help") {
    return {.task = Options::Task::help, .topic = join({arguments.begin() + 1, arguments.end()})};
  }
  Options options;
  for (Words words(arguments); !words.empty();) take_option(words, options);
  if (options.resume && options.fresh) throw Error("give --resume or --fresh, not both");
  return options;
}

bool has_aspherix_logs(const Options& options) {
  return !options.log && options.script.value_or("").ends_with(".asx");
}

}  // namespace scree
