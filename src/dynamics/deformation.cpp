#include "dynamics/deformation.hpp"

#include <algorithm>
#include <ranges>

#include "base/state.hpp"
#include "dynamics/cell_motion.hpp"
#include "dynamics/integrator.hpp"

namespace scree {
namespace {

using Style = DeformSettings::Axis::Style;

bool follows_the_run(const DeformSettings::Axis& axis) {
  return axis.style == Style::final || axis.style == Style::delta || axis.style == Style::scale;
}

/// What is kept of the tilts. All but the last are as they would be if the box never flipped.
struct TiltPath {
  Tilt at_first, at_span, reached, earlier_changes;
  Flips flips;
  Tilt left;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.at_first, self.at_span, self.reached, self.earlier_changes, self.flips.count,
          self.left);
  }
};

class Deformation final : public Fix, public Integrator {
 public:
  explicit Deformation(DeformSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] CellChange cell_change() const override {
    CellChange change{.flow = settings_.remaps_velocities ? Flow::across_faces : Flow::none,
                      .carried = settings_.carried};
    for (int k = 0; k < Edges::components; ++k) {
      if (settings_.axes[k].style != Style::none) change.components |= 1U << k;
    }
    return change;
  }

  void prepare(const MoveContext& context) override {
    Cell& cell = context.cell;
    Tilt driven;
    for (int k = 0; k < Edges::components; ++k) {
      DeformSettings::Axis& axis = settings_.axes[k];
      axis.change.compile();
      if (settings_.remaps_velocities) axis.rate.compile();
      if (axis.style == Style::none) continue;
      if (k >= 3) {
        driven[k - 3] = cell.bounds.size()[Tilt::along(k - 3)];
      } else if (!std::isfinite(cell.limits().size()[k])) {
        throw Error(
            "the box can be deformed only along an axis with the boundary p or f, and {} has "
            "another boundary",
            "xyz"[k]);
      }
    }
    cell.check_tilt(driven);
    cell.is_triclinic = cell.is_triclinic || driven.any();
    if (std::exchange(replaces_another_, false) || (time_ > 0 && !box_is_as_left(context))) {
      start_anew();
    }
    left_ = cell.bounds;
    if (time_ == 0) {
      at_first_ = cell.bounds;
      tilts_.at_first = tilts_.reached = tilts_.left = cell.tilt;
      tilts_.flips = {};
    }
    if (std::exchange(span_first_, context.span.first) != context.span.first || time_ == 0) {
      at_span_ = cell.bounds;
      if (std::ranges::any_of(settings_.axes, follows_the_run)) tilts_.at_span = tilts_.reached;
    }
    if (time_ == 0 || !settings_.remaps_velocities) expect_rate(context);
  }

  void move(const MoveContext& context) override {
    time_ += context.clock.dt;
    if (context.clock.step % settings_.every != 0) return;
    Cell& cell = context.cell;
    const Cell before = cell;
    left_ = cell.bounds = target(context);
    if (!(cell.bounds.volume() > 0) || !std::isfinite(cell.bounds.volume())) {
      throw Error("at step {} the box would have no volume", context.clock.step);
    }
    if (shears()) {
      tilts_.reached = target_tilts(context);
      cell.tilt = tilts_.flips({cell.bounds.size(), tilts_.reached}).tilt;
    }
    set_rate(cell, before, cell, static_cast<double>(settings_.every) * context.clock.dt);
    if (settings_.carried != 0) {
      carry_with_cell(context.exec, context.particles, settings_.carried, before, cell);
    }
    if (!shears()) return;
    if (const Flips flips = cell.flips_needed(); settings_.flips && flips.count.any()) {
      flip_cell(context.exec, context.particles, cell, flips);
      tilts_.flips = tilts_.flips.then(flips);
    }
    cell.check_tilt(tilts_.left = cell.tilt);
  }

  void save(State& state) const override {
    state.put("time", time_);
    state.put("first_box", at_first_);
    save_definition(state);
    state.put("earlier_changes", earlier_changes_);
    if (replaces_another_) state.put_integer("replaces_another", 1);
    if (left_) state.put("last_box", *left_);
    if (shears()) state.put("tilts", tilts_);
    if (!std::ranges::any_of(settings_.axes, follows_the_run)) return;
    state.put("box_at_start_of_span", at_span_);
    state.put_integer("start_of_span", span_first_);
  }

