#pragma once

#include <bit>
#include <limits>

#include "contact/contact_block.hpp"
#include "contact/stage.hpp"

// What turns a law of each kind into a stage: its table of constants, its memory, and the loop.
namespace scree {

template <class Law>
class LawStage : public Stage {
 public:
  explicit LawStage(Switches& switches) : law_(make_law(switches)) {}

  [[nodiscard]] std::string_view remembers() const final {
    if constexpr (has_memory) return Law::remembers;
    return {};
  }

  void prepare(const Materials& materials, int memory_slot) final {
    memory_slot_ = memory_slot;
    if constexpr (requires { law_.prepare(materials); }) law_.prepare(materials);
    table_ = tabulate(materials, [&](const MaterialPair& pair) {
      const auto values = std::bit_cast<std::array<double, constant_count>>(law_.constants(pair));
      std::array<double, 4 * records> padded{};
      std::ranges::copy(values, padded.begin());
      return std::bit_cast<Row>(padded);
    });
  }

 protected:
  using Constants = typename Law::template Constants<Pack>;

  [[nodiscard]] const Law& law() const { return law_; }

  [[nodiscard]] Constants constants(const ContactBlock& block, int pack) const {
    std::array<RecordPack, records> rows;
    for (std::size_t k = 0; k < records; ++k) {
      rows[k] = block.look_up(pack, table_.front().data() + k, records);
    }
    Constants result;
    std::memcpy(static_cast<void*>(&result), rows.data(), sizeof result);
    return result;
  }

  /// Calls the law with these arguments, and then its memory if it has one.
  template <class... Arguments>
  [[nodiscard]] auto call(const ContactBlock& block, int pack, const Evaluation& e,
                          Arguments&&... arguments) const {
    if constexpr (has_memory) {
      const auto slot = [&](int lane) { return block.memory[pack * lanes + lane] + memory_slot_; };

      const auto with = [&](auto& memory) {
        return law_(std::forward<Arguments>(arguments)..., memory);
      };
      if constexpr (requires { typename Law::template Memory<Pack>; }) {
        const RecordPack kept = gather(slot);
        typename Law::template Memory<Pack> memory{kept.vector, kept.scalar};
        const auto result = with(memory);
        const auto& [vector, scalar] = memory;
        if (e.advances) scatter(RecordPack{vector, scalar}, slot);
        return result;
      } else {
        RecordPack kept = gather(slot);
        const auto result = with(kept.vector);
        if (e.advances) scatter(kept, slot);
        return result;
      }
    } else {
      return law_(std::forward<Arguments>(arguments)...);
    }
  }

  /// Calls a tangential or rolling law.
  [[nodiscard]] Vector<Pack> resistance(const ContactBlock& block, int pack,
                                        const Evaluation& e) const {
    return call(block, pack, e, block.contacts[pack], block.responses[pack], constants(block, pack),
                e);
  }

 private:
  static constexpr bool has_memory = requires { Law::remembers; };
  static constexpr std::size_t constant_count = sizeof(Constants) / sizeof(Pack);
  static constexpr std::size_t records = (constant_count + 3) / 4;
  using Row = std::array<Record, records>;

  static Law make_law(Switches& switches) {
    if constexpr (std::is_constructible_v<Law, Switches&>) {
      return Law(switches);
    } else {
      return Law();
    }
  }

  Law law_;
  std::vector<Row> table_;
  int memory_slot_ = 0;
};

template <class Law>
class NormalStage final : public LawStage<Law> {
 public:
  static constexpr std::string_view kind = law_kinds[0];

  explicit NormalStage(Switches& switches)
      : LawStage<Law>(switches),
        least_force_(never_pulls(switches) ? 0 : -std::numeric_limits<double>::infinity()),
        tangential_damping_(switches.on("tangential_damping", true) ? 1 : 0) {}

  [[nodiscard]] ForceScale force_scale(const MaterialPair& pair) const override {
    return Law::force_scale(pair);
  }

