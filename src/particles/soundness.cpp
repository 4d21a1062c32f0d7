#include "particles/soundness.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "particles/particles.hpp"

namespace scree {

void check_soundness(const Particles& particles, int type_count) {
  for (Index i = 0; i < particles.size(); ++i) {
    if (particles.groups[i] == 0) continue;
    const auto require = [&](const char* name, auto value, auto least, auto most) {
      if (value >= least && value <= most) return;
      throw Error("the {} of particle {} is {}, but the limits are {} and {}", name,
                  particles.id[i], value, least, most);
    };
    const auto& [centre, radius] = particles.sphere[i];
    require("ID", particles.id[i], 1, std::min(particles.last_id(), limits::whole_number));
    require("type", particles.spin[i].type, 1, type_count);
    require("radius", radius, limits::least_radius, limits::length);
    require("mass", particles.mass[i], 1e-100, 1e100);
    require("inverse mass", std::abs(particles.motion[i].signed_inverse_mass), 1e-100, 1e100);
    for (int k = 0; k < 3; ++k) {
      require("position", centre[k], -limits::length, limits::length);
      require("image flag", particles.image[i][k], -limits::whole_number, limits::whole_number);
    }
    if (particles.in(i, in_a_clump)) {
      require("clump", particles.has_clumps() ? particles.member(i).clump : 0, 1,
              static_cast<double>(particles.id[i]));
    }
  }
}

}  // namespace scree
