#pragma once

namespace scree {

class Particles;

/// Throws for the first of this rank's particles whose ID, type, size, mass or place is beyond what
/// the rest of Scree relies on, wherever it came from.
void check_soundness(const Particles& particles, int type_count);

}  // namespace scree
