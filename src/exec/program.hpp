#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "exec/executor.hpp"
#include "math/formula.hpp"

namespace scree {

/// What is left of a formula once the host has worked out all that it knows. It is plain data that
/// goes into a kernel by value, where `evaluate` runs it.
template <int capacity>
struct Program {
  static constexpr int deepest_stack = 8;

  struct Instruction {
    Operation operation;
    int attribute;
    union {
      double constant;
      const double* address;
      const Complaint* complaint;
    };
  };

  std::array<Instruction, capacity> instructions{};
  int size = 0;

  static bool can_hold(const std::vector<Formula::Term>& terms) {
    return terms.size() <= capacity && Formula::depth_of(terms) <= deepest_stack;
  }

  Program() = default;
  Program(const Executor& exec, const std::vector<Formula::Term>& terms) {
    for (const Formula::Term& term : terms) {
      Instruction& instruction = instructions[size++];
      instruction = {term.operation, term.operand, {term.constant}};
      if (term.address) instruction.address = (*term.address)(exec);
      if (term.operation >= Operation::require) {
        instruction.complaint = term.complaint ? term.complaint.get() : &arithmetic_complaint();
      }
    }
  }
};

/// A setting's value in one step. If it depends on numbers that kernels work out, such as the place
/// of a wall, a kernel works it out too, and the host need not wait for them.
class StepValue {
 public:
  using Compiled = Program<24>;

  StepValue(double constant = 0) : constant_(constant) {}
  /// For the kernels of `exec`.
  StepValue(const Executor& exec, Formula& formula);
  StepValue(const Executor& exec, Expression& expression) : StepValue(exec, expression.formula()) {}

  /// Within the task that uses it.
  [[nodiscard]] Compiled on(const Executor& exec) const;

 private:
  double constant_ = 0;
  std::vector<Formula::Term> terms_;
};

}  // namespace scree
