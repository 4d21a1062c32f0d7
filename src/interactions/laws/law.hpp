#pragma once

#include <string_view>

#include "interactions/contact.hpp"
#include "interactions/materials.hpp"
#include "interactions/model_settings.hpp"

// A law is a small value type that serves pairs and walls alike. It has
//   - a `name`, and a constructor from `Switches&` if it has switches;
//   - `Constants<Real>`, a struct of nothing but `Real`s, and `constants(MaterialPair)` to fill it;
//   - an `operator()` templated on the number type, with the signature of its kind.
// It is listed in law_table.hpp. See docs/developing/extending.md.
