#include <algorithm>

#include "analysis/fragments.hpp"
#include "engine/engine.hpp"
#include "interactions/bonds/bond_record.hpp"
#include "io/dump_formats.hpp"
#include "io/row_dump.hpp"
#include "parallel/global_order.hpp"

namespace scree {
namespace {

void append(std::vector<double>& values, const Vec3& v) {
  values.insert(values.end(), {v.x, v.y, v.z});
}

/// As a dump of contacts has them: at a wall, the second ID is zero and the wall has its number.
void append_ends(std::vector<double>& values, const BondIds& ids, std::int64_t type) {
  for (const std::int64_t number :
       {ids[0], std::max<ParticleId>(ids[1], 0), std::max<ParticleId>(-ids[1], 0), type})
    values.push_back(static_cast<double>(number));
}

struct IntactBonds {
  static constexpr SeriesContent content = SeriesContent::contacts;
  static constexpr const char* column_names =
      "x1 y1 z1 x2 y2 z2 id1 id2 wall bond_type fx fy fz tqx tqy tqz normal_force tangential_force "
      "normal_stress shear_stress utilisation strain bond_radius energy";

  static VtkRows rows(const Engine& simulation, const Dump& dump) {
    const DumpSettings& settings = dump.settings();
    VtkRows rows{{{"id1", 1, true},
                  {"id2", 1, true},
                  {"wall", 1, true},
                  {"bond_type", 1, true},
                  {"force", 3},
                  {"torque", 3},
                  {"normal_force"},
                  {"tangential_force"},
                  {"normal_stress"},
                  {"shear_stress"},
                  {"utilisation"},
                  {"strain"},
                  {"bond_radius"},
                  {"energy"}},
                 {},
                 2};
    std::vector<GlobalOrder::Key> keys;
    for (const BondReport& bond :
         simulation.bond_reports(settings.pair_contacts, settings.wall_contacts)) {
      if ((bond.groups & settings.group) == 0 ||
          (settings.region && !settings.region->contains(0.5 * (bond.from + bond.to))))
        continue;
      keys.push_back({bond.ids[0], std::ssize(keys)});
      const Vec3 normal = unit_or_zero(bond.from - bond.to);
      const Vec3& force = bond.loads.force;
      append(rows.values, bond.from);
      append(rows.values, bond.to);
      append_ends(rows.values, bond.ids, bond.type);
      append(rows.values, force);
      append(rows.values, bond.loads.torque1);
      rows.values.insert(
          rows.values.end(),
          {dot(force, normal), norm(across(force, normal)), bond.normal_stress(),
           bond.shear_stress(), bond.utilisation, bond.strain(), bond.radius, bond.energy});
    }
    rows.values = GlobalOrder(keys).arrange(std::move(rows.values), rows.columns());
    return rows;
  }
};

struct BrokenBonds {
  static constexpr SeriesContent content = SeriesContent::breaks;
  static constexpr const char* column_names =
      "x y z id1 id2 wall bond_type nx ny nz radius step time mode energy";

  static VtkRows rows(const Engine& simulation, const Dump& dump) {
    const DumpSettings& settings = dump.settings();
    VtkRows rows{{{"id1", 1, true},
                  {"id2", 1, true},
                  {"wall", 1, true},
                  {"bond_type", 1, true},
                  {"direction", 3},
                  {"radius"},
                  {"step", 1, true},
                  {"time"},
                  {"mode", 1, true},
                  {"energy"}}};
    const Step after = dump.last_step_of_earlier_breaks(simulation.clock().step);
    std::vector<BondBreak> breaks = simulation.bond_breaks();
    std::erase_if(breaks, [&](const BondBreak& event) {
      const bool is_wanted = event.ids[1] > 0 ? settings.pair_contacts : settings.wall_contacts;
      return !is_wanted || event.fracture.step <= after ||
             (settings.region && !settings.region->contains(event.fracture.place));
    });
    breaks = sorted_on_holders(breaks, [](const BondBreak& event) {
      return std::array{event.fracture.step, event.ids[0], event.ids[1]};
    });
    std::vector<GlobalOrder::Key> keys;
    for (const auto& [ids, type, mode, fracture] : breaks) {
      keys.push_back({fracture.step, std::ssize(keys)});
      append(rows.values, fracture.place);
      append_ends(rows.values, ids, type);
      append(rows.values, fracture.direction);
      rows.values.insert(rows.values.end(),
                         {fracture.radius, static_cast<double>(fracture.step), fracture.time,
                          static_cast<double>(mode), fracture.energy});
    }
    rows.values = GlobalOrder(keys).arrange(std::move(rows.values), rows.columns());
    return rows;
  }
};

struct FragmentSizes {
  static constexpr const char* column_names = "label particles mass diameter passing";

  static VtkRows rows(const Engine& simulation, const Dump& dump) {
    const Fragments fragments(simulation, dump.settings().group);
    VtkRows rows{{{"sizes", Fragments::table_columns}}, {}, 0};
    if (ranks::is_root()) rows.values = fragments.table();
    return rows;
  }
};

}  // namespace

std::unique_ptr<Dump> make_fragment_dump(DumpSettings settings) {
  if (is_vtk_path(settings.path)) {
    throw Error(
        "the sizes of fragments are a table of text; to see fragments in ParaView, write their "
        "labels with the particles");
  }
  return std::make_unique<TextRowDump<FragmentSizes>>(std::move(settings));
}

std::unique_ptr<Dump> make_bond_dump(DumpSettings settings) {
  return make_row_dump<IntactBonds>(std::move(settings));
}

std::unique_ptr<Dump> make_broken_bond_dump(DumpSettings settings) {
  if (settings.group != all_particles) {
    throw Error(
        "a break is not kept with its particles, so the group must be 'all'; a region can choose "
        "the breaks");
  }
  settings.writes_breaks = true;
  return make_row_dump<BrokenBonds>(std::move(settings));
}

}  // namespace scree
