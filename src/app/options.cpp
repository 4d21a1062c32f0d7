#include "app/options.hpp"

#include <span>

#include "base/text.hpp"
#include "io/text/status_file.hpp"
#include "parallel/job_partition.hpp"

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
  if (options.script)
    throw Error("there can be only one script, and '{}' is already given", *options.script);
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

/// From `N`, or `MxN` for M partitions of N ranks.
void add_partitions(std::vector<int>& sizes, const std::string& word) {
  constexpr std::int64_t most = 1'000'000;
  const std::size_t x = word.find('x');
  const std::int64_t count =
      x == std::string::npos ? 1 : parse_integer(word.substr(0, x)).value_or(0);
  const std::int64_t size = parse_integer(word.substr(x + 1)).value_or(0);
  if (count < 1 || size < 1 || count > most || size > most) {
    throw Error(
        "-partition takes numbers of ranks, such as 4, or 8x2 for eight partitions of 2 ranks, not "
        "'{}'",
        word);
  }
  sizes.insert(sizes.end(), count, static_cast<int>(size));
}

/// Returns whether the flag is one of these.
bool take_partition_option(const std::string& flag, Words& words, Options& options) {
  if (flag == "-partition" || flag == "-p") {
    for (const std::string& word : words.values_of(flag)) add_partitions(options.partitions, word);
  } else if (flag == "-plog" || flag == "-pl") {
    options.partition_log = words.value_of(flag);
  } else if (flag == "-pscreen" || flag == "-ps") {
    options.partition_screen = words.value_of(flag);
  } else {
    return false;
  }
  return true;
}

/// The same for those that name output.
bool take_output_option(const std::string& flag, Words& words, Options& options) {
  if (flag == "-log" || flag == "-l") {
    options.log = words.value_of(flag);
  } else if (flag == "-screen" || flag == "-sc") {
    options.screen = words.value_of(flag);
  } else if (flag == "-warn") {
    options.warnings = words.value_of(flag);
  } else if (flag == "-status") {
    options.status = words.value_of(flag);
  } else if (flag == "-echo" || flag == "-e") {
    options.echo = log_destination(words.value_of(flag));
  } else {
    return false;
  }
  return true;
}

/// The same for those of LIGGGHTS that can change no result here.
bool take_idle_option(const std::string& flag, Words& words) {
  if (flag == "-reorder" || flag == "-ro" || flag == "-suffix" || flag == "-sf") {
    words.values_of(flag);
    return true;
  }
  return flag == "-nocite" || flag == "-nc";
}

std::vector<std::string> flags_in_usage() {
  std::vector<std::string> flags;
  for (const std::string_view word : split_words(usage)) {
    if (word.starts_with('-')) flags.emplace_back(word.substr(0, word.find_first_of(",.")));
  }
  return flags;
}

void take_option(Words& words, Options& options) {
  const std::string& flag = words.take();
  if (take_output_option(flag, words, options) || take_partition_option(flag, words, options) ||
      take_checkpoint_option(flag, words, options) || take_idle_option(flag, words)) {
    return;
  }
  if (flag == "-in" || flag == "-i" || !flag.starts_with('-')) {
    set_script(options, flag.starts_with('-') ? words.value_of(flag) : flag);
  } else if (flag == "-var" || flag == "-v") {
    const std::string& name = words.value_of(flag);
    if (!is_identifier(name)) throw Error("'{}' cannot be the name of a variable", name);
    options.variables.emplace_back(name, words.values_of(flag + ' ' + name));
  } else if (flag == "-restart" || flag == "-r") {
    const std::string& restart = words.value_of(flag);
    options.conversion = {restart, words.value_of(flag + ' ' + restart)};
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
  } else if (flag == "--version" || flag == "-version") {
    options.task = Options::Task::version;
  } else {
    throw Error("unknown option '{}'{}", flag, suggestion(flag, flags_in_usage()));
  }
}

}  // namespace

