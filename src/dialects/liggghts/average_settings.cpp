#include "dialects/liggghts/average_settings.hpp"

#include "base/text.hpp"
#include "dialects/common/output/rewritten_file.hpp"

namespace scree {

std::vector<Keyword> average_keywords() {
  const char* title = "Replaces the first, second or third header line of the file with this text.";
  return {{"file <file:output>", "Writes each result to this file."},
          {"ave <over:one|running>",
           "With `one`, each result covers only its own period. With `running`, it is the average "
           "over all periods since the start.",
           "one"},
          {"ave window <count:natural>",
           "Makes each result a moving average over this number of most recent periods."},
          {"start <step:count>", "The step number at which averaging starts.", "0"},
          {"overwrite",
           "Overwrites the file with each new result, so that it holds only the latest one."},
          {"title1 <text:word>", title},
          {"title2 <text:word>", title},
          {"title3 <text:word>", title}};
}

AverageSchedule schedule_from(const Arguments& a) {
  AverageSchedule schedule{a["period"].integer(), a["samples"].integer(), a["every"].integer()};
  if (schedule.period % schedule.between_samples != 0 ||
      schedule.samples > schedule.period / schedule.between_samples) {
    a["period"].place.fail(
        "<period> must be a multiple of the steps between samples, and at least <samples> times "
        "<every>");
  }
  if (a.has("start")) schedule.first_step = a["start"].integer();
  if (a.has("ave") && a["ave"].text != "one") {
    schedule.window = a["ave"].text == "running" ? 0 : a["ave"].integer();
  }
  return schedule;
}

std::string description_of(const Arguments& a) {
  std::string text = text_of(a.head.words);
  for (const Clause& clause : a.given) {
    const std::string& key = clause.key;
    if (key == "file" || key == "overwrite" || key == "write_ts" || key == "std" ||
        key.starts_with("title")) {
      continue;
    }
    text += ' ' + text_of(clause.words);
  }
  return text;
}

std::function<void(const std::string&)> average_file(Session& session, const Arguments& a,
                                                     std::vector<std::string> titles) {
  for (std::size_t k = 0; k < titles.size(); ++k) {
    if (const std::string key = fmt::format("title{}", k + 1); a.has(key)) {
      titles[k] = a[key].text;
    }
  }
  std::erase(titles, "");
  const std::optional header = titles.empty() ? std::nullopt : std::optional(join(titles, "\n"));
  if (a.has("overwrite")) {
    return [header, write = rewritten_file(session, a["file"])](const std::string& lines) {
      write(header ? *header + '\n' + lines : lines);
    };
  }
  return [file = std::make_shared<OutputFile>(open_with_title(session, a["file"], false, header))](
             const std::string& lines) {
    file->write(lines);
    file->flush();
  };
}

}  // namespace scree
