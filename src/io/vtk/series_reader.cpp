#include "io/vtk/series_reader.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace scree {

std::vector<SeriesEntry> read_series(std::istream& json) {
  try {
    const nlohmann::json index = nlohmann::json::parse(json);
    std::vector<SeriesEntry> entries;
    for (const nlohmann::json& file : index.at("files")) {
      entries.push_back({file.at("name").get<std::string>(), file.at("time").get<double>()});
    }
    return entries;
  } catch (const nlohmann::json::exception& error) {
    throw Error("{}", error.what());
  }
}

}  // namespace scree
