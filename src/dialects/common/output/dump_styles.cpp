#include "dialects/common/output/dump_styles.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "dialects/common.hpp"
#include "dialects/common/output/image_options.hpp"
#include "io/blocks.hpp"
#include "io/dump_formats.hpp"
#include "io/vtk/vtk.hpp"
#include "particles/attributes.hpp"
#include "walls/mesh.hpp"

namespace scree {
namespace {

Column dump_column(Session& session, const Word& word) {
  if (word.text != "element") return particle_column(session, word);
  Column column = particle_column(session, {"type", word.place});
  column.name = word.text;
  return column;
}

std::vector<Column> named_dump_columns(Session& session, const Place& place,
                                       std::string_view names) {
  std::vector<Column> columns;
  for (const std::string_view name : split_words(names)) {
    columns.push_back(dump_column(session, {std::string(name), place}));
  }
  return columns;
}

void take_columns(Session& session, const std::vector<Value>& words, DumpSettings& settings) {
  for (const Value& word : words) settings.columns.push_back(dump_column(session, word));
}

void take_nothing(Session& /*session*/, const std::vector<Value>& words, DumpSettings& settings) {
  if (words.empty()) return;
  words[0].place.fail(fmt::format("the style {} takes nothing after the file", settings.style));
}

void take_atoms(Session& session, const std::vector<Value>& words, DumpSettings& settings) {
  take_nothing(session, words, settings);
  settings.columns = atom_columns(session, {}, true, false);
}

void take_xyz(Session& session, const std::vector<Value>& words, DumpSettings& settings) {
  take_nothing(session, words, settings);
  settings.columns = named_dump_columns(session, {}, "element x y z");
}

void take_mesh_output(const Value& word, DumpSettings& settings) {
  check_choice(word, {"face", "original", "interpolate"});
  const bool is_hdf = is_vtkhdf_path(settings.path);
  if (word.text == "interpolate" && is_hdf) {
    word.place.fail("a VTKHDF file holds one value for each face; write .vtp files instead");
  }
  if (word.text == "interpolate") settings.mesh_output = MeshOutput::corners;
  if (word.text == "original" && !is_hdf) settings.mesh_output = MeshOutput::original;
}

/// Returns whether the word names one.
bool take_mesh_field(const Value& word, DumpSettings& settings) {
  if (word.text == "distaa") {
    word.place.fail("'distaa' is not supported; 'aedges' shows which faces lie at a border");
  }
  // The manual of LIGGGHTS spells it both ways.
  const std::string name = word.text == "nneigs" ? "nneighs" : word.text;
  if (std::ranges::count(mesh_field_names(), name) == 0) return false;
  settings.mesh_fields.push_back(name);
  return true;
}

void take_mesh_id(Session& session, const Value& word, DumpSettings& settings) {
  if (word.text == "all") return;
  std::ignore = session.fix<Mesh>(word, "a mesh");
  settings.meshes.push_back(word.text);
}

void take_meshes(Session& session, const std::vector<Value>& words, DumpSettings& settings) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string& text = word->text;
    const bool has_value = word + 1 != words.end();
    if (text == "region" && has_value) {
      settings.region = session.region(*++word);
    } else if (text == "output" && has_value) {
      take_mesh_output(*++word, settings);
    } else if (text == "binary") {
      settings.binary = true;
    } else if (text == "ghost" && !is_for_paraview(settings)) {
      settings.mesh_fields.push_back(text);
    } else if (text != "local" && !take_mesh_field(*word, settings)) {
      take_mesh_id(session, *word, settings);
    }
  }
}

void take_contacts(Session& /*session*/, const std::vector<Value>& words, DumpSettings& settings) {
  for (const Value& word : words) check_choice(word, {"pair", "wall"});
  settings.pair_contacts = words.empty() || std::ranges::count(words, "pair", &Value::text) > 0;
  settings.wall_contacts = words.empty() || std::ranges::count(words, "wall", &Value::text) > 0;
}

void take_breaks(Session& session, const std::vector<Value>& words, DumpSettings& settings) {
  for (const Value& word : words) check_choice(word, {"pair", "wall", "cumulative"});
  std::vector<Value> kinds = words;
  settings.is_cumulative =
      std::erase_if(kinds, [](const Value& word) { return word.text == "cumulative"; }) > 0;
  take_contacts(session, kinds, settings);
}

