#include "measure/contact_sums.hpp"

#include <algorithm>
#include <tuple>

#include "particles/particles.hpp"

namespace scree {
namespace {

Virial product(const Vec3& a, const Vec3& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z};
}

}  // namespace

std::vector<Virial> contact_virials(const Particles& particles, std::vector<ContactReport> reports,
                                    bool with_motion) {
  std::ranges::sort(reports, {},
                    [](const ContactReport& c) { return std::pair(c.first, c.second); });
  std::vector<Virial> sums(particles.size());
  for (Index i = 0; with_motion && i < particles.size(); ++i) {
    sums[i] =
        product(-particles.mass[i] * particles.motion[i].velocity, particles.motion[i].velocity);
  }
  for (const ContactReport& c : reports) {
    const Virial half = product(0.5 * (c.to - c.from), c.force);
    for (int end = 0; end < 2; ++end) {
      if (c.owned[end]) {
        std::ranges::transform(sums[c.index[end]], half, sums[c.index[end]].begin(), std::plus());
      }
    }
  }
  return sums;
}

std::vector<double> contact_counts(const Particles& particles,
                                   const std::vector<ContactReport>& reports, bool bridges) {
  std::vector<double> counts(particles.size());
  for (const ContactReport& c : reports) {
    for (int end = 0; end < 2; ++end) {
      if (c.owned[end] && (bridges || c.overlap >= 0)) counts[c.index[end]] += 1;
    }
  }
  return counts;
}

}  // namespace scree
