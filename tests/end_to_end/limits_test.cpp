#include "base/limits.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/finally.hpp"
#include "base/memory_limit.hpp"
#include "base/state.hpp"
#include "dialects/session.hpp"
#include "io/restart/restart_file.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

using Limits = Sandbox;

TEST_F(Limits, OfLinesAndFiles) {
  const std::string endless(limits::line_bytes + 1, 'x');
  EXPECT_THAT(error_of("print " + endless),
              HasSubstr("test.in:1:1: error: the command is longer than the limit of 1048576"));
  EXPECT_THAT(
      error_of("variable s string x \n label more \n variable s string ${s}${s} \n jump SELF more"),
      HasSubstr("longer than the limit"));
  write("long.data", "title\n" + endless + endless + endless);
  EXPECT_THAT(error_of("read_data long.data"),
              HasSubstr("long.data:2: error: the line is longer than the limit of 1048576"));
  EXPECT_THAT(error_of("read_data /dev/zero"), HasSubstr("is binary"));
  EXPECT_THAT(error_of("include /dev/zero"), HasSubstr("longer than the limit of 268435456 bytes"));
}

TEST_F(Limits, OfFormulas) {
  const auto nested = [](const std::string& opening, const std::string& closing) {
    std::string formula = "1";
    for (int k = 0; k < 5000; ++k) formula.insert(0, opening).append(closing);
    return fmt::format("print $({})", formula);
  };
  for (const std::string& script :
       {nested("(", ")"), nested("-", ""), nested("sqrt(", ")"), nested("ramp(0,", ")")}) {
    EXPECT_THAT(error_of(script), HasSubstr("nested more than 200 levels deep"));
  }
  for (const char* doubling : {"v_a{0}+v_a{0}", "ramp(v_a{0},v_a{0})"}) {
    std::string script = "variable a0 equal 1\n";
    for (int k = 0; k < 60; ++k) {
      script +=
          fmt::format("variable a{} equal {}\n", k + 1, fmt::format(fmt::runtime(doubling), k));
    }
    EXPECT_THAT(error_of(script + "print ${a60}"), HasSubstr("more than 100000 terms"));
  }
  EXPECT_THAT(error_of("variable b equal ramp(1,v_b) \n print $b"), HasSubstr("refers to itself"));
}

