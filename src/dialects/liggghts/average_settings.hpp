#pragma once

#include "analysis/correlation.hpp"
#include "analysis/periodic_average.hpp"
#include "dialects/liggghts/commands.hpp"

// What the fixes `ave/...` have in common.
namespace scree {

/// The numbers that each of them starts with.
inline constexpr const char* schedule_pattern =
    " <every:natural> <samples:natural> <period:natural>";

/// Those of the window and the file.
std::vector<Keyword> average_keywords();
AverageSchedule schedule_from(const Arguments& a);

/// Takes the lines of each average, for the keyword `file`. The keywords may replace the titles.
std::function<void(const std::string&)> average_file(Session& session, const Arguments& a,
                                                     std::vector<std::string> titles);

void add_field_average_commands(Session& session);

// What the keyword dialect shares with them. Both forms have the same names for their values.

/// What a saved average depends on: all but where and how it is written.
std::string description_of(const Arguments& a);

/// Gives an average its schedule and its file, whose columns have these headings.
using CommonSettings = std::function<PeriodicAverage::Settings(const std::string& headings)>;

std::vector<Keyword> profile_keywords();
std::unique_ptr<Fix> profile(Session& session, const Arguments& a, Groups group,
                             const CommonSettings& common);
Keyword beyond_keyword();
std::unique_ptr<Fix> histogram(Session& session, const Arguments& a, Groups group,
                               const CommonSettings& common);
std::vector<Keyword> continuum_keywords();
std::unique_ptr<Fix> continuum(Session& session, const Arguments& a, Groups group,
                               const CommonSettings& common);
std::unique_ptr<Fix> particle_average(Session& session, const Arguments& a, Groups group,
                                      const AverageSchedule& schedule,
                                      const std::vector<Value>& words);

inline constexpr const char* cell_averages_help =
    "Computes the mean velocity, solid volume fraction, mean radius and pressure of the particles "
    "in each cell of a regular (Eulerian) grid.\n\n"
    "The grid fills the simulation box, and a particle belongs to the cell that contains its "
    "centre. The velocity is weighted by mass. The values are not averaged over time: they are "
    "evaluated for each frame that is written, by [dump "
    "euler/vtk](commands/liggghts/dump_euler_vtk.md), or in the keyword dialect by "
    "[output_file](commands/keyword/output_file.md) with `content fields`.";
std::vector<Keyword> cell_average_keywords();
std::unique_ptr<Fix> cell_averages(Session& session, const Arguments& a, Groups group);

inline constexpr const char* weighted_fields_help =
    "Computes the [coarse-grained stress or strain "
    "tensor](guides/averages.md#fields-at-the-particles) at the centre of each particle, by "
    "smoothing over its neighbourhood with a kernel.\n\n"
    "The stress is negative in compression. The strain is the increment over one time step: the "
    "symmetric gradient of the smoothed velocity, times the time step. Neither is averaged over "
    "time.\n\n"
    "Outputs: nine values per particle for each tensor, row by row. They are also available as "
    "`f_stressTensor_[i]` and `f_strainTensor_[i]`.";
std::vector<Keyword> weighted_field_keywords();
std::unique_ptr<Fix> weighted_fields(Session& session, const Arguments& a, Groups group);

std::vector<Keyword> correlation_keywords();
/// Sets the values, their pairs and what those keywords say. Returns the products' headings.
std::string take_correlated(Session& session, const Arguments& a, const std::vector<Value>& words,
                            Correlation::Settings& settings);

/// The values of a command end where its keywords begin, which no pattern can say. So each value is
/// declared as a keyword.
std::vector<Value> values_of(const Arguments& a);

}  // namespace scree
