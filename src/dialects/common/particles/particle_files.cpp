#include "dialects/common/particles/particle_files.hpp"

#include "base/text.hpp"
#include "dialects/common.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "io/text/dump_reader.hpp"
#include "parallel/ranks.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

constexpr const char* frame_fields =
    "x|y|z|vx|vy|vz|omegax|omegay|omegaz|radius|diameter|density|mass|ix|iy|iz";

Attribute attribute_from(const Value& word) {
  const std::optional<Attribute> attribute = find_attribute(word.text);
  if (!attribute) {
    word.place.fail(unexpected_word(word.text, {attribute_names.begin(), attribute_names.end()}));
  }
  return *attribute;
}

void report_particle_count(Session& session) {
  session.log.line(fmt::format("  {} atoms", count(session.simulation.particles())));
}

void read_data(Session& session, const Arguments& a) {
  if (a.has("add")) {
    session.require_box(a);
  } else {
    session.require_no_box(a);
  }
  load_data(session, a["file"],
            {.appends = a.has("add"),
             .shift = a.clause("shift").vector(),
             .warns_of_coefficients = !a.has("nocoeff")});
}

DumpFrame xyz_frame_from(Session& session, const Arguments& a, const std::string& path,
                         DumpImport& import) {
  if (a.has("box") && a["box"].yes()) a["box"].place.fail("an XYZ file gives no box");
  // With a file for each frame, each has only its own.
  const Step number = path == a["file"].text ? a["step"].integer() : 0;
  DumpFrame frame = read_xyz_frame(path, number, session.simulation.setup().materials);
  frame.step = a["step"].integer();
  // LIGGGHTS does not read a frame without this field.
  if (std::ranges::count(frame.columns, "radius") == 0 &&
      !import.labels.contains(Attribute::radius) &&
      std::erase(import.attributes, Attribute::radius) > 0) {
    session.log.warn(fmt::format("'{}' has no radii, so they stay as they are", path));
  }
  return frame;
}

void read_dump(Session& session, const Arguments& a) {
  session.require_box(a);
  DumpImport import = import_from(a);
  for (const Clause& clause : a.given) {
    if (clause.key == "field" || clause.key == "force") {
      import.attributes.push_back(attribute_from(clause.values[0]));
    }
  }
  const Step step = a["step"].integer();
  const std::string path = path_at_step(a["file"].text, step);
  ranks::wait_for_files();
  at(a["file"].place, [&] {
    const DumpFrame frame = a["format"].text == "xyz" ? xyz_frame_from(session, a, path, import)
                                                      : read_dump_frame(path, step);
    load_frame(session, frame, import);
  });
}

}  // namespace

void load_data(Session& session, const Value& file, DataFileOptions options) {
  const std::vector<Word>* style = session.definitions.words_of(ObjectId::setting("atom style"));
  for (std::size_t k = 2; style != nullptr && k < style->size(); ++k) {
    const std::string& word = (*style)[k].text;
    // A setting of `bond/gran` is followed by its number.
    if (k + 1 < style->size() && parse_real((*style)[k + 1].text)) {
      ++k;
    } else {
      options.hybrid_styles.push_back(word);
    }
  }
  options.has_superquadrics = style != nullptr && style->at(1).text == "superquadric";
  for (const std::string& warning :
       at(file.place, [&] { return read_data_file(file.text, options, session.simulation); })) {
    session.log.warn(fmt::format("{}: {}", file.text, warning));
  }
  report_particle_count(session);
}

std::vector<Keyword> frame_keywords(const std::string& switch_kind) {
  const auto on = [&](const char* name) { return fmt::format("{} <on:{}>", name, switch_kind); };
  return {
      {on("box"), "Replaces the simulation box by that of the frame, if the frame has one.", "yes"},
      {on("replace"), "Overwrites the values of the existing particles whose IDs are in the frame.",
       "yes"},
      {on("trim"), "Deletes the existing particles whose IDs are not in the frame.", "no"},
      {on("purge"), "Deletes all existing particles before the frame is read.", "no"},
      {on("scaled"),
       "Whether the position columns that `label` names hold fractions of the box, as `xs` does.",
       "no"},
      {on("wrapped"),
       "Whether the position columns that `label` names are wrapped into the periodic box. With "
       "`no`, they are unwrapped, as `xu` is.",
       "yes"}};
}

