#include "exec/program.hpp"

namespace scree {

StepValue::StepValue(const Executor& exec, Formula& formula) {
  if (!exec.is_device()) {
    constant_ = formula.value();
    return;
  }
  formula.refresh_for_device();
  std::optional<std::vector<Formula::Term>> terms = formula.residue();
  if (terms && !formula.per_particle() && Compiled::can_hold(*terms)) {
    terms_ = std::move(*terms);
    return;
  }
  formula.read_on_host();
  constant_ = formula.last_value();
}

StepValue::Compiled StepValue::on(const Executor& exec) const {
  Compiled program(exec, terms_);
  if (terms_.empty()) program.instructions[program.size++] = {Operation::constant, 0, {constant_}};
  return program;
}

}  // namespace scree