  void load(const State& state) override {
    replaces_another_ = state.tables.contains("replaces_another");
    earlier_changes_ = state.get<Vec3>("earlier_changes");
    if (state.tables.contains("last_box")) left_ = state.get<Bounds>("last_box");
    if (state.tables.contains("tilts")) tilts_ = state.get<TiltPath>("tilts");
    time_ = state.get("time");
    at_first_ = state.get<Bounds>("first_box");
    if (!state.tables.contains("start_of_span")) return;
    at_span_ = state.get<Bounds>("box_at_start_of_span");
    span_first_ = state.integer("start_of_span");
  }

  std::string inherit(const Restart& restart) override {
    if (!is_redefined(restart.state)) return Fix::inherit(restart);
    replaces_another_ = true;
    return "its deformation (from the current box)";
  }

 private:
  using Ends = std::pair<double, double>;

  void start_anew() {
    time_ = 0;
    for (int k = 0; k < Edges::components; ++k) {
      DeformSettings::Axis& axis = settings_.axes[k];
      if (axis.style != Style::variable) continue;
      (k < 3 ? earlier_changes_[k] : tilts_.earlier_changes[k - 3]) = axis.change->value();
    }
  }

  [[nodiscard]] bool shears() const { return cell_change().components >> 3U != 0; }

  /// The rate that takes one box to another, along this fix's own components.
  void set_rate(Cell& cell, const Cell& from, const Cell& to, double time) const {
    for (int k = 0; k < Edges::components; ++k) {
      if (k < 3 ? settings_.axes[k].style == Style::none : !shears()) continue;
      cell.rate.edges[k] = (to.edges()[k] - from.edges()[k]) / time;
      if (k < 3) cell.rate.corner[k] = (to.bounds.low[k] - from.bounds.low[k]) / time;
    }
  }

  /// That of the next step, for the forces and outputs at the start of a run.
  void expect_rate(const MoveContext& context) {
    Clock clock = context.clock;
    const auto shape_after = [&](Step steps) {
      const double now = std::exchange(time_, time_ + static_cast<double>(steps) * clock.dt);
      clock.step = context.clock.step + steps;
      const MoveContext then{context.exec, context.particles, clock, context.cell, context.span};
      Cell shape{target(then)};
      shape.tilt = tilts_.flips({shape.bounds.size(), target_tilts(then)}).tilt;
      time_ = now;
      return shape;
    };
    const auto styles = std::views::transform(settings_.axes, &DeformSettings::Axis::style);
    if (std::ranges::count(styles, Style::variable) == 0) {
      if (context.span.last > context.clock.step ||
          std::ranges::none_of(settings_.axes, follows_the_run)) {
        set_rate(context.cell, shape_after(0), shape_after(1), clock.dt);
      }
      return;
    }
    // What a variable will give cannot be worked out, but the script says how fast it changes.
    for (int k = 0; k < Edges::components && settings_.remaps_velocities; ++k) {
      if (styles[k] != Style::variable) continue;
      context.cell.rate.edges[k] = settings_.axes[k].rate->value();
      if (k < 3) context.cell.rate.corner[k] = -context.cell.rate.edges[k] / 2;
    }
  }

  Tilt target_tilts(const MoveContext& context) {
    Tilt tilts = tilts_.at_first;
    for (int k = 0; k < 3; ++k) {
      DeformSettings::Axis& axis = settings_.axes[3 + k];
      const auto [a, b] = axis.values;
      const double from = tilts_.at_span[k];
      const auto share = [&] { return context.span.share_at(context.clock); };
      switch (axis.style) {
        case Style::final: tilts[k] = from + share() * (a - from); break;
        case Style::delta: tilts[k] = from + share() * a; break;
        case Style::vel: tilts[k] += a * time_; break;
        case Style::erate: tilts[k] += a * time_ * at_first_.size()[Tilt::across(k)]; break;
        case Style::trate: tilts[k] *= std::exp(a * time_); break;
        case Style::wiggle: tilts[k] += a * std::sin(2 * pi * time_ / b); break;
        case Style::variable: tilts[k] += axis.change->value() - tilts_.earlier_changes[k]; break;
        default: break;
      }
    }
    return tilts;
  }

