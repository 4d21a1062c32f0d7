#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

class Meters : public KeywordSandbox {
 protected:
  static constexpr double m = test_mass(0.01);

  /// Balls cross the plane z = 0 in the steps 251, 751, 1251 and 1751.
  void drop_balls(const std::string& meter) {
    begin();
    for (int k = 0; k < 4; ++k) add_ball({0.1 * k, 0, 0.025005 + 0.05 * k}, {0, 0, -10});
    run("mesh id gate file floor.stl solid no \n" + meter);
  }
};

TEST_F(Meters, ResidenceDoesNotDependOnOutput) {
  for (const int every : {7, 1000}) {
    begin();
    run(fmt::format(R"(region spot sphere 0 0 0 1e-12
        region near block -1 0.005005 -1 1 -1 1
        calculate residence_time id stay regions {{near}}
        fix in all insert/pack seed 1 distributiontemplate balls region spot particles_in_region 1 &
            insert_every once start 900 vel constant 10 0 0
        calculate residence_distance id way
        thermo {}
        simulate time_steps 1003)",
                    every));
    EXPECT_NEAR(value("id_stay[1]"), 103e-5, 1e-15);
    EXPECT_NEAR(value("id_stay[2]"), 50e-5, 1e-15);
    EXPECT_NEAR(value("id_way[1]"), 103e-4, 1e-14);
  }
}

TEST_F(Meters, ALookAtTheRegionsCreditsNoMoreThanAParticlesAge) {
  run(R"(region spot sphere 0 0 0 0.1
         calculate residence_time id stay regions {spot} check_every_time 0.01
         fix in all insert/pack seed 1 distributiontemplate balls region spot particles_in_region 1 &
             insert_every once start 900
         simulate time_steps 1500)");
  EXPECT_NEAR(value("id_stay[1]"), 600e-5, 1e-15);
  EXPECT_NEAR(value("id_stay[2]"), 100e-5, 1e-15);
}

TEST_F(Meters, RatesAreMeansOverTheLastStepsWhoeverReadsThem) {
  for (const std::string meter : {"fix flow all massflow/mesh mesh gate vec_side 0 0 -1",
                                  "calculate massflow id flow mesh gate outward_vector (0,0,-1)"}) {
    for (const std::string reader : {"", "thermo 7 \n thermo_style custom step f_flow[4]"}) {
      drop_balls(fmt::format("{}\n{}", meter, reader));
      for (const auto& [step, rate] :
           {std::pair{400, 250}, {1250, 200}, {1251, 200}, {2250, 200}, {2251, 100}, {2751, 0}}) {
        run(fmt::format("simulate target_time_steps {}", step));
        EXPECT_NEAR(value("f_flow[4]"), rate, 1e-9) << step;
        EXPECT_NEAR(value("f_flow[3]"), rate * m, 1e-9) << step;
      }
    }
  }
}

TEST_F(Meters, TheWindowCanBeChosenAndSpansAChangeOfTheTimeStep) {
  drop_balls("calculate massflow id flow mesh gate outward_vector (0,0,-1) rate_window_time 0.005");
  run("simulate time_steps 1900");
  EXPECT_NEAR(value("id_flow.count_rate"), 1 / 0.005, 1e-9);

  drop_balls("fix flow all massflow/mesh mesh gate vec_side 0 0 -1 rate_window 500");
  run("run 1900");
  EXPECT_NEAR(value("f_flow[4]"), 1 / 0.005, 1e-9);

  drop_balls("calculate massflow id flow mesh gate outward_vector (0,0,-1)");
  run("simulate time_steps 1000 \n simulation_timestep 2e-5 \n simulate time_steps 500");
  EXPECT_NEAR(value("id_flow.count_rate"), 3 / 0.015, 1e-9);
}

}  // namespace
}  // namespace scree
