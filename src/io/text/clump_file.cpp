#include "io/text/clump_file.hpp"

#include "base/line_reader.hpp"

namespace scree {

std::vector<Ball> read_clump_file(const std::string& path) {
  std::vector<Ball> balls;
  for (LineReader reader(path); reader.next();) {
    if (reader.words().size() != 4) {
      reader.fail("expected x, y, z and a radius, but there are {} values", reader.words().size());
    }
    balls.push_back({{reader.real(0), reader.real(1), reader.real(2)}, reader.real(3)});
    if (balls.back().radius <= 0) reader.fail("the radius must be positive");
  }
  return balls;
}

}  // namespace scree
