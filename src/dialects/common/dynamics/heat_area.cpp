#include "dialects/common/dynamics/heat_area.hpp"

namespace scree {

std::vector<Keyword> heat_area_keywords() {
  return {{"contact_area <mode:overlap|projection>",
           "The area through which a contact conducts heat. `overlap` is the circle in which the "
           "two surfaces intersect. `projection` is the cross-section πr² of the larger sphere.",
           "overlap"},
          {"contact_area constant <area:positive>",
           "Conducts heat through this fixed area at every contact."}};
}

HeatArea heat_area_from(const Arguments& a) {
  const Value& area = a["contact_area"];
  if (area.name == "area") return {HeatArea::Kind::constant, area.real()};
  return {area.text == "overlap" ? HeatArea::Kind::overlap : HeatArea::Kind::projection};
}

HeatArea correctable_heat_area_from(const Arguments& a) {
  HeatArea area = heat_area_from(a);
  area.is_corrected = a["area_correction"].yes();
  if (area.is_corrected && area.kind != HeatArea::Kind::overlap) {
    a["contact_area"].place.fail("area_correction needs 'contact_area overlap'");
  }
  return area;
}

}  // namespace scree
