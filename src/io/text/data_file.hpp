#pragma once

#include <string>

namespace scree {

class Engine;

/// Defines the box and the particles from a data file for the atom style `granular`.
void read_data_file(const std::string& path, Engine& simulation);

void write_data_file(const std::string& path, const Engine& simulation);

}  // namespace scree