  [[gnu::flatten]] void apply(ContactBlock& block, const Evaluation& e) const override {
    for (int pack = 0, packs = block.packs(); pack < packs; ++pack) {
      const Contact<Pack>& c = block.contacts[pack];
      auto [k, elastic] =
          with_force(this->call(block, pack, e, c, this->constants(block, pack)), c);
      k.tangential_damping *= tangential_damping_;
      const Pack force = max(elastic - k.normal_damping * c.normal_speed, Pack(least_force_));
      Response<Pack>& r = block.responses[pack];
      r.stiffness = k;
      r.normal_force = force;
      r.load = abs(force);
      r.tangential_force = r.rolling_torque = {0.0, 0.0, 0.0};
    }
  }

 private:
  static PlasticResponse<Pack> with_force(const Stiffness<Pack>& k, const Contact<Pack>& c) {
    return {k, k.normal * c.overlap};
  }
  static PlasticResponse<Pack> with_force(const PlasticResponse<Pack>& response,
                                          const Contact<Pack>& /*c*/) {
    return response;
  }

  /// A law that adheres has its own say.
  static bool never_pulls(Switches& switches) {
    return switches.on("limitForce") && !requires { Law::adheres; };
  }

  double least_force_;
  double tangential_damping_;
};

template <class Law>
class CohesionStage final : public LawStage<Law> {
 public:
  static constexpr std::string_view kind = law_kinds[1];

  explicit CohesionStage(Switches& switches)
      : LawStage<Law>(switches), reduces_load_(switches.on("tangential_reduce")) {}

  [[gnu::flatten]] void apply(ContactBlock& block, const Evaluation& e) const override {
    for (int pack = 0, packs = block.packs(); pack < packs; ++pack) {
      Response<Pack>& r = block.responses[pack];
      r.normal_force += this->law()(block.contacts[pack], this->constants(block, pack), e);
      if (reduces_load_) r.load = abs(r.normal_force);
    }
  }

 private:
  bool reduces_load_;
};

/// Cohesion that also acts across a gap, where the normal law gives nothing.
template <class Law>
class BridgeStage final : public LawStage<Law> {
 public:
  static constexpr std::string_view kind = law_kinds[1];

  explicit BridgeStage(Switches& switches)
      : LawStage<Law>(switches), reduces_load_(switches.on("tangential_reduce")) {}

  [[nodiscard]] double range() const override { return this->law().range(); }

  [[gnu::flatten]] void apply(ContactBlock& block, const Evaluation& e) const override {
    for (int pack = 0, packs = block.packs(); pack < packs; ++pack) {
      Response<Pack>& r = block.responses[pack];
      const Pack solid = select(block.wettings[pack].gap > Pack(0.0), Pack(0.0), Pack(1.0));
      const auto [normal, tangential] =
          this->call(block, pack, e, block.contacts[pack], block.wettings[pack],
                     this->constants(block, pack), e);
      r.stiffness.tangential_damping *= solid;
      r.normal_force = solid * r.normal_force + normal;
      r.load = solid * (reduces_load_ ? abs(r.normal_force) : r.load);
      r.tangential_force = tangential;
    }
  }

 private:
  bool reduces_load_;
};

template <class Law>
class TangentialStage final : public LawStage<Law> {
 public:
  static constexpr std::string_view kind = law_kinds[2];
  using LawStage<Law>::LawStage;

  [[gnu::flatten]] void apply(ContactBlock& block, const Evaluation& e) const override {
    for (int pack = 0, packs = block.packs(); pack < packs; ++pack) {
      block.responses[pack].tangential_force += this->resistance(block, pack, e);
    }
  }
};

template <class Law>
class RollingStage final : public LawStage<Law> {
 public:
  static constexpr std::string_view kind = law_kinds[3];
  using LawStage<Law>::LawStage;

  [[gnu::flatten]] void apply(ContactBlock& block, const Evaluation& e) const override {
    for (int pack = 0, packs = block.packs(); pack < packs; ++pack) {
      block.responses[pack].rolling_torque = this->resistance(block, pack, e);
    }
  }
};

}  // namespace scree
