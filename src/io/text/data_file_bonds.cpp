#include "io/text/data_file_bonds.hpp"

#include "base/limits.hpp"
#include "engine/engine.hpp"
#include "interactions/bonds/bonds.hpp"
#include "interactions/bonds/cohesion_bond.hpp"
#include "parallel/global_order.hpp"

namespace scree {

void DataFileBonds::read_row(const LineReader& reader,
                             const std::function<Index(ParticleId)>& index_of) {
  if (reader.words().size() != 4) {
    reader.fail(
        "expected the number of a bond, its type and two particle IDs, but there are {} values",
        reader.words().size());
  }
  ++count_;
  const std::int64_t type = reader.integer(1);
  if (type < 0 || type > limits::types)
    reader.fail("a bond type must be from 0 to {}", limits::types);
  const auto [low, high] = std::minmax({reader.integer(2), reader.integer(3)});
  if (low < 1 || high > limits::whole_number)
    reader.fail("there is no particle {}", low < 1 ? low : high);
  if (low == high) reader.fail("particle {} cannot be bonded to itself", low);
  const Bond bond{{low + id_offset_, high + id_offset_}, type};
  for (const Index end : {0, 1}) {
    const Index i = index_of(bond.ids[end]);
    if (i < 0) continue;
    if (end == 0 && !seen_.insert(bond.ids).second)
      reader.fail("particles {} and {} have a bond already", low, high);
    halves_.push_back({bond, i, end});
  }
}

void DataFileBonds::add_to(Engine& simulation) const {
  if (count_ == 0) return;
  Bonds& bonds = simulation.edit_bonds();
  bonds.allow();
  for (const HalfBond& half : halves_) bonds.add(half);
}

BondSection::BondSection(const Engine& simulation) {
  std::vector<std::array<std::int64_t, 3>> rows;
  const std::optional<ModelSettings>& model = simulation.setup().pair_model;
  const bool model_has_bonds = model && has_bonds(*model);
  simulation.bonds().for_each_own(simulation.particles(), [&](const Bond& bond) {
    if (bond.type != separator_bond)
      rows.push_back({bond.ids[0], bond.ids[1], stated_type(bond.type, model_has_bonds)});
  });
  std::ranges::sort(rows);
  std::vector<GlobalOrder::Key> keys;
  for (const auto& [first, second, type] : rows) {
    keys.push_back({first, second});
    values_.insert(values_.end(), {first, second, type});
    highest_type_ = std::max(highest_type_, type);
  }
  const GlobalOrder order(keys);
  values_ = order.arrange(std::move(values_), 3);
  rows_before_ = order.rows().before;
  count_ = order.rows().total;
  highest_type_ = std::ranges::max(ranks::gather(highest_type_));
}

std::string BondSection::header() const {
  return count_ > 0 ? fmt::format("{} bonds\n{} bond types\n", count_, highest_type_) : "";
}

void BondSection::write(OutputFile& file) const {
  if (count_ == 0) return;
  file.write("\nBonds\n\n");
  std::string text;
  for (std::size_t k = 0; k < values_.size(); k += 3) {
    text += fmt::format("{} {} {} {}\n", rows_before_ + k / 3 + 1, values_[k + 2], values_[k],
                        values_[k + 1]);
  }
  ranks::funnel(text, [&](std::string_view bytes) { file.write(bytes); });
}

}  // namespace scree
