#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/cadence.hpp"
#include "base/fix.hpp"
#include "base/log.hpp"
#include "engine/observer.hpp"

namespace scree {

/// Writes a line of text every so many steps.
class PeriodicPrint final : public Fix, public Observer {
 public:
  /// Either of `log` and `file` may be missing.
  PeriodicPrint(Cadence every, std::function<std::string()> text, Log* log,
                std::optional<OutputFile> file)
      : every_(every), text_(std::move(text)), log_(log), file_(std::move(file)) {}

  void dry_run() override { text_(); }
  [[nodiscard]] bool due(Step step) const override { return every_.is_due(step); }

  void observe(const Engine& /*simulation*/) override {
    const std::string line = text_();
    if (log_ != nullptr) log_->line(line);
    if (!file_) return;
    file_->write(line + '\n');
    file_->flush();
  }

 private:
  Cadence every_;
  std::function<std::string()> text_;
  Log* log_;
  std::optional<OutputFile> file_;
};

}  // namespace scree
