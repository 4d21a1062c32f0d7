#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace scree {

/// Something that a script has defined. Objects of different kinds may have the same name.
struct ObjectId {
  /// There is one of each setting, such as the pair style, and its name is Scree's own.
  enum class Kind : std::uint8_t { fix, region, compute, dump, restart_schedule, setting };

  /// As in a script, an ID by itself is a fix's.
  ObjectId(std::string fix_id) : name(std::move(fix_id)) {}

  static ObjectId region(std::string id) { return {Kind::region, std::move(id)}; }
  static ObjectId compute(std::string id) { return {Kind::compute, std::move(id)}; }
  static ObjectId dump(std::string id) { return {Kind::dump, std::move(id)}; }
  static ObjectId restart_schedule(std::string id) {
    return {Kind::restart_schedule, std::move(id)};
  }
  static ObjectId setting(std::string id) { return {Kind::setting, std::move(id)}; }

  /// Such as "dump 1": what messages, `Error::culprit` and checkpoints call it. No two objects
  /// have the same label.
  [[nodiscard]] std::string label() const {
    switch (kind) {
      case Kind::region: return "region " + name;
      case Kind::compute: return "compute " + name;
      case Kind::dump: return "dump " + name;
      default: return name;
    }
  }

  bool operator==(const ObjectId&) const = default;

  Kind kind = Kind::fix;
  std::string name;

 private:
  ObjectId(Kind its_kind, std::string id) : kind(its_kind), name(std::move(id)) {}
};

}  // namespace scree