const char* const usage = R"(usage: scree [FILE] [options]
       scree help [COMMAND | --markdown [FOLDER] | --styles]
       scree calibrate|plot|render ...

Runs a discrete element simulation from the script FILE, or from standard input. calibrate fits
parameters to measurements, plot draws tables, and render draws particles; each has its own --help.

Input and output:
  -in, -i FILE             the script to run
  -var, -v NAME VALUE...   define an index variable, overriding its default in the script
  -log, -l FILE|none       the log file (default: log.liggghts, or log_aspherix.txt for a
                           .asx script)
  -screen, -sc FILE|none   write the screen output to a file, or discard it
  -warn FILE|none          a file for a copy of the warnings (default: warnings_aspherix.txt for a
                           .asx script)
  -status FILE|none        the status file of `simulate` (default: simulation_data_aspherix.csv)
  -echo, -e none|screen|log|both
                           where commands are echoed as they are read (default: log)
  --progress TIME          the interval between progress reports, or 0 for none (default: a progress
                           bar on a terminal, and otherwise 60 seconds)

Checking and converting:
  --check                  check the script for errors, review the time step and estimate the
                           memory, without taking a step, writing a file or running a shell command
  -restart, -r RESTART DATA
                           convert the particles of a restart file to a data file; run no script

Stopping and resuming:
  --walltime TIME          stop with a checkpoint after this wall-clock time
  --checkpoint-every TIME  write a checkpoint at this interval of wall-clock time, and keep running
  --checkpoint FILE        the name of the checkpoint (default: the name of the script followed by
                           .checkpoint, in the working folder)
  --resume                 continue from the checkpoint if there is one; do nothing if the job has
                           already finished
  --fresh                  remove the checkpoint, and start from the beginning

Precision, GPUs and partitions:
  --precision double|mixed mixed computes the contact laws and their history in single precision,
                           which may be faster (default: double)
  --loop host|device       use the time-stepping loop for CPUs (host) or for GPUs (device)
                           (default: device in a GPU build, and otherwise host)
  -partition, -p SIZE...   divide the MPI ranks into partitions that each run the script; a SIZE is
                           a number of ranks, or MxN for M partitions of N ranks
  -plog, -pscreen FILE|none
                           partition K writes its log or screen output to FILE.K (default: the
                           name of the log, and "screen")

Information:
  --help, -help, -h        print this text
  --version, -version      print the version

TIME has the form [[[D-]HH:]MM:]SS, as in 90 (seconds), 1:30:00 or 2-12:00:00.

SIGTERM, SIGUSR1 and Ctrl-C also stop the job with a checkpoint. If a checkpoint exists, Scree needs
either --resume or --fresh, unless Ctrl-C stopped the job within its first minute.
Scree refuses to start a job that would write to the files of a running job.

Use mpirun or srun to run on several MPI ranks. OMP_NUM_THREADS sets the number of threads of each
rank; by default, the cores of a node are divided among its ranks. Results are bitwise identical
for any number of ranks and threads.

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
  if (options.conversion && options.script) throw Error("give -restart or a script, not both");
  if (options.partitions.size() > 1 && !options.script) {
    throw Error(
        "with several partitions, the script must be a file, not standard input; give it with -in");
  }
  return options;
}

Options for_own_partition(Options options) {
  const JobPartition& partition = job_partition();
  if (partition.count == 1) return options;
  const bool is_aspherix = has_aspherix_logs(options);
  if (is_aspherix && !options.warnings) options.warnings = aspherix_warnings;
  if (options.warnings) options.warnings = partition.own(*options.warnings);
  options.log = partition.own(options.partition_log.value_or(
      options.log.value_or(is_aspherix ? aspherix_log : liggghts_log)));
  options.screen =
      partition.own(options.partition_screen.value_or(options.screen.value_or("screen")));
  options.status = partition.own(options.status.value_or(usual_status_path));
  return options;
}

bool has_aspherix_logs(const Options& options) {
  return !options.log && options.script.value_or("").ends_with(".asx");
}

}  // namespace scree
