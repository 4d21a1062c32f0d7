#include "io/series_index.hpp"

#include <filesystem>
#include <iomanip>
#include <sstream>

#include "core/files.hpp"
#include "core/state.hpp"
#include "core/text.hpp"

namespace scree {

std::string escaped_for_xml(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    escaped += std::string_view("&<>\"'").find(c) == std::string_view::npos
                   ? std::string(1, c)
                   : fmt::format("&#{};", int{c});
  }
  return escaped;
}

void SeriesIndex::add(const std::string& index_path, const std::string& frame_path, double time) {
  namespace fs = std::filesystem;
  while (!times_.empty() && times_.back() >= time) times_.pop_back();
  frames_.resize(times_.size());
  times_.push_back(time);
  frames_.push_back(
      fs::absolute(frame_path)
          .lexically_normal()
          .lexically_relative(fs::absolute(index_path).lexically_normal().parent_path()));
  const bool xml = index_path.ends_with(".pvd");
  std::ostringstream text;
  text << std::setprecision(15)
       << (xml ? "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" "
                 "version=\"1.0\">\n<Collection>"
               : R"({"file-series-version": "1.0", "files": [)");
  for (std::size_t k = 0; k < times_.size(); ++k) {
    if (xml) {
      text << "\n<DataSet timestep=\"" << times_[k] << "\" file=\"" << escaped_for_xml(frames_[k])
           << "\"/>";
    } else {
      text << (k > 0 ? "," : "") << "\n{\"name\": " << std::quoted(frames_[k])
           << ", \"time\": " << times_[k] << '}';
    }
  }
  text << (xml ? "\n</Collection>\n</VTKFile>\n" : "\n]}\n");
  write_whole_file(index_path, text.str());
}

void SeriesIndex::save(State& state) const {
  state.put_rows("times", times_);
  state.texts["frames"] = join(frames_, "\n");
}

void SeriesIndex::load(const State& state) {
  times_ = state.rows<double>("times");
  frames_.clear();
  std::istringstream lines(state.text("frames"));
  for (std::string line; std::getline(lines, line);) frames_.push_back(line);
  frames_.resize(times_.size());
}

}  // namespace scree
