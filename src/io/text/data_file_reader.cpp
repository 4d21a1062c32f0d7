#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "io/text/data_file.hpp"
#include "io/text/data_file_bonds.hpp"
#include "io/text/data_file_clumps.hpp"
#include "io/text/data_file_layout.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "population/shape_edits.hpp"

namespace scree {
namespace {

/// Every rank reads the whole file, and keeps the particles that it holds by their IDs.
class DataFileReader {
 public:
  DataFileReader(const std::string& path, const DataFileOptions& options, Engine& simulation)
      : reader_(path),
        options_(options),
        simulation_(simulation),
        id_offset_(options.appends ? simulation.particles().last_id() : 0) {}

  std::vector<std::string> read() {
    next_line();
    if (reader_.line_number() == 1 && has_line_) read_title();
    for (; starts_with_number(); next_line()) header_.read_line(reader_);
    header_.complete(reader_, simulation_.setup().cell.dimension, warnings_);
    make_room();

    while (has_line_) read_section();
    if (header_.atoms > 0 && last_id_ == 0) reader_.fail("the file has no Atoms section");
    if (clumps_.count() < header_.clumps) reader_.fail("the file has no Clumps section");
    if (bonds_.count() < header_.bonds) reader_.fail("the file has no Bonds section");
    clumps_.check_complete(reader_, particles_);
    add_particles();
    return warnings_;
  }

 private:
  void next_line() { has_line_ = reader_.next(); }

  [[nodiscard]] bool starts_with_number() const {
    return has_line_ && parse_real(reader_.words()[0]).has_value();
  }

  void read_title() {
    const std::vector<std::string_view>& words = reader_.words();
    is_from_scree_ = words[0] == "Scree";
    // LAMMPS ends it with "units = si".
    const std::string& units = simulation_.setup().units;
    if (words.size() > 3 && words.end()[-3] == "units" && words.end()[-2] == "=" &&
        words.back() != units) {
      warnings_.push_back(fmt::format("its units are '{}', but those of the script are '{}'",
                                      printable(words.back()), units));
    }
    next_line();
  }

  void make_room() {
    own_cell_ = simulation_.setup().cell;
    own_cell_.bounds = {header_.box.low + options_.shift, header_.box.high + options_.shift};
    own_cell_.tilt = header_.tilt.value_or(Tilt{});
    if (!options_.appends) {
      simulation_.create_box(own_cell_.bounds, header_.types);
      if (header_.tilt) simulation_.tilt_box(*header_.tilt);
      return;
    }
    simulation_.add_types(header_.types);
  }

  /// Ends on the line after it.
  void read_section() {
    const std::string section = join({reader_.words().begin(), reader_.words().end()});
    if (section == "Clumps" && last_id_ == 0 && clumps_.count() < header_.clumps) {
      for_each_row(section, header_.clumps, [&] { clumps_.read_clump(reader_); });
    } else if (section == "Atoms" && last_id_ == 0) {
      columns_ = columns_from_heading(reader_, options_.hybrid_styles);
      for_each_row(section, header_.atoms, [&] { read_atom(); });
    } else if (section == "Velocities" && (last_id_ > 0 || header_.atoms == 0)) {
      for_each_row(section, header_.atoms, [&] { read_velocity(); });
    } else if (section == "ClumpSpheres" && clumps_.count() > 0) {
      for_each_row(section, clumps_.sphere_count(), [&] { clumps_.read_sphere(reader_); });
    } else if (section == "Bonds" && last_id_ > 0 && bonds_.count() == 0) {
      read_bonds();
    } else if (section == "Atom Type Labels") {
      for_each_row(section, header_.types, [&] { read_label(); });
    } else {
      pass_over(section);
    }
  }

  void read_bonds() {
    std::unordered_map<ParticleId, Index> indices;
    Index next = simulation_.particles().size();
    for (const NewParticle& particle : particles_) indices.emplace(particle.id, next++);
    const std::function<Index(ParticleId)> index_of = [&](ParticleId id) {
      if (!clumps_.is_held_here(id)) return -1;
      const auto found = indices.find(id);
      if (found == indices.end()) reader_.fail("there is no particle {}", id - id_offset_);
      return found->second;
    };
    for_each_row("Bonds", header_.bonds, [&] { bonds_.read_row(reader_, index_of); });
  }

