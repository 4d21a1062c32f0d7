#include "dialects/blow_up_report.hpp"

#include "analysis/advice.hpp"
#include "base/text.hpp"
#include "dialects/common.hpp"
#include "engine/blow_up.hpp"
#include "io/dump_formats.hpp"
#include "io/vtk/vtk.hpp"

namespace scree {

void report_blow_up(Session& session, const BlowUp& blow_up) {
  const Engine& simulation = session.simulation;
  DumpSettings settings{.path = fmt::format("blow_up_{}.{}", simulation.clock().step,
                                            has_vtk_library() ? "vtp" : "vtkhdf"),
                        .binary = true};
  std::string snapshot = "the state of the particles is saved in " + settings.path;
  try {
    for (const std::string_view name :
         split_words("id type radius vx vy vz omegax omegay omegaz")) {
      settings.columns.push_back(particle_column(session, {std::string(name)}));
    }
    const std::unique_ptr<Dump> dump = make_particle_vtk_dump(std::move(settings));
    dump->prepare(simulation);
    dump->observe(simulation);
  } catch (const Error& error) {
    snapshot = fmt::format("the state of the particles could not be saved: {}", error.what());
  }
  throw BlowUp("{}\n  likely cause: {}\n  {}", blow_up.what(),
               blow_up.cause != nullptr ? blow_up.cause : likely_cause_of_blow_up(simulation),
               snapshot);
}

}  // namespace scree