std::pair<ContactQuery, std::size_t> contact_column(const Session& session, const Value& word,
                                                    const std::string& text) {
  const Reference name = at(word.place, [&] { return reference_in(text); });
  const auto column = at(word.place, [&] { return session.names.contact_column(name); });
  if (!column) {
    word.place.fail("this needs a compute with a row for each contact, such as pair/gran/local");
  }
  session.definitions.note_use(ObjectId::compute(name.name.substr(2)));
  return *column;
}

void take_contact_columns(Session& session, const std::vector<Value>& words,
                          DumpSettings& settings) {
  std::optional<ContactQuery> first;
  for (const Value& word : words) {
    settings.columns.push_back({.name = word.text, .integer = word.text == "index"});
    settings.contact_columns.emplace_back();
    if (word.text == "index") continue;
    const auto [query, column] = contact_column(session, word, word.text);
    if (!first) first = query;
    if (!query.has_rows_of(*first)) {
      word.place.fail(
          "this has other rows than the columns before it; write it with a dump of its own");
    }
    settings.contact_columns.back() = {query, column};
  }
  if (!first) throw Error("the dump needs at least one column of a compute");
}

void take_contact_compute(Session& session, const std::vector<Value>& words,
                          DumpSettings& settings) {
  if (words.size() != 1) throw Error("the dump takes the ID of one compute");
  settings.contact_columns.emplace_back(contact_column(session, words[0], "c_" + words[0].text));
}

void take_grid(Session& session, const std::vector<Value>& words, DumpSettings& settings) {
  if (words.size() > 1 || (words.empty() && settings.style == "continuum/vtk")) {
    throw Error("the dump takes the ID of one fix ave/euler or ave/continuum");
  }
  // As in LIGGGHTS, `euler/vtk` passes over a word that names no fix.
  if (words.empty() ||
      (settings.style == "euler/vtk" && !session.simulation.fixes().has(words[0].text)))
    return;
  std::ignore = session.fix<Fix>(words[0], "");
  if (std::ranges::count(grid_ids(session.simulation.fixes()), words[0].text) == 0) {
    words[0].place.fail("this is not an ave/continuum or an ave/euler");
  }
  settings.source = words[0].text;
}

void take_block(Session& session, const std::string& keyword, const Value& word,
                DumpSettings& settings, MultiBlockContents& contents) {
  if (keyword == "particle_properties") {
    settings.columns.push_back(dump_column(session, word));
  } else if (keyword == "meshes") {
    take_mesh_id(session, word, settings);
  } else if (keyword == "mesh_properties") {
    if (!take_mesh_field(word, settings)) check_choice(word, mesh_field_names());
  } else if (keyword == "local_gran") {
    contents.contacts.emplace_back(word.text,
                                   contact_column(session, word, "c_" + word.text).first);
  } else {
    check_choice(word, {"yes", "no"});
    (keyword == "write_pvd_file" ? contents.has_pvd_index : contents.has_config) = word.yes();
  }
}

std::unique_ptr<Dump> make_blocks_dump(Session& session, const std::vector<Value>& words,
                                       DumpSettings settings) {
  MultiBlockContents contents{.particles = settings.style == "custom/vtm",
                              .meshes = settings.style == "mesh/vtm"};
  std::vector<std::string> keywords{"meshes", "mesh_properties", "write_pvd_file"};
  if (contents.particles) {
    keywords.insert(keywords.end(), {"particle_properties", "local_gran", "write_pv_config"});
  }
  std::string keyword;
  for (const Value& word : words) {
    if (keyword.empty() || std::ranges::count(keywords, word.text) > 0) {
      check_choice(word, keywords);
      if (&word == &words.back()) word.place.fail("a value must follow");
      keyword = word.text;
      contents.meshes = contents.meshes || keyword.starts_with("mesh");
    } else {
      take_block(session, keyword, word, settings, contents);
    }
  }
  return make_multi_block_dump(std::move(settings), std::move(contents));
}

template <auto take, auto make>
std::unique_ptr<Dump> take_and_make(Session& session, const std::vector<Value>& words,
                                    DumpSettings settings) {
  take(session, words, settings);
  return make(std::move(settings));
}

