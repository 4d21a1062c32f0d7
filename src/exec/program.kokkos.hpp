#pragma once

#include "exec/kernels.kokkos.hpp"
#include "exec/program.hpp"

namespace scree {

template <int capacity, class ReadAttribute>
KOKKOS_INLINE_FUNCTION double evaluate(const Program<capacity>& program, const Halt& halt,
                                       const ReadAttribute& read_attribute, Index particle) {
  std::array<double, Program<capacity>::deepest_stack> stack{};
  int size = 0;
  double top = 0;
  for (int k = 0; k < program.size; ++k) {
    const auto& instruction = program.instructions[k];
    const Operation operation = instruction.operation;
    if (operation < Operation::require) {
      stack[size++] = top;
      if (operation == Operation::constant) top = instruction.constant;
      if (operation == Operation::input) top = *instruction.address;
      if (operation == Operation::particle_input) top = instruction.address[particle];
      if (operation == Operation::attribute) top = read_attribute(instruction.attribute);
      continue;
    }
    const double a = operation >= Operation::add ? stack[--size] : top;
    const double b = operation >= Operation::add ? top : 0;
    if (is_undefined(operation, a, b)) {
      fail(halt, instruction.complaint, static_cast<double>(operation), a, b);
    }
    top = perform_exactly(operation, a, b);
  }
  return top;
}

/// For a program that reads no particle.
template <int capacity>
KOKKOS_INLINE_FUNCTION double evaluate(const Program<capacity>& program, const Halt& halt) {
  return evaluate(program, halt, [](int /*attribute*/) { return 0.0; }, 0);
}

}  // namespace scree
