#include "support/sandbox.hpp"

#include <cstdlib>

#include "dialects/session.hpp"
#include "io/text/stl.hpp"

namespace scree {

namespace fs = std::filesystem;

fs::path in_project(const std::string& path) { return fs::path(SCREE_ROOT) / path; }

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "scree-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot create {}", name);
  folder_ = name;
  fs::current_path(folder_);
  reset();
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::current_path(folder_.parent_path(), ignored);
  fs::remove_all(folder_, ignored);
}

void Sandbox::write(const std::string& path, const std::string& text) {
  OutputFile file(path);
  file.write(text);
  file.flush();
}

void Sandbox::write_stl(const std::string& path, const std::vector<Triangle>& triangles) {
  std::string text = "solid\n";
  for (const Triangle& triangle : triangles) {
    text += "facet\n";
    for (const Vec3& p : triangle.corners) text += fmt::format("vertex {} {} {}\n", p.x, p.y, p.z);
    text += "endfacet\n";
  }
  write(path, text + "endsolid\n");
}

std::string Sandbox::read(const std::string& path) { return read_file(path); }

void Sandbox::copy_in(const std::string& folder) {
  fs::copy(in_project(folder), ".",
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

void Sandbox::reset() {
  session_.reset();
  log_ = std::make_unique<Log>();
  log_->send_screen_to("screen.txt");
  session_ = std::make_unique<Session>(*log_);
  if (std::getenv("SCREE_TEST_MIXED_PRECISION") != nullptr) {
    session_->simulation.set_precision(Precision::mixed);
  }
  spheres_ = 0;
}

void Sandbox::start(const std::string& boundary) {
  reset();
  run("boundary " + boundary + R"(
    units si
    region box block -1 1 -1 1 -1 1
    create_box 2 box
    fix young all property/global youngsModulus peratomtype 1e7 1e7
    fix poisson all property/global poissonsRatio peratomtype 0.3 0.3
    fix bounce all property/global coefficientRestitution peratomtypepair 2 0.5 0.5 0.5 0.5
    fix friction all property/global coefficientFriction peratomtypepair 2 0.4 0.4 0.4 0.4
    fix rolling all property/global coefficientRollingFriction peratomtypepair 2 0.02 0.02 0.02 0.02
    pair_style gran model hertz tangential history
    timestep 1e-5
    fix move all nve/sphere)");
}

void Sandbox::add_sphere(const Vec3& centre, double radius, const Vec3& velocity,
                         const Vec3& omega) {
  ASSERT_TRUE(session_->simulation.add_particle({.id = ++spheres_,
                                                 .radius = radius,
                                                 .density = 2500,
                                                 .centre = centre,
                                                 .velocity = velocity,
                                                 .omega = omega}));
}

void Sandbox::run(const std::string& script) {
  session_->interpreter.run(Source::from_text("test.in", script));
}

std::string Sandbox::error_of(const std::string& script) {
  try {
    run(script);
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

double Sandbox::value(const std::string& formula) {
  return session_->interpreter.variables().compile(formula).value();
}

Vec3 Sandbox::vector(const std::string& stem, int id) {
  const auto along = [&](char axis) { return value(fmt::format("{}{}[{}]", stem, axis, id)); };
  return {along('x'), along('y'), along('z')};
}

testing::AssertionResult near(const Vec3& actual, const Vec3& expected, double tolerance) {
  if (norm(actual - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << fmt::format("({}, {}, {}) is further than {} from ({}, {}, {})", actual.x, actual.y,
                        actual.z, tolerance, expected.x, expected.y, expected.z);
}

}  // namespace scree
