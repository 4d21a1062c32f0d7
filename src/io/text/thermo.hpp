#pragma once

#include <map>
#include <vector>

#include "base/cadence.hpp"
#include "base/log.hpp"
#include "engine/observer.hpp"
#include "engine/run.hpp"
#include "io/column.hpp"
#include "io/text/csv_file.hpp"
#include "io/text/number_format.hpp"

namespace scree {

/// The table that a run writes to the screen and the log.
class Thermo final : public Observer {
 public:
  enum class OnLoss : std::uint8_t { ignore, warn, fail };

  struct Style {
    /// With none: step, atoms, ke, cpu, and the volume if the box can change.
    std::vector<Column> columns;
    OnLoss on_loss = OnLoss::ignore;
    /// Divides extensive values by the number of particles. By default only in reduced units.
    std::optional<bool> normalise;
    /// Three named values to a line, under a line with the step.
    bool multi_line = false;
    /// By default those of LIGGGHTS.
    std::optional<NumberFormat> integer_format;
    std::optional<NumberFormat> real_format;
    std::map<std::size_t, NumberFormat> column_formats;
  };

  explicit Thermo(Log& log) : log_(log) {}

  Style& style() { return style_; }
  /// Back to what it is at first.
  void reset();
  /// With zero, only the first and the last step of a run get a line.
  void set_interval(Cadence every) {
    every_ = every;
    next_step_.reset();
  }
  /// In its place, something that gives the step of the next line whenever one has been written.
  void set_schedule(Expression next_step) {
    every_ = 0;
    next_step_ = std::move(next_step);
  }
  [[nodiscard]] const Cadence& interval() const { return every_; }
  /// Gets the header and the lines too.
  void copy_to(OutputFile file) { copy_ = std::move(file); }
  /// Gets the values with all their digits.
  void copy_to(CsvFile file) { csv_ = std::move(file); }
  /// In place of the default columns, until the next call.
  void use_for_run(std::vector<Column> columns) { run_columns_ = std::move(columns); }
  /// For runs that a program takes a few steps at a time: they share one table, which has only the
  /// lines that are due.
  void set_continuous(bool continuous) { is_continuous_ = continuous; }
  /// Ends such a table, if one has begun.
  void end_continuous_table(const Engine& simulation);

  /// If set, it gets each line too.
  std::function<void(const std::vector<Column>&, const std::vector<double>&)> on_line;

  void prepare(const Engine& simulation) override;
  void begin_run(const Engine& simulation) override;
  [[nodiscard]] bool due(Step step) const override {
    return every_.is_due(step) || (next_step_ && step == next_);
  }
  [[nodiscard]] bool wants_last_step() const override { return !is_continuous_; }
  void observe(const Engine& simulation) override;
  void end_run(const Engine& simulation) override;

  void save(State& state) const;
  void load(const State& state);

 private:
  [[nodiscard]] const NumberFormat& format_of(std::size_t column) const;
  [[nodiscard]] std::string text_of(const std::vector<double>& values,
                                    const Engine& simulation) const;
  void write(const std::string& line);
  void write_header(const Engine& simulation);
  void end_table(const Engine& simulation, double seconds, Step steps);
  void react_to_losses(const Engine& simulation);
  void report_balance(const std::vector<RankLoad>& loads);

  Log& log_;
  std::optional<OutputFile> copy_;
  std::optional<CsvFile> csv_;
  Style style_;
  std::vector<Column> columns_;
  std::vector<Column> run_columns_;
  Cadence every_;
  std::optional<Expression> next_step_;
  Step next_ = 0;
  bool is_continuous_ = false;
  struct TableStart {
    Step step;
    double seconds;
  };
  /// Of a continuous table that has not yet ended.
  std::optional<TableStart> table_start_;
  std::optional<Step> last_line_;

  std::int64_t lost_at_last_line_ = 0;
};

}  // namespace scree
