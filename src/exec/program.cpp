#include "exec/program.hpp"

namespace scree {

StepValue::StepValue(const Executor& exec, Expression& expression) {
  if (!exec.is_device()) {
    constant_ = expression->value();
    return;
  }
  expression->refresh(Formula::Inputs::unpublished);
  std::optional<std::vector<Formula::Term>> terms = expression->residue();
  if (terms && !expression->per_particle() && Compiled::can_hold(*terms)) {
    terms_ = std::move(*terms);
    return;
  }
  expression->refresh(Formula::Inputs::published);
  constant_ = expression->last_value();
}

StepValue::Compiled StepValue::on(const Executor& exec) const {
  Compiled program(exec, terms_);
  if (terms_.empty()) program.instructions[program.size++] = {Operation::constant, 0, {constant_}};
  return program;
}

}  // namespace scree
