#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/range.hpp"
#include "math/operation.hpp"

namespace scree {

class Executor;

/// The result of an operation; `b` is not read by those with one operand. Throws on a division by
/// zero, and on an argument for which a function has no value.
double perform(Operation operation, double a, double b);

/// Throws the error of `perform` for an operation and two operands.
const std::function<void(const std::array<double, 3>&)>& arithmetic_complaint();

/// A formula compiled to a small stack program. Its inputs are numbers from the rest of the
/// simulation; they are read once by `refresh`, after which any thread may call `evaluate`.
class Formula {
 public:
  using Input = std::function<double()>;
  /// Gives the value of the particle at an index. Any thread may call it.
  using Reader = std::function<double(Index)>;
  using ParticleInput = std::function<Reader()>;

  /// Where kernels find an input: a number, or one for each particle.
  using Address = std::function<const double*(const Executor&)>;
  /// Has a device work out an input's present value, without a wait, and says where that will be.
  /// It gives no address if only the host can read the input.
  using Publisher = std::function<Address()>;
  using Complaint = std::function<void(const std::array<double, 3>&)>;

  explicit Formula(double constant = 0);
  static Formula input(Input read, Publisher publish = {});
  /// An input that follows from the walls and their contacts alone.
  static Formula wall_input(Input read, Publisher publish);
  /// An input that follows from the clock alone.
  static Formula clock_input(Input read);
  static Formula particle_input(ParticleInput prepare, Address address = {});
  /// Is compiled at each refresh, since what it names may come later. It counts as per particle.
  static Formula deferred(std::function<Formula()> compile);
  /// The same value, but `complaint` throws in place of a NaN.
  static Formula required(Formula a, Complaint complaint);
  /// A value that each particle has, by the number that `evaluate`'s caller knows it under.
  static Formula attribute(int number);
  static Formula unary(Operation operation, Formula a);
  static Formula binary(Operation operation, Formula a, const Formula& b);

  [[nodiscard]] bool per_particle() const { return per_particle_; }

  /// Whether it reads more than the clock and the attributes of the particle that it is for.
  [[nodiscard]] bool reads_state() const { return reads_state_; }

  /// Whether it reads more than that and the walls.
  [[nodiscard]] bool reads_particles() const { return reads_particles_; }

  /// Replaces the reader of each input by `wrap(reader, number of the input)`.
  void wrap_inputs(const std::function<Input(Input, int)>& wrap);

  [[nodiscard]] bool has_inputs() const { return reads_state_ || !inputs_.empty(); }

  /// Reads all inputs.
  void refresh();
  /// The same, but it publishes those that it can. `evaluate` then needs `read_on_host` first.
  void refresh_for_device();
  void read_on_host();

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
      } else if (operation == Operation::require) {
        if (std::isnan(top)) (*complaints_[operand])({});
      } else {
        stack[size++] = top;
        if (operation == Operation::constant) top = constant;
        if (operation == Operation::input) top = inputs_[operand].value;
        if (operation == Operation::particle_input) top = particle_inputs_[operand].read(particle);
        if (operation == Operation::deferred) {
          top = deferred_[operand].compiled->evaluate(read_attribute, particle);
        }
        if (operation == Operation::attribute) top = read_attribute(operand);
      }
    }
    return top;
  }

  /// Refreshes and evaluates a formula that is the same for all particles.
  double value();
  /// The same without the refresh.
  [[nodiscard]] double last_value() const;

  struct Term {
    Operation operation;
    int operand = 0;
    double constant = 0;
    std::shared_ptr<const Address> address;
    std::shared_ptr<const Complaint> complaint;
  };
  /// What is left once all that follows from the refreshed inputs has become constants. Nothing if
  /// that needs the host: an input that is not published, or an operation that is not exact.
  [[nodiscard]] std::optional<std::vector<Term>> residue() const;
  static int depth_of(const std::vector<Term>& terms);
  /// Whether some operands would make them an error.
  static bool can_fail(const std::vector<Term>& terms);

 private:
  struct Instruction {
    Operation operation;
    int operand;
    double constant;
  };

  struct Scalar {
    Input read;
    Publisher publish;
    /// In place of the value, while it is published.
    std::shared_ptr<const Address> address;
    double value = 0;
  };
  struct PerParticle {
    ParticleInput prepare;
    std::shared_ptr<const Address> address;
    Reader read;
  };
  struct Deferred {
    std::function<Formula()> compile;
    std::shared_ptr<Formula> compiled;
  };

  static constexpr int deepest_stack = 128;

  void prepare_particle_inputs(void (Formula::*refresh_part)());
  bool append_residue(std::vector<Term>& terms) const;

  std::vector<Instruction> program_;
  std::vector<Scalar> inputs_;
  std::vector<PerParticle> particle_inputs_;
  std::vector<Deferred> deferred_;
  std::vector<std::shared_ptr<const Complaint>> complaints_;
  int depth_ = 1;
  bool per_particle_ = false;
  bool reads_state_ = false;
  bool reads_particles_ = false;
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
  [[nodiscard]] bool reads_particles() const { return formula_.reads_particles(); }

  void compile() {
    if (compiler_) formula_ = compiler_();
  }

  Formula& formula() { return formula_; }
  Formula* operator->() { return &formula_; }
  const Formula& operator*() const { return formula_; }

 private:
  std::function<Formula()> compiler_;
  Formula formula_;
};

}  // namespace scree
