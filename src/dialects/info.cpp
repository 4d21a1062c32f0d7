#include "dialects/info.hpp"

#include <array>
#include <ctime>

#include "base/text.hpp"
#include "dialects/session.hpp"
#include "parallel/job_partition.hpp"
#include "parallel/ranks.hpp"
#include "parallel/runtime.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

using InfoLines = std::vector<std::string>;

InfoLines about_system(Session& session) {
  const Engine& simulation = session.simulation;
  const Setup& setup = simulation.setup();
  InfoLines lines{fmt::format("Units {}, {} dimensions", setup.units, setup.cell.dimension),
                  fmt::format("Step {}, time {:g}, time step {:g}", simulation.clock().step,
                              simulation.clock().time(), simulation.clock().dt)};
  if (setup.type_count == 0) return lines;
  const Bounds box = simulation.bounds();
  lines.push_back(fmt::format("{} of {}", counted(count(simulation.particles()), "particle"),
                              counted(setup.type_count, "type")));
  for (int axis = 0; axis < 3; ++axis) {
    lines.push_back(
        fmt::format("{} from {:g} to {:g}", "xyz"[axis], box.low[axis], box.high[axis]));
  }
  for (const auto& [kind, law] : setup.pair_model.value_or(ModelSettings{}).laws) {
    lines.push_back(fmt::format("Pairs: {} {}", kind, law));
  }
  return lines;
}

InfoLines about_groups(Session& session) {
  const GroupNames& groups = session.simulation.setup().groups;
  const std::string names = groups.saved();
  InfoLines lines;
  for (const std::string_view name : split_words(names)) {
    if (name == "-") continue;
    const Selection members{groups.find(std::string(name))};
    lines.push_back(fmt::format(
        "{}: {}", name, counted(count(session.simulation.particles(), members), "particle")));
  }
  return lines;
}

/// The command that has defined an object, if there is one.
void add_definition(InfoLines& lines, const Session& session, const ObjectId& id) {
  if (const auto* words = session.definitions.words_of(id)) lines.push_back(text_of(*words));
}

InfoLines about_regions(Session& session) {
  InfoLines lines;
  for (const auto& [id, region] : session.names.regions) {
    add_definition(lines, session, ObjectId::region(id));
  }
  return lines;
}

InfoLines about_computes(Session& session) {
  InfoLines lines;
  for (const auto& [id, compute] : session.names.computes) {
    add_definition(lines, session, ObjectId::compute(id));
  }
  return lines;
}

InfoLines about_dumps(Session& session) {
  const std::size_t start_of_name = ObjectId::dump("").label().size();
  InfoLines lines;
  for (const std::unique_ptr<Dump>& dump : session.dumps) {
    add_definition(lines, session, ObjectId::dump(dump->settings().id.substr(start_of_name)));
  }
  return lines;
}

InfoLines about_fixes(Session& session) {
  InfoLines lines;
  for (const std::string& id : session.definitions.fix_ids()) add_definition(lines, session, id);
  return lines;
}

InfoLines about_variables(Session& session) {
  const Variables& variables = session.interpreter.variables();
  InfoLines lines;
  for (const auto& [name, variable] : variables.all()) {
    // Evaluating a formula could fail, or draw a random number.
    std::string text = "per-particle values from a file";
    if (variable.style == Variables::Style::equal || variable.style == Variables::Style::atom) {
      text = variable.values[0];
    } else if (variable.style != Variables::Style::atomfile) {
      text = variables.text(name);
    }
    lines.push_back(fmt::format("{} = {}", name, text));
  }
  return lines;
}

InfoLines about_communication(Session& /*session*/) {
  return {fmt::format("Partition {} of {}: {} with {}", job_partition().index + 1,
                      job_partition().count, counted(ranks::count(), "rank"),
                      counted(thread_count(), "thread"))};
}

InfoLines about_time(Session& session) {
  return {fmt::format("{:.3f} s of wall-clock time in runs; {:.3f} s of CPU time in total",
                      session.simulation.time_spent().runs,
                      static_cast<double>(std::clock()) / CLOCKS_PER_SEC)};
}

InfoLines about_configuration(Session& session) {
  const bool is_mixed = session.simulation.setup().precision == Precision::mixed;
  return {fmt::format("Contacts in {} precision", is_mixed ? "mixed" : "double"),
          fmt::format("Peak memory use: {:.1f} MB", peak_memory_bytes() / 1e6)};
}

struct InfoTopic {
  const char* name;
  const char* help;
  InfoLines (*lines)(Session&);
};

constexpr auto info_topics = std::to_array<InfoTopic>({
    {"system",
     "Reports the units, the step, the time, the time step, the numbers of particles and types, "
     "the box, and the contact laws between particles.",
     about_system},
    {"groups", "Reports the number of particles in each group.", about_groups},
    {"regions", "Lists the command that defined each region.", about_regions},
    {"computes", "Lists the command that defined each compute.", about_computes},
    {"dumps", "Lists the command that defined each dump.", about_dumps},
    {"fixes", "Lists the command that defined each fix.", about_fixes},
    {"variables", "Lists each variable with its formula or its current value.", about_variables},
    {"communication",
     "Reports the partition, its number of MPI ranks, and the number of threads of each rank.",
     about_communication},
    {"time", "Reports the wall-clock time spent in runs, and the total CPU time of the first rank.",
     about_time},
    {"configuration",
     "Reports the precision of the contact laws, and the peak memory use of the first rank.",
     about_configuration},
});

void write_info(Session& session, const Arguments& a) {
  InfoLines lines;
  for (const InfoTopic& topic : info_topics) {
    if (!a.has("all") && !a.has(topic.name)) continue;
    lines.push_back(fmt::format("Info on {}:", topic.name));
    for (const std::string& line : topic.lines(session)) lines.push_back("  " + line);
  }
  if (lines.empty()) throw Error("info needs a topic, such as 'system' or 'all'");
  const Clause& out = a.clause("out");
  if (out.find("file") == nullptr) {
    session.log.line(join(lines, "\n"), log_destination(out["to"].text));
    return;
  }
  OutputFile file = session.log.output_files().open(out["file"].text, out["mode"].text == "append");
  file.write(join(lines, "\n") + '\n');
  file.flush();
}

}  // namespace

void add_info_command(Session& session) {
  std::vector<Keyword> keywords{{"all", "Reports every topic."}};
  for (const InfoTopic& topic : info_topics) keywords.push_back({topic.name, topic.help});
  keywords.push_back({"out <to:screen|log>",
                      "Whether the report is written to the screen or to the log.", "screen"});
  keywords.push_back({"out <mode:append|overwrite> <file:output>",
                      "Writes the report to a file instead. `append` adds to the file, and "
                      "`overwrite` replaces its contents."});
  session.add({"info",
               "Prints a report on the current state of the simulation.\n\nEach keyword other than "
               "`out` selects a topic of the report. At least one topic is required.",
               std::move(keywords), [&session](const Arguments& a) { write_info(session, a); }});
}

}  // namespace scree
