#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/format.hpp"
#include "math/vec3.hpp"
#include "support/job.hpp"

namespace scree {

class Log;
class Session;
struct Triangle;

/// A path in the source tree.
std::filesystem::path in_project(const std::string& path);

/// A test that works in a folder of its own, and runs scripts there.
class Sandbox : public testing::Test {
 public:
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

 protected:
  Sandbox();
  ~Sandbox() override;

  static void write(const std::string& path, const std::string& text);
  static void write_stl(const std::string& path, const std::vector<Triangle>& triangles);
  static std::string read(const std::string& path);
  /// Copies what a folder of the source tree holds.
  static void copy_in(const std::string& folder);

  /// Starts again with no simulation.
  void reset();
  /// Starts again with a box from -1 to 1, two like materials, and a step of 1e-5.
  void start(const std::string& boundary = "f f f");
  /// Adds a particle of type 1 and density 2500.
  void add_sphere(const Vec3& centre, double radius, const Vec3& velocity = {},
                  const Vec3& omega = {});

  /// Runs more of the script, as "test.in".
  void run(const std::string& script);
  /// The message of the error that a script ends with.
  std::string error_of(const std::string& script);
  double value(const std::string& formula);
  /// Such as `vector("v", 1)` for the velocity of particle 1, or `vector("", 1)` for its position.
  Vec3 vector(const std::string& stem, int id);
  static std::string screen() { return read("screen.txt"); }
  Session& session() { return *session_; }

  /// Runs the program itself, with a shell's command line.
  static Outcome scree(const std::string& arguments, Machine machine = {}) {
    return Job(arguments, machine).wait();
  }

 private:
  std::filesystem::path folder_;
  std::unique_ptr<Log> log_;
  std::unique_ptr<Session> session_;
  int spheres_ = 0;
};

testing::AssertionResult near(const Vec3& actual, const Vec3& expected, double tolerance);

inline constexpr double test_young = 1e7 / (2 * (1 - 0.3 * 0.3));
constexpr double test_mass(double radius) { return 2500 * 4 * pi / 3 * radius * radius * radius; }

}  // namespace scree
