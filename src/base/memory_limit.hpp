#pragma once

#include <string>
#include <string_view>

namespace scree {

/// In bytes: the least of the machine's memory, and what its control groups and `ulimit -v` allow.
double memory_limit();
/// Takes the place of that.
void set_memory_limit(double bytes);

/// Call before asking for much memory: the system may grant what it lacks, and kill the job later.
/// `what` is the subject of the error message.
void require_memory(double bytes, std::string_view what);

/// Such as "1.5 GB".
std::string readable_size(double bytes);

}  // namespace scree
