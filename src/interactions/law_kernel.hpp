#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "interactions/contact.hpp"
#include "interactions/materials.hpp"
#include "interactions/model_settings.hpp"
#include "math/precision.hpp"

namespace scree {

template <Precision precision>
struct ContactBlock;
struct LawData;

/// One law, applied to a block of contacts. Laws are chosen at run time, block by block, so their
/// combinations need not be compiled.
class LawKernel {
 public:
  LawKernel() = default;
  LawKernel(const LawKernel&) = delete;
  LawKernel& operator=(const LawKernel&) = delete;
  virtual ~LawKernel() = default;

  /// The names of the records that the law keeps for each contact, with blanks between them.
  [[nodiscard]] virtual std::string_view history_names() const = 0;
  [[nodiscard]] virtual ForceScale force_scale(const MaterialPair& pair) const = 0;

  [[nodiscard]] virtual ContactRange range() const = 0;
  /// Works out the constants. `history_slot` says which of a contact's records is this law's.
  virtual void prepare(const Materials& materials, int history_slot) = 0;
  virtual void apply(ContactBlock<Precision::all_double>& block,
                     const Evaluation& evaluation) const = 0;
  virtual void apply(ContactBlock<Precision::mixed>& block, const Evaluation& evaluation) const = 0;
  [[nodiscard]] virtual LawData data() const = 0;
};

std::unique_ptr<LawKernel> make_law_kernel(std::string_view kind, std::string_view name,
                                           Switches& switches);

}  // namespace scree
