#include "math/formula.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace scree {
namespace {

double checked(bool allowed, double value, const char* function) {
  if (!allowed) throw Error("a formula evaluates {}({}), which is undefined", function, value);
  return value;
}

double checked_power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isnan(result) || (base == 0 && exponent < 0)) {
    throw Error("a formula evaluates ({})^({}), which is undefined", base, exponent);
  }
  return result;
}

std::shared_ptr<const Formula::Address> shared(Formula::Address address) {
  return address ? std::make_shared<const Formula::Address>(std::move(address)) : nullptr;
}

/// Appends an operation, or performs it if its operands are constants. False if it cannot be left
/// to a kernel.
bool apply(Formula::Term term, std::vector<Formula::Term>& terms) {
  const std::size_t operands = term.operation >= Operation::add ? 2 : 1;
  const std::span<const Formula::Term> last = std::span(terms).last(operands);
  if (std::ranges::count(last, Operation::constant, &Formula::Term::operation) < std::ssize(last)) {
    terms.push_back(std::move(term));
    return is_exact(terms.back().operation);
  }
  if (term.operation == Operation::require) return !std::isnan(last[0].constant);
  try {
    const double value =
        perform(term.operation, last[0].constant, operands == 2 ? last[1].constant : 0);
    terms.resize(terms.size() - operands);
    terms.push_back({.operation = Operation::constant, .constant = value});
    return true;
  } catch (const Error&) {
    // It is an error only if there is a particle to evaluate it for.
    return false;
  }
}

}  // namespace

double perform(Operation operation, double a, double b) {
  if (std::isunordered(a, b)) return with_unknown(operation, a, b);
  switch (operation) {
    case Operation::sqrt: return std::sqrt(checked(a >= 0, a, "sqrt"));
    case Operation::exp: return std::exp(a);
    case Operation::ln: return std::log(checked(a > 0, a, "ln"));
    case Operation::log: return std::log10(checked(a > 0, a, "log"));
    case Operation::sin: return std::sin(a);
    case Operation::cos: return std::cos(a);
    case Operation::tan: return std::tan(a);
    case Operation::asin: return std::asin(checked(std::abs(a) <= 1, a, "asin"));
    case Operation::acos: return std::acos(checked(std::abs(a) <= 1, a, "acos"));
    case Operation::atan: return std::atan(a);
    case Operation::tanh: return std::tanh(a);
    case Operation::power: return checked_power(a, b);
    case Operation::atan2: return std::atan2(a, b);
    default: break;
  }
  if (is_undefined(operation, a, b)) throw Error("a formula divides by zero");
  return perform_exactly(operation, a, b);
}

const Formula::Complaint& arithmetic_complaint() {
  static const Formula::Complaint complaint = [](const std::array<double, 3>& numbers) {
    perform(static_cast<Operation>(numbers[0]), numbers[1], numbers[2]);
  };
  return complaint;
}

Formula::Formula(double constant) : program_{{Operation::constant, 0, constant}} {}

Formula Formula::input(Input read, Publisher publish) {
  Formula result = wall_input(std::move(read), std::move(publish));
  result.reads_particles_ = true;
  return result;
}

Formula Formula::wall_input(Input read, Publisher publish) {
  Formula result = clock_input(std::move(read));
  result.inputs_[0].publish = std::move(publish);
  result.reads_state_ = true;
  return result;
}

Formula Formula::clock_input(Input read) {
  Formula result;
  result.program_[0].operation = Operation::input;
  result.inputs_.push_back({std::move(read)});
  return result;
}

Formula Formula::particle_input(ParticleInput prepare, Address address) {
  Formula result;
  result.program_[0].operation = Operation::particle_input;
  result.particle_inputs_.push_back({std::move(prepare), shared(std::move(address))});
  result.reads_state_ = result.reads_particles_ = result.per_particle_ = true;
  return result;
}

Formula Formula::deferred(std::function<Formula()> compile) {
  Formula result;
  result.program_[0].operation = Operation::deferred;
  result.deferred_.push_back({std::move(compile)});
  result.reads_state_ = result.reads_particles_ = result.per_particle_ = true;
  return result;
}

Formula Formula::required(Formula a, Complaint complaint) {
  a.program_.push_back({Operation::require, static_cast<int>(a.complaints_.size()), 0});
  a.complaints_.push_back(std::make_shared<const Complaint>(std::move(complaint)));
  return a;
}

void Formula::wrap_inputs(const std::function<Input(Input, int)>& wrap) {
  for (int k = 0; k < std::ssize(inputs_); ++k)
    inputs_[k].read = wrap(std::move(inputs_[k].read), k);
}