TEST_F(Limits, AVeryLongReferenceIsJustUnknown) {
  start();
  EXPECT_THAT(error_of("write_to_file file a.txt write_every_time 1e-5 string id_" +
                       std::string(200'000, 'a') + "\n run 1"),
              HasSubstr("there is no fix"));
}

TEST_F(Limits, OfCountsInHeaders) {
  const auto error_for = [&](const std::string& header) {
    write("a.data", "title\n" + header);
    return error_of("read_data a.data");
  };
  EXPECT_THAT(error_for("1e15 atoms"),
              HasSubstr("a.data:2: error: 1e+15 particles on a rank would need"));
  EXPECT_THAT(error_for("-1 atoms"), HasSubstr("cannot be negative"));
  EXPECT_THAT(error_for("1001 atom types"),
              HasSubstr("a.data:2: error: the number of types must be from 1 to 1000"));
  start();
  write("a.dump", "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1e15\n");
  EXPECT_THAT(error_of("read_dump a.dump 0 x"), HasSubstr("a.dump:4: error: 1e+15 particles"));
}

TEST_F(Limits, OfStepsLeaveWhatWasSavedReadable) {
  start();
  add_sphere({0, 0, 0}, 0.01);
  run(fmt::format("reset_timestep {} \n run 3 \n timestep 2e-5", limits::whole_number));
  run("write_restart a.restart");
  EXPECT_THAT(error_of("run 1"), HasSubstr("the limit on steps"));
  reset();
  run("read_restart a.restart");
  EXPECT_EQ(session().simulation.clock().step, limits::whole_number + 3);
}

TEST_F(Limits, OfMemory) {
  const Finally restore([limit = memory_limit()] { set_memory_limit(limit); });
  set_memory_limit(1e8);
  const std::string grains =
      R"(fix grain all particletemplate/sphere 1 density constant 2500 radius constant 0.001
fix mix all particledistribution/discrete 2 1 grain 1
)";
  for (const std::string& script : std::vector<std::string>{
           "create_atoms 1 random 1e6 1 NULL", "lattice sc 0.01 \n create_atoms 1 box",
           grains + "fix fill all insert/pack seed 3 distributiontemplate mix region box "
                    "insert_every once volumefraction_region 0.3 \n run 1",
           "create_atoms 1 single 0 0 0 \n fix g all ave/euler cell_size_relative 0.01 \n dump g "
           "all euler/vtk 1 g.vtkhdf \n run 0"}) {
    start();
    EXPECT_THAT(error_of(script), HasSubstr("of memory, but the limit on this machine is 100 MB"))
        << script;
  }
  start();
  EXPECT_THAT(error_of("create_atoms 1 random 20000 1 NULL \n run 0"),
              HasSubstr("do the particles overlap heavily?"));
}

TEST_F(Limits, OfMemoryFollowTheShell) {
  if (std::getenv("ASAN_OPTIONS") != nullptr) {
    GTEST_SKIP() << "the sanitizer needs all of the address space";
  }
  write("a.in",
        "region box block 0 1 0 1 0 1 \n create_box 1 box \n create_atoms 1 random 1e7 1 NULL");
  EXPECT_THAT(Job("a.in", {}, "ulimit -v 2000000").wait().output,
              HasSubstr("the limit on this machine is 2.05 GB"));
}

/// Each of these once crashed or hung, though the file's checksums were right.
TEST_F(Limits, OfWhatARestartFileHolds) {
  const std::string wall =
      "fix m all mesh/surface file square.stl \n fix w all wall/gran model hertz mesh n_meshes 1 "
      "meshes m \n run 1";
  const auto error_with = [&](const std::vector<std::string>& path, std::size_t place,
                              double value) {
    start("p p p");
    write_stl("square.stl", square(0.5));
    add_sphere({0, 0, 0.009}, 0.01);
    run(wall);
    State state = session().save();
    State* group = &state;
    for (const std::string& name : std::span(path).first(path.size() - 1)) {
      group = &group->children.at(name);
    }
    std::visit([&]<class Scalar>(
                   std::vector<Scalar>& values) { values.at(place) = static_cast<Scalar>(value); },
               group->tables.at(path.back()).values);
    write_restart_file("a.restart", state);
    reset();
    return error_of(R"(read_restart a.restart
fix young all property/global youngsModulus peratomtype 1e7 1e7
fix poisson all property/global poissonsRatio peratomtype 0.3 0.3
fix bounce all property/global coefficientRestitution peratomtypepair 2 0.5 0.5 0.5 0.5
fix friction all property/global coefficientFriction peratomtypepair 2 0.4 0.4 0.4 0.4
fix move all nve/sphere
)" + wall);
  };
  EXPECT_THAT(error_with({"particles", "fields", "omega_type"}, 3, 1000),
              HasSubstr("the type of particle 1 is 1000"));
  EXPECT_THAT(error_with({"particles", "fields", "position_radius"}, 3, 0),
              HasSubstr("the radius of particle 1 is 0"));
  EXPECT_EQ(error_with({"particles", "fields", "force_torque"}, 7, 3e9), "(no error)");
  EXPECT_EQ(value("type[1]"), 1);
  EXPECT_THAT(error_with({"particles", "fields", "velocity_inverse_mass"}, 3, infinity),
              HasSubstr("the inverse mass of particle 1"));
  EXPECT_THAT(error_with({"clock", "dt"}, 0, 1e300), HasSubstr("the limit on the time step"));
  EXPECT_THAT(error_with({"clock", "dt"}, 0, -1), HasSubstr("are not valid"));
  EXPECT_THAT(error_with({"parts", "m", "triangles"}, 0, 1e300), HasSubstr("beyond the limit"));
  EXPECT_THAT(error_with({"parts", "m", "contacts", "particle_triangle"}, 1, 3e9),
              HasSubstr("a triangle that is not in the mesh"));
  EXPECT_THAT(error_with({"parts", "m", "rotation_shift_velocity_spin"}, 1, 1000),
              HasSubstr("limit of 100 periods"));
}

}  // namespace
}  // namespace scree
