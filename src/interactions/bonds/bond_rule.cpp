#include "interactions/bonds/bond_rule.hpp"

#include "base/log.hpp"
#include "base/state.hpp"

namespace scree {

void BondMaker::save(State& state) const {
  state.put_rows<std::int64_t>(
      "waiting_latest_total",
      std::vector{std::array{std::int64_t{is_waiting ? 1 : 0}, latest, total}});
  if (!is_waiting) state.put_integer(dispensable_flag, 1);
}

void BondMaker::load(const State& state) {
  const auto saved =
      state.rows<std::array<std::int64_t, 3>, std::int64_t>("waiting_latest_total", 1)[0];
  is_waiting = is_waiting && saved[0] != 0;
  latest = saved[1];
  total = saved[2];
}

std::string BondMaker::inherit(const Restart& restart) {
  const bool was_waiting = is_waiting;
  load(restart.state);
  if (was_waiting && !is_waiting) {
    restart.log.line(
        fmt::format("{} has made its bonds before the restart file was written, and makes no more; "
                    "to bond particles again, give it a new ID",
                    restart.id));
  }
  return {};
}

}  // namespace scree