DumpImport import_from(const Arguments& a) {
  DumpImport import{.takes_box = a["box"].yes(),
                    .replaces = a["replace"].yes(),
                    .adds = a.has("add") && a["add"].yes(),
                    .trims = a["trim"].yes(),
                    .purges = a["purge"].yes(),
                    .labelled_are_scaled = a["scaled"].yes(),
                    .labelled_are_wrapped = a["wrapped"].yes()};
  for (const Clause& clause : a.given) {
    if (clause.key != "label") continue;
    if (clause.values.size() != 2) clause.place.fail("this takes an attribute and a column");
    import.labels[attribute_from(clause.values[0])] = clause.values[1].text;
  }
  return import;
}

Attribute frame_attribute(const Value& word) {
  std::string names = frame_fields;
  std::ranges::replace(names, '|', ' ');
  const std::vector<std::string_view> choices = split_words(names);
  check_choice(word, {choices.begin(), choices.end()});
  return attribute_from(word);
}

void load_frame(Session& session, const DumpFrame& frame, const DumpImport& import) {
  import_frame(frame, import, session.simulation);
  if (frame.step) session.simulation.reset_step(*frame.step);
  report_particle_count(session);
}

void add_particle_file_commands(Session& session) {
  session.add(
      {"read_data <file:word>",
       "Creates the simulation box and its particles from a data file of Scree, LIGGGHTS, LAMMPS "
       "or OVITO.\n\n"
       "The [data file](reference/scripts.md#input-files) may be compressed with gzip. No box may "
       "exist yet, unless `add append` is given.",
       {{"add append",
         "Adds the file's particles to the existing box, which must contain them. They get new "
         "IDs, above the highest existing ID."},
        {"shift <x> <y> <z>",
         "Translates the file's particles by this vector, and also the box if the file creates it.",
         "0 0 0"},
        {"nocoeff",
         "Skips the file's coefficient sections, such as `Pair Coeffs`, without a warning. Scree "
         "never uses them."},
        refused("fix",
                "No fix reads a data file. Take its section out, and set values with `set atom ID "
                "property/atom`.")},
       [&session](const Arguments& a) { read_data(session, a); }});
  session.add(
      {"read_dump <file:word> <step:count>",
       "Reads particle values, such as positions and velocities, from one frame of a text dump "
       "file.\n\n"
       "`step` is the step number of the frame, and becomes the current step. A `*` in the file "
       "name is replaced by it. List the fields to read after the step. Particles are matched by "
       "their IDs, and the box must already exist.",
       std::vector<Keyword>{
           {fmt::format("<field:{}>", frame_fields),
            "A particle attribute to read from the frame. Positions may also come from scaled or "
            "unwrapped columns, such as `xs`, `xu` or `xsu`."},
           {"<force:fx|fy|fz>",
            "A force component to read from the frame. It holds until the next run computes the "
            "forces again."},
           refused("q", "Particles have no charge; leave this field out."),
           {"add <on:yes|no>",
            "Creates the frame's particles that do not exist yet, with their IDs and types.", "no"},
           {"label <attribute:word> <column:word>",
            "Reads an attribute from the column of this name, instead of the column with its usual "
            "name."},
           {"format <format:native|xyz>",
            "The file format: `native` for a text dump, or `xyz`. In an XYZ file, the frames are "
            "numbered from 0, and the rows have the IDs 1, 2, 3 and so on.",
            "native"}} +
           frame_keywords("yes|no"),
       [&session](const Arguments& a) { read_dump(session, a); }});
  session.add(
      {"write_data <file:output>",
       "Writes the box, the particles, their clumps and their bonds to a text data file, which "
       "`read_data` can read.\n\n"
       "A `*` in the name is replaced by the step number. A [data "
       "file](reference/scripts.md#input-files) holds no contact history, loads of bonds, walls or "
       "material properties; use `write_restart` to continue a simulation exactly.",
       {{"pair <form:ii|ij>",
         "Has no effect: it is accepted for compatibility with LIGGGHTS. Scree writes no "
         "coefficients to a data file."},
        {"nocoeff",
         "Has no effect: it is accepted for compatibility with LIGGGHTS. Scree writes no "
         "coefficients to a data file."},
        refused("tag_offset",
                "To join samples, use `read_data ... add append`, which gives new IDs.")},
       [&session](const Arguments& a) {
         session.require_box(a);
         make_waiting_bonds(session);
         warn_of_unwritten_separators(session);
         write_data_file(path_at_step(a["file"].text, session.simulation.clock().step),
                         session.simulation);
       }});
}

}  // namespace scree
