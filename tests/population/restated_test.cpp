#include "io/restart/restart_file.hpp"
#include "io/restart/restart_migration.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

// After a restart, a command with an old ID keeps the state that fits its arguments.
namespace scree {
namespace {

using testing::HasSubstr;
using testing::Not;

class Restated : public Sandbox {
 protected:
  static constexpr double m = test_mass(0.01);

  /// Runs one script up to a restart file, and another from there.
  void go(const std::string& before, const std::string& after,
          const std::function<void(State& fixes)>& make_format_1 = {}) {
    write_stl("face.stl", square(0.5));
    const std::string common = R"(
        timestep 1e-3
        fix move all nve/sphere
        fix ball all particletemplate/sphere 1 density constant 2500 radius constant 0.01
        fix heavy all particletemplate/sphere 1 density constant 5000 radius constant 0.01
        fix other all particletemplate/sphere 1 atom_type 2 density constant 2500 radius constant 0.01
        fix balls all particledistribution/discrete 2 1 ball 1
        fix heavies all particledistribution/discrete 2 1 heavy 1
        fix others all particledistribution/discrete 2 1 other 1
        region left block -1 0 -1 1 -1 1
        region right block 0 1 -1 1 -1 1
        fix low all mesh/surface/planar file face.stl
        fix high all mesh/surface/planar file face.stl move 0 0 0.5
        )";
    reset();
    run("boundary f f f \n region box block -1 1 -1 1 -1 1 \n create_box 2 box" + common + before +
        "\n write_restart half.restart");
    if (make_format_1) {
      State state = read_restart_file("half.restart");
      make_format_1(state.children["parts"]);
      migrate(state, 1);
      write_restart_file("half.restart", state);
    }
    reset();
    run("read_restart half.restart" + common + after);
  }
};

const std::string feed = "fix in all insert/rate/region seed 1 region left ";

TEST_F(Restated, AnInsertionTakesItsNewSchedule) {
  const std::string balls = feed + "distributiontemplate balls nparticles INF particlerate 100 ";
  go(balls + "insert_every 1000 \n run 50", balls + "insert_every 100 \n run 51");
  EXPECT_EQ(value("f_in[1]"), 110);

  go(balls + "insert_every 100 \n run 50", balls + "insert_every 100 start 300 \n run 249");
  EXPECT_EQ(value("f_in[1]"), 10);
  run("run 1");
  EXPECT_EQ(value("f_in[1]"), 20);

  go(balls + "insert_every 100 start 900 \n run 50", balls + "insert_every 100 \n run 1");
  EXPECT_EQ(value("f_in[1]"), 10);

  go(balls + "insert_every 100 start 20 \n run 50", balls + "insert_every 100 start 20 \n run 69");
  EXPECT_EQ(value("f_in[1]"), 10);
  EXPECT_THAT(screen(), Not(HasSubstr("Reinitialising")));
}

TEST_F(Restated, ATotalMassHoldsForAnotherMixture) {
  const std::string rest = fmt::format(" mass {} particlerate 100 insert_every 100 \n", 40.5 * m);
  go(feed + "distributiontemplate balls" + rest + "run 150",
     feed + "distributiontemplate heavies" + rest + "run 1000");
  EXPECT_NEAR(value("mass(all)"), 40 * m, 1e-9 * m);
}

TEST_F(Restated, ASinglePackActsAgainIfItIsAnother) {
  const std::string pack = "fix in all insert/pack seed 1 region left particles_in_region 20 ";
  const std::string empty = "\n run 10 \n delete_atoms group all";
  const std::string once = pack + "insert_every once distributiontemplate ";
  go(once + "balls" + empty, once + "balls \n run 1");
  EXPECT_EQ(value("atoms"), 0);
  go(once + "balls" + empty, once + "others \n run 1");
  EXPECT_EQ(value("atoms"), 20);
  go(pack + "insert_every 500 distributiontemplate balls" + empty, once + "balls \n run 1");
  EXPECT_EQ(value("atoms"), 20);
}

TEST_F(Restated, AStreamMovesToItsNewFace) {
  const std::string stream =
      "fix in all insert/stream seed 1 distributiontemplate balls nparticles INF particlerate 100 "
      "extrude_length 0.1 vel constant 0 0 -1 insertion_face ";
  go(stream + "low \n run 50", stream + "high \n run 51 \n region top block -1 1 -1 1 0.5 1");
  EXPECT_EQ(value("count(all,top)"), 10);
  EXPECT_THAT(screen(), HasSubstr("Reinitialising: its insertion face"));
}

TEST_F(Restated, AStreamThatHasFilledItsRegionGoesOnToANewTarget) {
  const auto fill = [](int target) {
    return fmt::format(
        "region below block -1 1 -1 1 -1 0 \n"
        "insertion id in mode stream_regionfill particle_distribution balls insertion_face low "
        "velocity constant (0,0,-1) particlerate 100 extrude_length 0.1 region below "
        "target_particle_count_region {} \n run 400",
        target);
  };
  go(fill(5), fill(5));
  EXPECT_EQ(value("f_in[1]"), 10);
  go(fill(5), fill(25));
  EXPECT_EQ(value("f_in[1]"), 30);
}

const std::string falling_ball =
    "create_atoms 1 single -0.1 0 0.6 \n set atom 1 diameter 0.02 density 2500 vx 0.25 vz -1 \n";

TEST_F(Restated, AFlowMeterKeepsItsTotalsOnlyAtTheSameFace) {
  const std::string meter = "fix flow all massflow/mesh count once vec_side 0 0 -1 mesh ";
  go(falling_ball + meter + "high \n run 200", meter + "high \n run 500");
  EXPECT_EQ(value("f_flow[2]"), 1);
  go(falling_ball + meter + "high \n run 200", meter + "low \n run 1");
  EXPECT_EQ(value("f_flow[2]"), 0);
  run("run 500");
  EXPECT_EQ(value("f_flow[2]"), 1);
}

TEST_F(Restated, AFlowMeterKeepsEachSumByItsName) {
  const std::string meter =
      "calculate massflow id flow mesh high outward_vector (0,0,-1) sum_additional_properties ";
  go(falling_ball + meter + "{vz} \n run 200", meter + "{vx, vz}");
  EXPECT_EQ(value("id_flow.count"), 1);
  EXPECT_EQ(value("id_flow.vx"), 0);
  EXPECT_EQ(value("id_flow.vz"), -1);
}

TEST_F(Restated, AResidenceMeterForgetsOnlyTheRegionsThatChange) {
  const std::string first =
      falling_ball + "calculate residence_time id stay regions {left, left} \n run 200";
  go(first, "calculate residence_time id stay regions {left, right} \n run 100");
  EXPECT_NEAR(value("id_stay[1]"), 0.3, 1e-12);
  EXPECT_NEAR(value("id_stay[2]"), 0.3, 1e-12);
  EXPECT_EQ(value("id_stay[3]"), 0);
  go(first, "calculate residence_distance id stay \n run 0");
  EXPECT_EQ(value("id_stay[1]"), 0);
}

TEST_F(Restated, MetersGoOnFromTheTablesOfFormat1) {
  const std::string meters =
      "fix flow all massflow/mesh vec_side 0 0 -1 mesh high \n"
      "calculate residence_time id stay regions {left} \n";
  go(falling_ball + meters + "run 200", meters, [](State& fixes) {
    State& flow = fixes.children["flow"];
    flow.tables = {{"face", flow.tables["face"]}};
    flow.texts = {{"style", flow.text("style")}};
    flow.put_rows("totals", std::vector<double>{7, 5, 3, 2, 0, 0});
    flow.put("window_time_mass_count", std::array{0.099, 0.4, 0.2});
    State& stay = fixes.children["stay"];
    stay.tables.clear();
    stay.put("elapsed", 0.05);
  });
  EXPECT_EQ(value("f_flow[2]"), 5);
  run("run 1");
  EXPECT_NEAR(value("f_flow[3]"), 4, 1e-12);
  EXPECT_NEAR(value("id_stay[2]"), 0.251, 1e-12);
}

TEST_F(Restated, ARemoverThatGetsARateOwesNothing) {
  const std::string pack =
      " all insert/pack seed 1 region left particles_in_region 500 insert_every once "
      "distributiontemplate balls \n";
  const std::string drain = "delete_particles id drain every_time 0.01 region left";
  go("fix one" + pack + drain + "\n run 20",
     fmt::format("fix two{}{} mode rate massrate {} \n run 100", pack, drain, 1000 * m));
  EXPECT_NEAR(value("id_drain[1]"), 600, 10);
}

TEST_F(Restated, AResizerWithAnotherDiameterActsAtOnce) {
  const std::string resize = "fix grow all adapt 1000 atom diameter ";
  const std::string first = falling_ball + resize + "0.03 \n run 10 \n set atom 1 diameter 0.05";
  go(first, resize + "0.03 \n run 1");
  EXPECT_EQ(value("r[1]"), 0.025);
  go(first, resize + "0.04 \n run 1");
  EXPECT_EQ(value("r[1]"), 0.02);
}

TEST_F(Restated, AGroupWithAnotherSelectorIsChosenAnew) {
  for (const std::string kind : {"static yes", "accumulative yes"}) {
    const std::string group = "define_group id some " + kind + " region ";
    go(falling_ball + group + "left \n run 500", group + "left");
    EXPECT_EQ(value("count(some)"), 1) << kind;
    go(falling_ball + group + "left \n run 10", group + "right");
    EXPECT_EQ(value("count(some)"), 0) << kind;
  }
}

}  // namespace
}  // namespace scree