Formula Formula::attribute(int number) {
  Formula result;
  result.program_[0] = {Operation::attribute, number, 0};
  result.per_particle_ = true;
  return result;
}

Formula Formula::unary(Operation operation, Formula a) {
  a.program_.push_back({operation, 0, 0});
  return a;
}

Formula Formula::binary(Operation operation, Formula a, const Formula& b) {
  for (Instruction instruction : b.program_) {
    const auto shift = [&](Operation kind, const auto& earlier) {
      if (instruction.operation == kind) instruction.operand += static_cast<int>(earlier.size());
    };
    shift(Operation::input, a.inputs_);
    shift(Operation::particle_input, a.particle_inputs_);
    shift(Operation::deferred, a.deferred_);
    shift(Operation::require, a.complaints_);
    a.program_.push_back(instruction);
  }
  std::ranges::copy(b.inputs_, std::back_inserter(a.inputs_));
  std::ranges::copy(b.particle_inputs_, std::back_inserter(a.particle_inputs_));
  std::ranges::copy(b.deferred_, std::back_inserter(a.deferred_));
  std::ranges::copy(b.complaints_, std::back_inserter(a.complaints_));
  a.depth_ = std::max(a.depth_, b.depth_ + 1);
  a.per_particle_ = a.per_particle_ || b.per_particle_;
  a.reads_state_ = a.reads_state_ || b.reads_state_;
  a.reads_particles_ = a.reads_particles_ || b.reads_particles_;
  if (a.depth_ > deepest_stack) {
    throw Error("a formula is nested more than {} levels deep", deepest_stack);
  }
  if (a.program_.size() > limits::formula_terms) {
    throw Error("a formula, with its variables, has more than {} terms", limits::formula_terms);
  }
  return unary(operation, std::move(a));
}

void Formula::refresh() {
  for (Scalar& input : inputs_) {
    input.address = nullptr;
    input.value = input.read();
  }
  prepare_particle_inputs(&Formula::refresh);
}

void Formula::refresh_for_device() {
  for (Scalar& input : inputs_) {
    input.address = input.publish ? shared(input.publish()) : nullptr;
    if (!input.address) input.value = input.read();
  }
  prepare_particle_inputs(&Formula::refresh_for_device);
}

void Formula::read_on_host() {
  for (Scalar& input : inputs_) {
    if (std::exchange(input.address, nullptr)) input.value = input.read();
  }
  for (const Deferred& part : deferred_) part.compiled->read_on_host();
}

void Formula::prepare_particle_inputs(void (Formula::*refresh_part)()) {
  for (PerParticle& input : particle_inputs_) input.read = input.prepare();
  for (Deferred& part : deferred_) {
    Formula compiled = part.compile();
    (compiled.*refresh_part)();
    part.compiled = std::make_shared<Formula>(std::move(compiled));
  }
}

bool Formula::append_residue(std::vector<Term>& terms) const {
  for (const auto& [operation, operand, constant] : program_) {
    Term term{operation, operand, constant};
    if (operation == Operation::deferred) {
      if (!deferred_[operand].compiled->append_residue(terms)) return false;
      continue;
    }
    if (operation == Operation::require) term.complaint = complaints_[operand];
    if (operation >= Operation::require) {
      if (!apply(std::move(term), terms)) return false;
      continue;
    }
    if (operation == Operation::input && !inputs_[operand].address) {
      term = {.operation = Operation::constant, .constant = inputs_[operand].value};
    } else if (operation == Operation::input || operation == Operation::particle_input) {
      term.address = operation == Operation::input ? inputs_[operand].address
                                                   : particle_inputs_[operand].address;
      if (!term.address) return false;
    }
    terms.push_back(std::move(term));
  }
  return true;
}

std::optional<std::vector<Formula::Term>> Formula::residue() const {
  std::vector<Term> terms;
  if (!append_residue(terms)) return std::nullopt;
  return terms;
}

int Formula::depth_of(const std::vector<Term>& terms) {
  int deepest = 0;
  int depth = 0;
  for (const Term& term : terms) {
    if (term.operation < Operation::require) deepest = std::max(deepest, ++depth);
    if (term.operation >= Operation::add) --depth;
  }
  return deepest;
}

bool Formula::can_fail(const std::vector<Term>& terms) {
  return std::ranges::any_of(terms, can_be_undefined, &Term::operation);
}

double Formula::value() {
  refresh();
  return last_value();
}

double Formula::last_value() const {
  return evaluate([](int) -> double {
    throw Error("a single number is needed here, but the formula has a value for each particle");
  });
}

}  // namespace scree
