#include "interactions/liquid_film.hpp"

#include "interactions/model_settings.hpp"
#include "particles/halo.hpp"

namespace scree {

std::shared_ptr<Field<double>> LiquidFilm::field_in(Particles& particles,
                                                    const Materials& materials) {
  return particles.extra_field(liquid_field, materials.scalar("surfaceLiquidContentInitial",
                                                              Materials::Must::not_be_negative));
}

void LiquidFilm::begin_step(const Particles& particles, const Halo& halo) {
  halo.extend(particles, *field_, contents_);
  gains_.assign(particles.size(), {});
}

void LiquidFilm::end_step() {
  for_each_index("move liquid", static_cast<Index>(gains_.size()),
                 [&](Index i) { (*field_)[i] = std::max(0.0, (*field_)[i] + gains_[i].value()); });
}

}  // namespace scree
