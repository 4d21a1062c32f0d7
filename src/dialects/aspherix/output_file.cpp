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
  if (content == "contacts" || content == "bonds" || content == "fragments") return content;
  if (content == "broken_bonds") return "bonds/broken";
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
    dump->settings().adds_shape_columns = !a.has("properties");
    modify_dump(session, a, *dump);
    dump->prepare(session.simulation);
    dump->observe(session.simulation);
    return;
  }
  const std::string id = id_of(a);
  if (find_dump(session, id) != nullptr) session.forget(ObjectId::dump(id));
  Dump& dump = define_dump(session, id, request, a);
  dump.settings().adds_shape_columns = !a.has("properties");
  dump.settings().cadence = output_cadence(session, a, "write_every_time");
  modify_dump(session, a, dump);
}

}  // namespace

void add_output_file_command(Session& session) {
  add(session,
      {"output_file",
       "Writes particles, meshes, contacts or fields to a file or a series of files, as text, VTK, "
       "STL, images or a movie.\n\n"
       "The extension of the file's name chooses the [format](guides/visualising.md). A `*` in the "
       "name is replaced by the step number, which gives one file for each frame. Frames are "
       "written at regular intervals during runs, or once. To write particles and walls together "
       "for ParaView, use [output_settings](commands/keyword/output_settings.md).",
       std::vector<Keyword>{
           {"id <ID:id>", "The name by which other commands refer to this output."},
           {"file <file:output>",
            "The file to write. It is a text dump unless its name has the extension of a VTK file, "
            "of an [image or a movie](guides/visualising.md#images-and-movies), or `.xyz`, `.stl` "
            "or `.bin`. Required."},
           {"content "
            "<content:particles|meshes|contacts|bonds|broken_bonds|fragments|fields|decomposition>",
            "What to write: the particles, the meshes, the contacts, the intact "
            "[bonds](guides/bonds.md#output), their breaks, the sizes of the fragments, the fields "
            "on a grid, or the domain decomposition among the MPI ranks.",
            "particles"},
           {"properties <properties:list>",
            "The values to write. For particles, they are attributes as in [dump "
            "custom](commands/liggghts/dump_custom.md); the default is the ID, type, position, "
            "velocity, angular velocity, radius and density, and in a run with shapes, each "
            "particle's [orientation and shape](reference/output-files.md#shapes). For meshes, "
            "they are fields such as `stress`, `wear` and `vel`, as in [dump "
            "mesh/vtk](commands/liggghts/dump_mesh_vtk.md). For contacts and bonds, `pair` or "
            "`wall` chooses the kind. With `cumulative`, each frame of `broken_bonds` has all "
            "breaks so far, and not only those since the frame before."},
           {"meshes <meshes:list>", "With `content meshes`, writes only these meshes."},
           {"output <where:face|interpolate|original>",
            "Where the fields of a mesh are stored in a VTK file: on the triangles (`face`), on "
            "their vertices (`interpolate`), or on the triangles with only the velocity on the "
            "vertices (`original`)."},
           {"command_id <ID:word>",
            "With `content fields`, the ID of the [calculate "
            "continuum_fields](commands/keyword/calculate_continuum_fields.md) whose grid is "
            "written. Without it, the grid of [calculate "
            "eulerian_fields](commands/keyword/calculate_eulerian_fields.md) is written."},
           {"elements <names:list>",
            "A name for each material, which is written in the `element` column of a text dump and "
            "in XYZ files."},
           {"write_every_time <time:positive>",
            "The time between two frames. By default it is the interval of "
            "[write_output_timestep](commands/keyword/write_output_timestep.md)."},
           {"write_every_time once", "Writes a single frame at once, and none during later runs."},
           {"color_by <attribute:word>",
            "The particle attribute that sets the colour of the particles in an image or a movie.",
            "type"},
           {"diameter_by <attribute:word>",
            "The particle attribute, or the number, that sets the diameter of the particles in an "
            "image or a movie.",
            "diameter"},
           group_keyword()} +
           dump_option_keywords() + image_view_keywords(true) + image_change_keywords(),
       [&session](const Arguments& a) { start_output_file(session, a); }});
}

}  // namespace scree::aspherix
