#pragma once

#include "math/record.hpp"

// Code that is a template over its vector type can use a `Vec3` on a device and a `VectorRow` on
// the host, and gets the same bits.
namespace scree {

/// The vector of a record. Its scalar stays as it is.
template <class V>
struct VectorIn;

template <>
struct VectorIn<Vec3> {
  template <RecordShaped T>
  SCREE_PORTABLE static Vec3 load(const T& record) {
    return *reinterpret_cast<const Vec3*>(&record);
  }
  template <RecordShaped T>
  SCREE_PORTABLE static void store(T& record, const Vec3& v) {
    *reinterpret_cast<Vec3*>(&record) = v;
  }
  SCREE_PORTABLE static Vec3 of(const Vec3& v) { return v; }
};

#if !defined(__CUDACC__) && !defined(__HIPCC__)

/// A vector in one register, whose fourth number means nothing.
struct VectorRow {
  using Numbers [[gnu::vector_size(sizeof(Record)), gnu::may_alias]] = double;
  Numbers numbers;

  using V = VectorRow;
  friend V operator+(const V& a, const V& b) { return {a.numbers + b.numbers}; }
  friend V operator-(const V& a, const V& b) { return {a.numbers - b.numbers}; }
  friend V operator*(double s, const V& a) { return {s * a.numbers}; }
  friend V scaled(const V& a, const V& by) { return {by.numbers * a.numbers}; }
  friend V cross(const V& a, const V& b) {
    return V{a.numbers * b.yzx().numbers - a.yzx().numbers * b.numbers}.yzx();
  }
  [[nodiscard]] V yzx() const { return {__builtin_shufflevector(numbers, numbers, 1, 2, 0, 3)}; }
};

template <>
struct VectorIn<VectorRow> {
  /// The record must be aligned.
  template <RecordShaped T>
  static VectorRow load(const T& record) {
    return {*reinterpret_cast<const VectorRow::Numbers*>(&record)};
  }
  template <RecordShaped T>
  static void store(T& record, const VectorRow& v) {
    auto& numbers = *reinterpret_cast<VectorRow::Numbers*>(&record);
    numbers = __builtin_shufflevector(v.numbers, numbers, 0, 1, 2, 7);
  }
  static VectorRow of(const Vec3& v) { return {VectorRow::Numbers{v.x, v.y, v.z, 0}}; }
};

/// For a kernel that is compiled for both loops at once.
using KernelVector = VectorRow;
#else
using KernelVector = Vec3;
#endif

}  // namespace scree
