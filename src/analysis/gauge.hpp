#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include "base/error.hpp"
#include "base/finally.hpp"
#include "base/fix.hpp"

namespace scree {

/// A fix that has nothing but outputs, which it works out whenever they are read.
class Gauge final : public Fix {
 public:
  Gauge(std::vector<std::string> names, std::function<std::vector<double>()> read,
        std::function<Address(std::size_t number)> publish = {})
      : names_(std::move(names)), read_(std::move(read)), publish_(std::move(publish)) {}

  [[nodiscard]] std::vector<double> outputs() const override { return guarded(read_); }
  [[nodiscard]] Address publish(std::size_t number) const override {
    return publish_ ? guarded([&] { return publish_(number); }) : Address();
  }
  [[nodiscard]] std::vector<std::string> output_names() const override { return names_; }

 private:
  template <class Work>
  std::invoke_result_t<const Work&> guarded(const Work& work) const {
    if (std::exchange(reading_, true))
      throw Error("circular definition: a calculation needs its own result as an input");
    const Finally done([&] { reading_ = false; });
    return work();
  }

  std::vector<std::string> names_;
  std::function<std::vector<double>()> read_;
  std::function<Address(std::size_t)> publish_;
  mutable bool reading_ = false;
};

}  // namespace scree
