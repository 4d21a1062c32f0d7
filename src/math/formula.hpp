#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/range.hpp"

namespace scree {

enum class Operation : std::uint8_t {
  // These take no operand,
  constant,
  input,
  particle_input,
  attribute,
  // these one,
  negate,
  logical_not,
  sqrt,
  exp,
  ln,
  log,
  abs,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  ceil,
  floor,
  round,
  // and these two.
  add,
  subtract,
  multiply,
  divide,
  modulo,
  power,
  atan2,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  logical_and,
  logical_or
};

/// The result of an operation; `b` is not read by those with one operand. Throws on a division by
/// zero, and on an argument for which a function has no value.
double perform(Operation operation, double a, double b);

/// A formula compiled to a small stack program. Its inputs are numbers from the rest of the
/// simulation; they are read once by `refresh`, after which any thread may call `evaluate`.
class Formula {
 public:
  using Input = std::function<double()>;
  /// Gives the value of the particle at an index. Any thread may call it.
  using Reader = std::function<double(Index)>;
  using ParticleInput = std::function<Reader()>;

  explicit Formula(double constant = 0);
  static Formula input(Input read);
  /// An input that follows from the clock alone.
  static Formula clock_input(Input read);
  static Formula particle_input(ParticleInput prepare);
  /// A value that each particle has, by the number that `evaluate`'s caller knows it under.
  static Formula attribute(int number);
  static Formula unary(Operation operation, Formula a);
  static Formula binary(Operation operation, Formula a, const Formula& b);

  [[nodiscard]] bool per_particle() const { return per_particle_; }

  /// Whether it reads more than the clock and the attributes of the particle that it is for.
  [[nodiscard]] bool reads_state() const { return reads_state_; }

  void refresh();

  template <class ReadAttribute>
  [[nodiscard]] double evaluate(const ReadAttribute& read_attribute, Index particle = 0) const {
    std::array<double, deepest_stack> stack;
    int size = 0;
    double top = 0;
    for (const auto& [operation, operand, constant] : program_) {
      if (operation >= Operation::add) {
        top = perform(operation, stack[--size], top);
      } else if (operation >= Operation::negate) {
        top = perform(operation, top, 0);
      } else {
        stack[size++] = top;
        if (operation == Operation::constant) top = constant;
        if (operation == Operation::input) top = input_values_[operand];
        if (operation == Operation::particle_input) top = readers_[operand](particle);
        if (operation == Operation::attribute) top = read_attribute(operand);
      }
    }
    return top;
  }

  /// Refreshes and evaluates a formula that is the same for all particles.
  double value();

 private:
  struct Instruction {
    Operation operation;
    int operand;
    double constant;
  };

  static constexpr int deepest_stack = 128;

  std::vector<Instruction> program_;
  std::vector<Input> inputs_;
  std::vector<double> input_values_;
  std::vector<ParticleInput> particle_inputs_;
  std::vector<Reader> readers_;
  int depth_ = 1;
  bool per_particle_ = false;
  bool reads_state_ = false;
};

/// A setting that is a number or a formula. The formula is compiled anew for each run, since the
/// variables in it may be defined later, or redefined between runs.
class Expression {
 public:
  Expression(double constant = 0) : formula_(constant) {}
  explicit Expression(std::function<Formula()> compiler) : compiler_(std::move(compiler)) {}

  [[nodiscard]] bool is_constant() const { return !compiler_; }

  /// Once it is compiled.
  [[nodiscard]] bool reads_state() const { return formula_.reads_state(); }

  void compile() {
    if (compiler_) formula_ = compiler_();
  }

  Formula* operator->() { return &formula_; }
  const Formula& operator*() const { return formula_; }

 private:
  std::function<Formula()> compiler_;
  Formula formula_;
};

}  // namespace scree