std::unique_ptr<Dump> make_dump_with_id(Session& session, const DumpRequest& request,
                                        std::string label) {
  const std::vector<DumpStyle> styles = dump_styles();
  const DumpStyle& style = *std::ranges::find_if(styles, [&](const DumpStyle& each) {
    return fmt::format("|{}|", each.names).find(fmt::format("|{}|", request.style)) !=
           std::string::npos;
  });
  const Place& place = request.file.place;
  DumpSettings settings{.id = std::move(label),
                        .style = request.style,
                        .output_files = &session.log.output_files(),
                        .path = request.file.text,
                        .group = request.group,
                        .filters = style.filters};
  if (is_vtkhdf_path(settings.path)) {
    if (!is_for_paraview(settings)) {
      place.fail("a VTKHDF file needs one of the styles for ParaView, such as custom/vtk");
    }
    settings.path = path_at_step(settings.path, session.simulation.clock().step);
  }
  if (settings.path.ends_with(".bin") && request.style != "custom" && request.style != "atom") {
    place.fail("only the styles custom and atom have a binary form; choose another file ending");
  }
  return at(place, [&] { return style.make(session, request.words, std::move(settings)); });
}

}  // namespace

std::vector<DumpStyle> dump_styles() {
  using enum RowFilters;
  return {
      {"custom",
       "Writes chosen attributes of the group's particles to a text file, with one row per "
       "particle.\n\n"
       "A name that ends in `.gz` gives a compressed file, and one that ends in `.bin` a binary "
       "file. List the attributes after the file name; each gives one column. An attribute is a "
       "per-particle variable `v_name`, the per-particle output of a compute or fix (`c_ID`, "
       "`c_ID[i]`, `f_ID`, `f_ID[i]`), or one of: `" +
           join({attribute_names.begin(), attribute_names.end()}, "`, `") +
           "`.\n\n"
           "`omegax` to `omegaz` are the angular velocity, `tqx` to `tqz` the torque, and `ix` to "
           "`iz` the periodic image counts. Positions are also available as fractions of the box "
           "(`xs`, `ys`, `zs`), unwrapped across periodic boundaries (`xu`, `yu`, `zu`), or both "
           "(`xsu`, `ysu`, `zsu`). `element` is the name that `dump_modify element` gives to the "
           "particle's type. Further attributes give "
           "[OVITO](guides/visualising.md#shapes-in-ovito) the shape and the orientation under its "
           "own names, such as `quatw` and `AsphericalShape.X`.",
       take_and_make<take_columns, make_particle_text_dump>, region_and_conditions},
      {"atom",
       "Writes the ID, the type and the scaled position of the group's particles to a text file. "
       "It is a `dump custom` with the columns `id`, `type`, `xs`, `ys` and `zs`, where positions "
       "are fractions of the box.",
       take_and_make<take_atoms, make_particle_text_dump>, region_and_conditions},
      {"xyz",
       "Writes the type and the position of the group's particles to an XYZ file. `dump_modify "
       "element` replaces the type numbers by names.",
       take_and_make<take_xyz, make_xyz_dump>, region_and_conditions},
      {"custom/vtk",
       "Writes chosen attributes of the group's particles to VTK files for ParaView.\n\n"
       "List the attributes after the file name, as for [dump "
       "custom](commands/liggghts/dump_custom.md). The file extension selects the format: `.vtk`, "
       "`.vtp`, `.vtu`, `.pvtp` and `.pvtu` hold one frame per file, and a `.vtkhdf` file holds "
       "all frames. See [visualising](guides/visualising.md).",
       take_and_make<take_columns, make_particle_vtk_dump>, region_and_conditions},
      {"atom/vtk",
       "Writes the ID, type, radius, mass, velocity, angular velocity and force of the group's "
       "particles to VTK files for ParaView. Use `dump custom/vtk` to choose other attributes.",
       take_and_make<take_nothing, make_atom_vtk_dump>, region_and_conditions},
      {"custom/vtm",
       "Writes particles, meshes and contacts together as the blocks of VTK multiblock (`.vtm`) "
       "files.\n\n"
       "Keywords after the file name choose the contents. `particle_properties` is followed by "
       "attributes of `dump custom`. `meshes` is followed by mesh IDs or `all`, and "
       "`mesh_properties` by fields of `dump mesh/vtk`. `local_gran` is followed by the IDs of "
       "contact computes, such as `compute pair/gran/local`.\n\n"
       "`write_pvd_file yes` also writes a `.pvd` index of the frames, and `write_pv_config yes` a "
       "file `pv_config.txt` with the numbers of blocks and the box.",
       make_blocks_dump, region_and_conditions},
      {"mesh/vtk|mesh/gran/VTK",
       "Writes meshes, and fields on their triangles, to VTK files for ParaView. The style "
       "`mesh/gran/VTK` is a synonym of `mesh/vtk`.\n\n"
       "After the file name, list the IDs of the meshes, or none for all meshes, and any of these "
       "[fields](reference/output-files.md#arrays): `" +
           join(mesh_field_names(), "`, `") +
           "`.\n\n"
           "The fields are cell data by default. With `output interpolate`, all of them are point "
           "data at the corners of each triangle. With `output original`, only the velocity is "
           "point data.",
       take_and_make<take_meshes, make_mesh_vtk_dump>, region},
      {"mesh/vtm",
       "Writes meshes to VTK multiblock (`.vtm`) files, with one block per mesh.\n\n"
       "After the file name, give `meshes` followed by mesh IDs or `all`, and `mesh_properties` "
       "followed by fields of [dump mesh/vtk](commands/liggghts/dump_mesh_vtk.md). `write_pvd_file "
       "yes` also writes a `.pvd` index of the frames.",
       make_blocks_dump, region},
      {"mesh/stl|stl",
       "Writes meshes, at their current positions, to STL files. The style `stl` is a synonym of "
       "`mesh/stl`.\n\n"
       "After the file name, list the IDs of the meshes, or none for all meshes. `binary` writes "
       "binary STL, and `region ID` writes only the triangles whose centres are in a region.",
       take_and_make<take_meshes, make_mesh_stl_dump>, region},
      {"contacts",
       "Writes every contact with its forces, its overlap and whether it slides, for example to "
       "show force chains.\n\n"
       "With a VTK file extension, each contact is a line for ParaView. With any other, it is a "
       "row of text. Give `pair` after the file name to write only the contacts between particles, "
       "or `wall` for only those with walls. The [arrays](reference/output-files.md#arrays) are "
       "the same in both formats.",
       take_and_make<take_contacts, make_contact_dump>, region},
      {"bonds",
       "Writes every intact [bond](guides/bonds.md#output) with its loads, its stresses and how "
       "near it is to breaking.\n\n"
       "With a VTK file extension, each bond is a line for ParaView. With any other, it is a row "
       "of text. Give `pair` after the file name to write only the bonds between particles, or "
       "`wall` for only those with walls. The [arrays](reference/output-files.md#arrays) are the "
       "same in both formats.",
       take_and_make<take_contacts, make_bond_dump>, region},
      {"bonds/broken",
       "Writes each break of a [bond](guides/bonds.md#output) with its time, its place, its mode "
       "and the energy that it has released.\n\n"
       "A frame has the breaks since the frame before. With `cumulative` after the file name, it "
       "has all since the dump was defined, which shows the cracks. `pair` or `wall` chooses one "
       "kind of bond. With a VTK file extension, each break is a point for ParaView, and with any "
       "other a row of text. The group must be `all`.",
       take_and_make<take_breaks, make_broken_bond_dump>, region},
      {"fragments",
       "Writes the size distribution of the group's [fragments](guides/bonds.md#fragments) to a "
       "text file, with one row for each fragment, from the smallest to the largest.\n\n"
       "The columns are `label`, `particles`, `mass`, `diameter`, and `passing`, which is the "
       "share of the mass in this and all smaller fragments.",
       take_and_make<take_nothing, make_fragment_dump>, none},
      {"local",
       "Writes the outputs of computes that have one row per contact, or per clump, to a text "
       "file.\n\n"
       "List the columns after the file name. `index` is the row number, and `c_ID[i]` is a column "
       "of a compute such as `compute pair/gran/local`, `compute wall/gran/local` or `compute "
       "rigid`. All computes of one dump must have the same rows.",
       take_and_make<take_contact_columns, make_contact_text_dump>, region},
      {"local/gran/vtk",
       "Writes the contacts of a compute as lines to VTK files for ParaView. After the file name, "
       "give the ID of one compute, such as a `compute pair/gran/local`. Its quantities, except "
       "`history`, become the arrays of the lines.",
       take_and_make<take_contact_compute, make_contact_vtk_dump>, region},
      {"euler/vtk",
       "Writes the cell averages of `fix ave/euler` to VTK files for ParaView.\n\n"
       "A `.vti` file holds the cells of the grid, and any other VTK format holds one point per "
       "cell. If there are several such fixes, give the ID of one after the file name.",
       take_and_make<take_grid, make_grid_dump>, region},
      {"continuum/vtk",
       "Writes the latest continuum fields of `fix ave/continuum` to VTK files for ParaView.\n\n"
       "Give the ID of the fix after the file name. A `.vti` file holds the cells of the grid, and "
       "any other VTK format holds one point per cell.",
       take_and_make<take_grid, make_grid_dump>, region},
      {"decomposition/vtk",
       "Writes the domain decomposition to VTK files for ParaView. Each MPI rank's subdomain is "
       "drawn as a wire frame, with the rank and its number of particles as arrays.",
       take_and_make<take_nothing, make_decomposition_dump>, none},
      {"image",
       "Renders the group's particles as shaded spheres into `.png`, `.jpg` or `.ppm` images.\n\n"
       "The two words after the file name are attributes of `dump custom` that give each "
       "particle's colour and diameter, such as `type diameter`. These keywords may follow: "
       "`size`, `view`, `center`, `up`, `zoom`, `adiam`, `atom`, `box`, `axes`, `shiny` and "
       "`ssao`. [Images and movies](guides/visualising.md#images-and-movies) describes them, and "
       "`dump_modify` sets the colours. No display is needed. Meshes are not drawn.",
       make_image_dump, region_and_conditions},
      {"movie",
       "Renders the group's particles as shaded spheres into a movie, such as an `.mp4` or `.gif` "
       "file.\n\n"
       "The words after the file name are those of [dump image](commands/liggghts/dump_image.md). "
       "The program `ffmpeg` must be on the `PATH`. The movie is complete after `undump`, or when "
       "the job ends.",
       make_image_dump, region_and_conditions}};
}

