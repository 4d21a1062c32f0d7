#include "core/error.hpp"
#include "insert/inserter.hpp"
#include "measure/totals.hpp"

namespace scree {
namespace {

class RegionInserter : public Inserter {
 public:
  RegionInserter(InsertionSettings settings, Region region)
      : Inserter(std::move(settings)), region_(std::move(region)) {
    if (region_.bounds().empty()) throw Error("the region is empty");
    const double radius = this->settings().mixture.kinds().front().particle.radius;
    if (region_.bounds().grown(-margin(radius)).empty()) {
      throw Error("with 'all_in yes', the region is too small for a particle of radius {}", radius);
    }
  }

 protected:
  [[nodiscard]] const Region& region() const { return region_; }
  [[nodiscard]] Bounds bounds() const final { return region_.bounds(); }

  [[nodiscard]] std::optional<Vec3> propose(Random& random, double radius,
                                            const Bounds& bounds) const final {
    return region_.sample(random, bounds, margin(radius));
  }

 private:
  [[nodiscard]] double margin(double radius) const { return settings().all_in ? radius : 0; }

  Region region_;
};

class PackInserter final : public RegionInserter {
 public:
  PackInserter(InsertionSettings settings, Region region, PackTarget target)
      : RegionInserter(std::move(settings), std::move(region)), target_(target) {}

 private:
  [[nodiscard]] Demand demand(const Scene& scene) const override {
    const Selection inside{.region = region()};
    double target = target_.amount;
    double present = 0;
    double each = 1;
    switch (target_.measure) {
      case PackTarget::Measure::count:
        present = static_cast<double>(count(scene.particles, inside));
        break;
      case PackTarget::Measure::mass:
        present = total_mass(scene.particles, inside);
        each = settings().mixture.mean_mass();
        break;
      case PackTarget::Measure::volume_fraction:
        target *= region().volume(scene.bounds());
        present = solid_volume(scene.particles, inside);
        each = settings().mixture.mean_volume();
        break;
    }
    if (present >= target) return {0};
    // The last few particles get as many tries as the whole target would.
    return {(target - present) / each, target / (target - present)};
  }

  PackTarget target_;
};

class RegionFeed final : public RegionInserter {
 public:
  RegionFeed(InsertionSettings settings, Region region, InsertionRate rate)
      : RegionInserter(std::move(settings), std::move(region)), rate_(rate) {}

 private:
  [[nodiscard]] Demand demand(const Scene& scene) const override {
    return demand_at(rate_, scene.clock.dt);
  }

  InsertionRate rate_;
};

}  // namespace

std::unique_ptr<Editor> make_pack(InsertionSettings settings, Region region, PackTarget target) {
  return std::make_unique<PackInserter>(std::move(settings), std::move(region), target);
}

std::unique_ptr<Editor> make_region_feed(InsertionSettings settings, Region region,
                                         InsertionRate rate) {
  return std::make_unique<RegionFeed>(std::move(settings), std::move(region), rate);
}

}  // namespace scree