  /// Each sphere has its own mass, and its laws come from the script.
  void pass_over(const std::string& section) {
    if (starts_with_number()) reader_.fail("the section has more rows than the header says");
    const bool has_coefficients = section.ends_with(" Coeffs");
    if (section != "Masses" && !has_coefficients && !section.ends_with(" Type Labels")) {
      reader_.fail(
          "expected the section Atoms, then Velocities or Bonds, not '{}'; LAMMPS leaves out the "
          "sections of its fixes with 'write_data FILE nofix'",
          printable(section));
    }
    if (has_coefficients && options_.warns_of_coefficients) {
      warnings_.push_back(fmt::format(
          "the section {} is not used; the script sets the contact laws", printable(section)));
    }
    do {
      next_line();
    } while (starts_with_number() ||
             (has_line_ && reader_.words().size() == 2 && labels_.contains(reader_.words()[0])));
  }

  template <class ReadRow>
  void for_each_row(const std::string& section, std::int64_t rows, const ReadRow& read_row) {
    for (std::int64_t row = 0; row < rows; ++row) {
      next_line();
      if (!has_line_ || (reader_.words().size() <= 3 && !starts_with_number())) {
        reader_.fail("the {} section ends after {} of {} rows", section, row, rows);
      }
      read_row();
    }
    next_line();
  }

  [[nodiscard]] Vec3 vector_at(std::size_t word) const {
    return {reader_.real(word), reader_.real(word + 1), reader_.real(word + 2)};
  }

  [[nodiscard]] int type_at(std::size_t word) const {
    const auto label = labels_.find(reader_.words()[word]);
    if (label != labels_.end()) return label->second;
    const std::int64_t type = reader_.integer(word);
    if (type < 1 || type > header_.types) {
      reader_.fail("type {} is not among 1 to {}", type, header_.types);
    }
    return static_cast<int>(type);
  }

  void read_label() {
    if (reader_.words().size() != 2) reader_.fail("expected a type and its label");
    const int type = type_at(0);
    const std::string label(reader_.words()[1]);
    if (parse_real(label) || !labels_.emplace(label, type).second) {
      reader_.fail("a type label must not be a number, and must differ from the other labels");
    }
    const std::vector<std::string>& materials = simulation_.setup().materials;
    const auto namesake = std::ranges::find(materials, label);
    if (namesake != materials.end() && namesake - materials.begin() + 1 != type) {
      reader_.fail("'{}' is type {} in this file; list it at the same position in 'materials'",
                   label, type);
    }
  }

  /// LIGGGHTS names no style, so its files have the script's. Scree's always have spheres.
  [[nodiscard]] AtomColumns guess_columns() const {
    if (options_.has_superquadrics && !is_from_scree_) return AtomColumns::of_superquadrics();
    if (options_.hybrid_styles.empty() || is_from_scree_) return {};
    const AtomColumns hybrid = hybrid_columns(reader_, options_.hybrid_styles);
    const std::size_t values = reader_.words().size();
    return !hybrid.fits(values) && AtomColumns{}.fits(values) ? AtomColumns{} : hybrid;
  }

  [[nodiscard]] ParticleId id_of_row() {
    const ParticleId id = reader_.integer(0);
    if (last_id_ == 0) has_ids_ = id != 0;
    if (!has_ids_ && id == 0) return std::max(last_id_, id_offset_) + 1;
    if (id < 1 || !has_ids_) reader_.fail("the IDs must all be positive, or all be zero");
    if (id > limits::whole_number - id_offset_) reader_.fail("the limit on an ID is 2^60");
    return id + id_offset_;
  }

  void place(NewParticle& particle) const {
    bool is_inside = own_cell_.wrap(particle.centre, particle.image);
    if (options_.appends) {
      // In a box of another size, periodic images would fall on each other.
      const Image own = particle.image;
      is_inside =
          simulation_.setup().cell.wrap(particle.centre, particle.image) && particle.image == own;
    }
    if (!is_inside) reader_.fail("particle {} lies outside the box", particle.id - id_offset_);
  }

