#include "domain/changing_region.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/finally.hpp"

namespace scree {

ChangingRegion::ChangingRegion(std::vector<Expression> formulas, Shape shape,
                               std::vector<Region> parts)
    : formulas_(std::move(formulas)),
      shape_(std::move(shape)),
      parts_(std::move(parts)),
      failure_(std::make_exception_ptr(Error("circular definition: the variables that define a "
                                             "region cannot depend on that region"))) {}

void ChangingRegion::renew() {
  if (std::exchange(is_being_renewed_, true)) return;
  const Finally done([&] { is_being_renewed_ = false; });
  for (const Region& part : parts_) {
    if (part.change()) part.change()->renew();
  }
  present_.reset();
  try {
    for (Expression& formula : formulas_) formula.compile();
    update();
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
}

void ChangingRegion::update() {
  std::vector<double> values;
  values.reserve(formulas_.size());
  for (Expression& formula : formulas_) values.push_back(formula->value());
  if (present_ && parts_.empty() && values == values_) return;
  present_ = shape_(values);
  values_ = std::move(values);
}

bool ChangingRegion::reads_state() const {
  return std::ranges::any_of(formulas_, &Expression::reads_state);
}

bool any_reads_state(const ChangingRegions& regions) {
  return std::ranges::any_of(regions, [](const std::weak_ptr<ChangingRegion>& listed) {
    const std::shared_ptr<ChangingRegion> region = listed.lock();
    return region && region->reads_state();
  });
}

void renew_regions(const ChangingRegions& regions) {
  for (const std::weak_ptr<ChangingRegion>& listed : regions) {
    const std::shared_ptr<ChangingRegion> region = listed.lock();
    if (!region) continue;
    region->renew();
    std::ignore = region->present();
  }
}

void update_regions(const ChangingRegions& regions) {
  for (const std::weak_ptr<ChangingRegion>& listed : regions) {
    if (const std::shared_ptr<ChangingRegion> region = listed.lock()) region->update();
  }
}

}  // namespace scree
