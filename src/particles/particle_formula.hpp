#pragma once

#include "exec/program.hpp"
#include "particles/particle_view.hpp"

namespace scree {

class Particles;

/// A formula that may differ from particle to particle, as of its last refresh.
class ParticleFormula {
 public:
  /// What goes into a kernel. See `evaluate`.
  struct Compiled {
    Program<40> program;
    /// In place of a program, for a kernel on the host.
    const Formula* formula = nullptr;
    const Particles* particles = nullptr;
    Halt halt;
  };

  ParticleFormula() = default;
  /// It refreshes the formula, which must outlive it.
  ParticleFormula(Formula& formula, const Particles& particles);

  /// If not, only the host can evaluate it.
  [[nodiscard]] bool is_portable() const { return formula_ == nullptr; }
  /// Whether a portable one may be an error for some particle.
  [[nodiscard]] bool can_fail() const { return Formula::can_fail(terms_); }
  /// Within the task that uses it.
  [[nodiscard]] Compiled on(const Executor& exec) const;

 private:
  /// False if what is left of the formula needs the host.
  bool compile(const Formula& formula);

  std::vector<Formula::Term> terms_;
  const Formula* formula_ = nullptr;
  const Particles* particles_ = nullptr;
  /// A fault in the state that it reads is then an error even if it is used for no particle.
  bool reads_only_state_ = false;
};

}  // namespace scree
