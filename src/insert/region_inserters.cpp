#include "core/error.hpp"
#include "insert/inserter.hpp"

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
  [[nodiscard]] Demand demand(const Scene& scene) override {
    return shortfall(scene, region(), target_);
  }

  PackTarget target_;
};

class RegionFeed final : public RegionInserter {
 public:
  RegionFeed(InsertionSettings settings, Region region, InsertionRate rate)
      : RegionInserter(std::move(settings), std::move(region)), rate_(rate) {}

  [[nodiscard]] bool will_add() const override { return !has_reached(rate_); }

 private:
  [[nodiscard]] Demand demand(const Scene& scene) override {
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
