#pragma once

#include <string>

namespace scree {

class Simulation;

/// Defines the box and the particles from a data file for the atom style `granular`.
void read_data_file(const std::string& path, Simulation& simulation);

void write_data_file(const std::string& path, const Simulation& simulation);

}  // namespace scree
