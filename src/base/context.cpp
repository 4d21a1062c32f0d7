#include "base/context.hpp"

#include <cstring>
#include <filesystem>

#include "base/error.hpp"

namespace scree {
namespace {

Context* current = nullptr;

}  // namespace

Context::~Context() {
  if (locals_.empty()) return;
  // Files that are still open are completed now.
  const ContextScope scope(*this, std::nothrow);
  while (!locals_.empty()) {
    // Its destructor may ask for other locals.
    const std::any latest = std::move(locals_.back());
    locals_.pop_back();
  }
}

Context& context() {
  if (current != nullptr) return *current;
  // It is never destroyed, since a static simulation may end at any time.
  static auto* const outermost = new Context;
  return *outermost;
}

ContextScope::ContextScope(Context& inner, std::nothrow_t)
    : outer_(context()), failure_(make_current(inner)) {}

ContextScope::ContextScope(Context& inner) : ContextScope(inner, std::nothrow) {
  if (failure_ == 0) return;
  throw Error("cannot enter the folder '{}': {}", inner.folder_, std::strerror(failure_));
}

ContextScope::~ContextScope() {
  // A context whose folder could not be entered must not take the present one for it.
  if (failure_ != 0) current = &outer_;
  make_current(outer_);
}

int ContextScope::make_current(Context& next) {
  Context& last = context();
  current = &next;
  if (&last == &next) return 0;
  std::error_code error;
  const std::string here = std::filesystem::current_path(error);
  if (!error) last.folder_ = here;
  if (next.folder_.empty() || next.folder_ == here) return 0;
  std::filesystem::current_path(next.folder_, error);
  return error.value();
}

}  // namespace scree