  /// Whether the box is as this fix left it, along its own axes. If not, going on would make it
  /// jump.
  bool box_is_as_left(const MoveContext& context) {
    if (shears() && tilts_.left != context.cell.tilt) return false;
    const Bounds& box = context.cell.bounds;
    // A flip has taken a length off a tilt. Another fix may have changed that length a little
    // since.
    const Tilt next = tilts_.flips({box.size(), tilts_.reached}).tilt;
    for (int k = 0; k < 3; ++k) {
      if (shears() && std::abs(next[k] - tilts_.left[k]) > 1e-3 * box.size()[Tilt::along(k)])
        return false;
      if (settings_.axes[k].style == Style::none) continue;
      const bool is_as_left = left_ ? left_->low[k] == box.low[k] && left_->high[k] == box.high[k]
                                    : leads_to_the_box(k, context);
      if (!is_as_left) return false;
    }
    return true;
  }

  /// For saved state that names neither its definition nor its last box.
  bool leads_to_the_box(int k, const MoveContext& context) {
    // What a variable gave at an earlier step cannot be worked out.
    const auto is_variable = [](const DeformSettings::Axis& a) {
      return a.style == Style::variable;
    };
    if (std::ranges::any_of(settings_.axes, follows_the_run) ||
        std::ranges::any_of(settings_.axes, is_variable)) {
      return span_first_ == context.span.first ||
             std::ranges::none_of(settings_.axes, follows_the_run);
    }
    const double now = time_;
    time_ -= static_cast<double>(context.clock.step % settings_.every) * context.clock.dt;
    const double length = target(context).size()[k];
    time_ = now;
    return std::abs(length / context.cell.bounds.size()[k] - 1) < 1e-9;
  }

  [[nodiscard]] Ends grown(int k, double change) const {
    return {at_first_.low[k] - change / 2, at_first_.high[k] + change / 2};
  }

  Ends ends(int k, const MoveContext& context) {
    DeformSettings::Axis& axis = settings_.axes[k];
    const auto [a, b] = axis.values;
    const double length = at_first_.size()[k];
    const auto by = [&, share = context.span.share_at(context.clock)](double low, double high) {
      return Ends{at_span_.low[k] + share * low, at_span_.high[k] + share * high};
    };
    switch (axis.style) {
      case Style::final: return by(a - at_span_.low[k], b - at_span_.high[k]);
      case Style::delta: return by(a, b);
      case Style::scale:
        return by((1 - a) * at_span_.size()[k] / 2, (a - 1) * at_span_.size()[k] / 2);
      case Style::vel: return grown(k, a * time_);
      case Style::erate: return grown(k, a * time_ * length);
      case Style::trate: return grown(k, std::expm1(a * time_) * length);
      case Style::wiggle: return grown(k, a * std::sin(2 * pi * time_ / b));
      case Style::variable: return grown(k, axis.change->value() - earlier_changes_[k]);
      case Style::volume: return grown(k, 0);
      case Style::none: break;
    }
    return {context.cell.bounds.low[k], context.cell.bounds.high[k]};
  }

  Bounds target(const MoveContext& context) {
    Bounds box;
    for (int k = 0; k < 3; ++k) std::tie(box.low[k], box.high[k]) = ends(k, context);
    const auto free_axes = static_cast<double>(
        std::ranges::count(settings_.axes, Style::volume, &DeformSettings::Axis::style));
    const double missing = at_first_.volume() / box.volume();
    for (int k = 0; k < 3; ++k) {
      if (settings_.axes[k].style == Style::volume) {
        std::tie(box.low[k], box.high[k]) =
            grown(k, (std::pow(missing, 1 / free_axes) - 1) * at_first_.size()[k]);
      }
    }
    return box;
  }

  DeformSettings settings_;
  double time_ = 0;
  Bounds at_first_;
  Bounds at_span_;
  std::optional<Bounds> left_;
  Step span_first_ = -1;
  bool replaces_another_ = false;
  /// What its variables had reached when it last started anew. That is in the box already.
  Vec3 earlier_changes_{};
  TiltPath tilts_;
};

}  // namespace

std::unique_ptr<Fix> make_deformation(DeformSettings settings) {
  return std::make_unique<Deformation>(std::move(settings));
}

}  // namespace scree
