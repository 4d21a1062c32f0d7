#pragma once

#include <functional>
#include <set>
#include <vector>

#include "base/files.hpp"
#include "base/line_reader.hpp"
#include "interactions/bonds/bond.hpp"

// The section Bonds of a data file. A row is a number, a type and two IDs. Type 0 is the bond of
// the contact model.

namespace scree {

class Engine;

class DataFileBonds {
 public:
  /// It is added to the file's IDs.
  explicit DataFileBonds(ParticleId id_offset) : id_offset_(id_offset) {}

  /// `index_of` gives the index that a particle will have on this rank, or -1 for one of another
  /// rank. It fails for one that the file lacks.
  void read_row(const LineReader& reader, const std::function<Index(ParticleId)>& index_of);
  [[nodiscard]] std::int64_t count() const { return count_; }
  /// Once the particles are there.
  void add_to(Engine& simulation) const;

 private:
  ParticleId id_offset_;
  std::int64_t count_ = 0;
  std::vector<HalfBond> halves_;
  std::set<BondIds> seen_;
};

/// The bonds between particles, for a file that is being written. All ranks must take part.
class BondSection {
 public:
  explicit BondSection(const Engine& simulation);

  /// Its lines, if there are any bonds.
  [[nodiscard]] std::string header() const;
  void write(OutputFile& file) const;

 private:
  /// Two IDs and the type for each of this rank's rows.
  std::vector<std::int64_t> values_;
  std::int64_t rows_before_ = 0;
  std::int64_t count_ = 0;
  std::int64_t highest_type_ = 1;
};

}  // namespace scree
