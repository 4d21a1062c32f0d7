#include "dialects/aspherix/output_file.hpp"

#include "dialects/aspherix/commands.hpp"
#include "dialects/common/output/dump_changes.hpp"
#include "dialects/common/output/dump_styles.hpp"
#include "dialects/common/output/image_options.hpp"
#include "io/image/movie.hpp"
#include "io/vtk/vtk.hpp"

namespace scree::aspherix {
namespace {

std::string dump_style_for(const std::string& content, std::string path) {
  if (content == "contacts") return content;
  if (content == "fields") return "euler/vtk";
  if (content == "decomposition") return "decomposition/vtk";
  if (content == "particles" && picture_format_of(path)) return "image";
  if (content == "particles" && is_movie_path(path)) return "movie";
  if (path.ends_with(".gz")) path.resize(path.size() - 3);
  if (content == "meshes") return path.ends_with(".stl") ? "mesh/stl" : "mesh/vtk";
  if (path.ends_with(".xyz")) return "xyz";
  return is_vtk_path(path) ? "custom/vtk" : "custom";
}

DumpRequest dump_request_from(Session& session, const Arguments& a) {
  const std::string& content = a["content"].text;
  if (content != "meshes") refuse(a, "content", "meshes output");
  if (content != "fields") refuse(a, "content", "command_id");
  DumpRequest request{dump_style_for(content, a["file"].text), a["file"], group_of(session, a)};
  if (content == "fields" && a.has("command_id")) request.style = "continuum/vtk";
  std::vector<Value>& words = request.words;
  if (request.style == "image" || request.style == "movie") {
    refuse(a, "file", "properties elements");
    words = {a["color_by"], a["diameter_by"]};
    return request;
  }
  refuse(a, "file", "color_by diameter_by");
  if (picture_format_of(a["file"].text) || is_movie_path(a["file"].text)) {
    a["content"].place.fail("an image shows only particles");
  }
  if (a.has("output")) words.push_back({a.clause("output").words[0]});
  for (const char* keyword : {"output", "properties", "meshes", "command_id"}) {
    if (a.has(keyword)) std::ranges::copy(a.clause(keyword).values, std::back_inserter(words));
  }
  if (request.style.starts_with("custom") && words.empty()) {
    for (const Word& word :
         words_at(a.head.place, "id type x y z vx vy vz omegax omegay omegaz radius density")) {
      words.push_back({word});
    }
  }
  return request;
}

void start_output_file(Session& session, const Arguments& a) {
  session.require_box(a);
  const DumpRequest request = dump_request_from(session, a);
  if (a.has("write_every_time") && a.clause("write_every_time").values.empty()) {
    const std::unique_ptr<Dump> dump = make_dump(session, request);
    modify_dump(session, a, *dump);
    dump->prepare(session.simulation);
    dump->observe(session.simulation);
    return;
  }
  const std::string id = id_of(a);
  if (find_dump(session, id) != nullptr) session.forget(ObjectId::dump(id));
  Dump& dump = define_dump(session, id, request, a);
  dump.settings().cadence = output_cadence(session, a, "write_every_time");
  modify_dump(session, a, dump);
}

}  // namespace

void add_output_file_command(Session& session) {
  add(session,
      {"output_file",
       "Writes one kind of data in the [format](guides/visualising.md) that the ending of the file's name "
       "gives, as `dump` does. A `*` in the name stands for the step.",
       std::vector<Keyword>{
           {"id <ID:id>", "The name by which other commands know it."},
           {"file <file:output>",
            "Required. It is text unless it ends as a VTK file, an [image or a "
            "movie](guides/visualising.md#images-and-movies) does, or in `.xyz`, `.stl` or `.bin`."},
           {"content <content:particles|meshes|contacts|fields|decomposition>",
            "What the file holds.", "particles"},
           {"properties <properties:list>",
            "Attributes as for `dump custom`, fields as for `dump mesh/vtk`, or for contacts "
            "`pair` "
            "or `wall`. For particles the default is the ID, type, position, velocity, spin, "
            "radius "
            "and density."},
           {"meshes <meshes:list>", "Only these meshes."},
           {"output <where:face|interpolate|original>", "As for `dump mesh/vtk`."},
           {"command_id <ID:word>", "The grid whose fields it holds."},
           {"elements <names:list>", "One name for each material, as `dump_modify element` gives."},
           {"write_every_time <time:positive>", "By default the output interval."},
           {"write_every_time once", "Writes one frame now."},
           {"color_by <attribute:word>", "What gives the particles of an image their colour.",
            "type"},
           {"diameter_by <attribute:word>", "The same for their diameter. It may be a number.",
            "diameter"},
           group_keyword()} +
           dump_option_keywords() + image_view_keywords(true) + image_change_keywords(),
       [&session](const Arguments& a) { start_output_file(session, a); }});
}

}  // namespace scree::aspherix
