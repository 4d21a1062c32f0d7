#pragma once

#include <functional>
#include <utility>

#include "base/error.hpp"
#include "base/finally.hpp"
#include "base/fix.hpp"

namespace scree {

/// A fix that has nothing but outputs, which it works out whenever they are read.
class Gauge final : public Fix {
 public:
  Gauge(std::vector<std::string> names, std::function<std::vector<double>()> read)
      : names_(std::move(names)), read_(std::move(read)) {}

  [[nodiscard]] std::vector<double> outputs() const override {
    if (std::exchange(reading_, true)) throw Error("a calculation needs its own result");
    const Finally done([&] { reading_ = false; });
    return read_();
  }
  [[nodiscard]] std::vector<std::string> output_names() const override { return names_; }

 private:
  std::vector<std::string> names_;
  std::function<std::vector<double>()> read_;
  mutable bool reading_ = false;
};

}  // namespace scree
