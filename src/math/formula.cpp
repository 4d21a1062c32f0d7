#include "math/formula.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace scree {
namespace {

double checked(bool allowed, double value, const char* function) {
  if (!allowed) throw Error("a formula asks for {}({}), which has no value", function, value);
  return value;
}

double divisor(double value) {
  if (value == 0) throw Error("a formula divides by zero");
  return value;
}

double checked_power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isnan(result) || (base == 0 && exponent < 0)) {
    throw Error("a formula asks for ({})^({}), which has no value", base, exponent);
  }
  return result;
}

double truth(bool holds) { return holds ? 1 : 0; }

/// An operand is NaN, which stands for an unknown number. So is the result, unless the other
/// operand decides it: scripts switch terms off with `&&`, `||` and a factor of zero.
double with_unknown(Operation operation, double a, double b) {
  const double other = std::isnan(a) ? b : a;
  if (other == 0 && (operation == Operation::multiply || operation == Operation::logical_and)) {
    return 0;
  }
  if (other != 0 && !std::isnan(other) && operation == Operation::logical_or) return 1;
  return std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

double perform(Operation operation, double a, double b) {
  if (std::isunordered(a, b)) return with_unknown(operation, a, b);
  switch (operation) {
    case Operation::negate: return -a;
    case Operation::logical_not: return truth(a == 0);
    case Operation::sqrt: return std::sqrt(checked(a >= 0, a, "sqrt"));
    case Operation::exp: return std::exp(a);
    case Operation::ln: return std::log(checked(a > 0, a, "ln"));
    case Operation::log: return std::log10(checked(a > 0, a, "log"));
    case Operation::abs: return std::abs(a);
    case Operation::sin: return std::sin(a);
    case Operation::cos: return std::cos(a);
    case Operation::tan: return std::tan(a);
    case Operation::asin: return std::asin(checked(std::abs(a) <= 1, a, "asin"));
    case Operation::acos: return std::acos(checked(std::abs(a) <= 1, a, "acos"));
    case Operation::atan: return std::atan(a);
    case Operation::ceil: return std::ceil(a);
    case Operation::floor: return std::floor(a);
    case Operation::round: return a - std::floor(a) >= 0.5 ? std::ceil(a) : std::floor(a);
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::divide: return a / divisor(b);
    case Operation::modulo: return std::fmod(a, divisor(b));
    case Operation::power: return checked_power(a, b);
    case Operation::atan2: return std::atan2(a, b);
    case Operation::equal: return truth(a == b);
    case Operation::not_equal: return truth(a != b);
    case Operation::less: return truth(a < b);
    case Operation::less_equal: return truth(a <= b);
    case Operation::greater: return truth(a > b);
    case Operation::greater_equal: return truth(a >= b);
    case Operation::logical_and: return truth(a != 0 && b != 0);
    case Operation::logical_or: return truth(a != 0 || b != 0);
    case Operation::constant:
    case Operation::input:
    case Operation::particle_input:
    case Operation::attribute: break;
  }
  throw std::logic_error("this operation has no operands");
}

Formula::Formula(double constant) : program_{{Operation::constant, 0, constant}} {}

Formula Formula::input(Input read) {
  Formula result = clock_input(std::move(read));
  result.reads_state_ = true;
  return result;
}

Formula Formula::clock_input(Input read) {
  Formula result;
  result.program_[0].operation = Operation::input;
  result.inputs_.push_back(std::move(read));
  return result;
}

Formula Formula::particle_input(ParticleInput prepare) {
  Formula result;
  result.program_[0].operation = Operation::particle_input;
  result.particle_inputs_.push_back(std::move(prepare));
  result.reads_state_ = true;
  result.per_particle_ = true;
  return result;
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
    if (instruction.operation == Operation::input) {
      instruction.operand += static_cast<int>(a.inputs_.size());
    } else if (instruction.operation == Operation::particle_input) {
      instruction.operand += static_cast<int>(a.particle_inputs_.size());
    }
    a.program_.push_back(instruction);
  }
  a.inputs_.insert(a.inputs_.end(), b.inputs_.begin(), b.inputs_.end());
  std::ranges::copy(b.particle_inputs_, std::back_inserter(a.particle_inputs_));
  a.depth_ = std::max(a.depth_, b.depth_ + 1);
  a.per_particle_ = a.per_particle_ || b.per_particle_;
  a.reads_state_ = a.reads_state_ || b.reads_state_;
  if (a.depth_ > deepest_stack) {
    throw Error("a formula is nested more than {} levels deep", deepest_stack);
  }
  if (a.program_.size() > limits::formula_terms) {
    throw Error("a formula, with its variables, has more than {} terms", limits::formula_terms);
  }
  return unary(operation, std::move(a));
}

void Formula::refresh() {
  input_values_.resize(inputs_.size());
  std::ranges::transform(inputs_, input_values_.begin(), [](const Input& read) { return read(); });
  readers_.clear();
  for (const ParticleInput& prepare : particle_inputs_) readers_.push_back(prepare());
}

double Formula::value() {
  refresh();
  return evaluate([](int) -> double {
    throw Error("a single number is needed here, but the formula has a value for each particle");
  });
}

}  // namespace scree