  void read_atom() {
    if (!columns_) columns_ = guess_columns();
    const AtomColumns& columns = *columns_;
    const std::size_t words = reader_.words().size();
    if (!columns.fits(words)) {
      reader_.fail("expected {} and perhaps three image flags, but there are {} values",
                   columns.names, words);
    }
    std::optional<ConvexSolid> solid;
    if (columns.has_superquadrics) {
      if (simulation_.setup().cell.dimension == 2)
        reader_.fail("superquadrics need three dimensions");
      const Vec3 semi_axes = vector_at(3);
      const std::array exponents{reader_.real(6), reader_.real(7)};
      reader_.on_this_line(
          [&] { solid = superquadric_solid(semi_axes, exponents[0], exponents[1]); });
    }
    NewParticle particle{.id = id_of_row(),
                         .type = type_at(1),
                         .radius = solid ? solid->radius : reader_.real(columns.diameter) / 2,
                         .density = reader_.real(solid ? 2 : columns.diameter + 1),
                         .centre = header_.turned_point(vector_at(columns.position))};
    if (options_.shift != Vec3{}) particle.centre += options_.shift;
    for (std::size_t word = columns.count; word < words; ++word) {
      if (std::abs(reader_.real(word)) > static_cast<double>(limits::whole_number)) {
        reader_.fail("the limit on an image flag is 2^60");
      }
      particle.image[word - columns.count] = reader_.integer(word);
    }
    if (particle.radius <= 0 || particle.density <= 0) {
      reader_.fail("the diameter and the density must be positive");
    }
    place(particle);
    const std::int64_t molecule = columns.molecule ? reader_.integer(*columns.molecule) : 0;
    has_molecules_ = has_molecules_ || molecule != 0;
    last_id_ = std::max(last_id_, particle.id);
    if (!clumps_.is_held_here(particle.id)) return;
    if (!row_of_id_.emplace(particle.id, particles_.size()).second) {
      reader_.fail("the ID {} is used twice", particle.id - id_offset_);
    }
    particles_.push_back(particle);
    if (solid) solids_.push_back(*solid);
    if (columns.molecule) molecules_.push_back(static_cast<double>(molecule));
  }

  void read_velocity() {
    if (reader_.words().size() != 7) {
      reader_.fail(
          "expected ID, vx, vy, vz and three components of angular velocity, but there are {} "
          "values",
          reader_.words().size());
    }
    const ParticleId given = reader_.integer(0);
    const ParticleId id = std::min(given, limits::whole_number + 1) + id_offset_;
    if (!clumps_.is_held_here(id)) return;
    const auto found = row_of_id_.find(id);
    if (found == row_of_id_.end()) {
      reader_.fail("there is no particle {}, or it has a velocity already", given);
    }
    particles_[found->second].velocity = header_.turned_vector(vector_at(1));
    particles_[found->second].omega = header_.turned_vector(vector_at(4));
    row_of_id_.erase(found);
  }

  void add_particles() {
    Particles& particles = simulation_.edit_particles();
    particles.use_ids_to(last_id_);
    if (header_.clumps > 0) particles.allow_bodies();
    if (columns_ && columns_->has_superquadrics) particles.allow_shapes();
    const double molecule_offset = particles.last_molecule();
    Field<double>* molecules = has_molecules_ ? &particles.molecule_field() : nullptr;
    for (std::size_t row = 0; row < particles_.size(); ++row) {
      const Index i = particles.add(particles_[row]);
      if (!solids_.empty()) give_shape(particles, i, solids_[row]);
      if (molecules == nullptr || molecules_[row] == 0) continue;
      (*molecules)[i] = molecule_offset + molecules_[row];
    }
    clumps_.join(particles);
    bonds_.add_to(simulation_);
  }

  LineReader reader_;
  const DataFileOptions& options_;
  Engine& simulation_;
  ParticleId id_offset_;
  bool has_line_ = false;
  bool is_from_scree_ = false;
  bool has_ids_ = true;
  bool has_molecules_ = false;
  DataFileHeader header_;
  /// The file's box, with the faces of the simulation.
  Cell own_cell_;
  std::optional<AtomColumns> columns_;
  std::map<std::string, int, std::less<>> labels_;
  DataFileClumps clumps_{id_offset_};
  DataFileBonds bonds_{id_offset_};
  ParticleId last_id_ = 0;
  std::vector<NewParticle> particles_;
  std::vector<ConvexSolid> solids_;
  std::vector<double> molecules_;
  std::unordered_map<ParticleId, std::size_t> row_of_id_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> read_data_file(const std::string& path, const DataFileOptions& options,
                                        Engine& simulation) {
  ranks::wait_for_files();
  return DataFileReader(path, options, simulation).read();
}

}  // namespace scree
