#pragma once

// The lightest header with `fmt::format`. In {fmt} 11, `base.h` took the place of `core.h`, and
// `format` moved to `format.h`.
#if __has_include(<fmt/base.h>)
#include <fmt/format.h>
#else
#include <fmt/core.h>
#endif
