#include "interactions/law_kernel.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/text.hpp"
#include "interactions/contact_block.hpp"
#include "interactions/law_table.hpp"

namespace scree {
namespace {

/// A law in its role, with its table of constants and the loop over a block.
template <class LawInRole>
class LawKernelOf final : public LawKernel {
 public:
  explicit LawKernelOf(Switches& switches) : role_(switches) {}

  [[nodiscard]] std::string_view history_names() const override {
    if constexpr (KeepsHistory<Law>) return Law::history_names;
    return {};
  }

  [[nodiscard]] ForceScale force_scale(const MaterialPair& pair) const override {
    if constexpr (LawInRole::kind == normal_kind) return Law::force_scale(pair);
    return {};
  }

  [[nodiscard]] ContactRange range() const override {
    if constexpr (ActsAcrossGaps<Law>) {
      return {FormsOnTouching<Law> ? 1 : role_.law.range(), role_.law.range()};
    }
    return {};
  }

  void prepare(const Materials& materials, int history_slot) override {
    history_slot_ = history_slot;
    if constexpr (requires { role_.law.prepare(materials); }) role_.law.prepare(materials);
    table_ = tabulate(materials, [&](const MaterialPair& pair) {
      const auto values =
          std::bit_cast<std::array<double, constant_count>>(role_.law.constants(pair));
      std::array<double, 4 * records> padded{};
      std::ranges::copy(values, padded.begin());
      return std::bit_cast<Row>(padded);
    });
  }

  void apply(ContactBlock<Precision::all_double>& block,
             const Evaluation& evaluation) const override {
    apply_to(block, evaluation);
  }
  void apply(ContactBlock<Precision::mixed>& block, const Evaluation& evaluation) const override {
    apply_to(block, evaluation);
  }

  [[nodiscard]] LawData data() const override {
    return {role_, {table_.front().data(), records * table_.size()}, history_slot_};
  }

 private:
  using Law = typename LawInRole::Law;
  static constexpr int width = history_width<Law>();
  static constexpr std::size_t constant_count =
      sizeof(typename Law::template Constants<double>) / sizeof(double);
  static constexpr std::size_t records = records_for(constant_count);
  using Row = std::array<Record, records>;

  template <class Block>
  [[gnu::flatten]] void apply_to(Block& block, const Evaluation& evaluation) const {
    using Real = typename Block::Real;
    using Constants = typename Law::template Constants<Real>;
    // Copies, which the stores below cannot be taken to change.
    const Evaluation e = evaluation;
    const LawInRole role = role_;
    const int slot = history_slot_;
    block.template for_each_pack<Constants>(
        table_.front().data(), [&](int pack, const Constants& k) {
          std::array<Record*, Block::lanes> places{};
          for (int lane = 0; width > 0 && lane < Block::lanes; ++lane) {
            places[lane] = block.history[pack * Block::lanes + lane];
          }
          std::array<RecordOf<Real>, width> history;
          for (int r = 0; r < width; ++r)
            history[r] = gather<Real>([&](int lane) { return places[lane] + slot + r; });
          role(LawArguments<Real>{block.contacts[pack], e, block.responses[pack], history.data(),
                                  &block.wettings[pack]},
               k);
          for (int r = 0; e.advances && r < width; ++r) {
            scatter(history[r], [&](int lane) { return places[lane] + slot + r; });
          }
        });
  }

  LawInRole role_;
  std::vector<Row> table_;
  int history_slot_ = 0;
};

struct Entry {
  std::string_view kind;
  std::string_view name;
  bool is_linear;
  std::unique_ptr<LawKernel> (*make)(Switches&);
};

template <class LawInRole>
std::unique_ptr<LawKernel> make(Switches& switches) {
  return std::make_unique<LawKernelOf<LawInRole>>(switches);
}

template <class... Roles>
constexpr auto entries_of(std::type_identity<std::variant<Roles...>>) {
  return std::array{
      Entry{Roles::kind, Roles::Law::name, IsLinear<typename Roles::Law>, make<Roles>}...};
}

constexpr auto law_table = entries_of(std::type_identity<AnyLaw>());

}  // namespace

std::vector<std::string> law_names(std::string_view kind) {
  std::vector<std::string> names;
  for (const Entry& law : law_table) {
    if (law.kind == kind) names.emplace_back(law.name);
  }
  return names;
}

bool ModelSettings::is_linear() const {
  return std::ranges::any_of(law_table, [&](const Entry& law) {
    const auto chosen = laws.find(std::string(law.kind));
    return law.is_linear && chosen != laws.end() && chosen->second == law.name;
  });
}

std::unique_ptr<LawKernel> make_law_kernel(std::string_view kind, std::string_view name,
                                           Switches& switches) {
  for (const Entry& law : law_table) {
    if (law.kind == kind && law.name == name) return law.make(switches);
  }
  throw Error("'{} {}' is not supported; the choices are {}", kind, name,
              join(law_names(kind), ", "));
}

}  // namespace scree
