#pragma once

#include <string>
#include <string_view>

namespace scree {

/// A C format for one number, such as `%14.8g` or `x=%d`. It is checked, so that no format from a
/// script can make `printf` misbehave, and any conversion serves any number.
class NumberFormat {
 public:
  explicit NumberFormat(std::string_view format);

  void append(double value, std::string& text) const;

 private:
  std::string format_;
  bool integer_ = false;
};

}  // namespace scree