bool is_for_paraview(const DumpSettings& settings) {
  const std::string style = lowercase(settings.style);
  return style.ends_with("vtk") || style.ends_with("vtm") ||
         ((style == "contacts" || style.starts_with("bonds")) && is_vtk_path(settings.path));
}

std::vector<Column> atom_columns(Session& session, const Place& place, bool scaled,
                                 bool with_images) {
  return named_dump_columns(
      session, place,
      fmt::format("id type {} {}", scaled ? "xs ys zs" : "x y z", with_images ? "ix iy iz" : ""));
}

std::unique_ptr<Dump> make_dump(Session& session, const DumpRequest& request) {
  if (request.style == "bonds/broken") {
    throw Error(
        "breaks are kept only for a dump that is defined before the run, so they cannot be written "
        "at once");
  }
  return make_dump_with_id(session, request, "");
}

Dump* find_dump(const Session& session, const std::string& id) {
  const auto found = std::ranges::find(session.dumps, ObjectId::dump(id).label(),
                                       [](const auto& dump) { return dump->settings().id; });
  return found == session.dumps.end() ? nullptr : found->get();
}

Dump& define_dump(Session& session, const std::string& id, const DumpRequest& request,
                  const Arguments& command) {
  const Value& file = request.file;
  const bool has_star = file.text.find('*') != std::string::npos;
  if (is_vtkhdf_path(file.text) && has_star) {
    file.place.fail("a VTKHDF file holds all frames, so its name takes no '*'");
  }
  const bool is_one_whole = is_vtkhdf_path(file.text) || request.style == "movie";
  for (const std::unique_ptr<Dump>& other : session.dumps) {
    if (is_one_whole && other->settings().path == file.text) {
      file.place.fail(other->settings().id + " writes this file already");
    }
  }
  const ObjectId object = ObjectId::dump(id);
  session.dumps.push_back(make_dump_with_id(session, request, object.label()));
  session.note_definition(object, command, request.group);
  return *session.dumps.back();
}

}  // namespace scree
