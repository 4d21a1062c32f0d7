#include <csignal>

#include "dialects/checkpoint.hpp"
#include "dialects/session.hpp"
#include "io/restart/restart_file.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

// A job can be stopped in the middle of a long insertion, or of working out a clump.
namespace scree {
namespace {

struct Stop {};

/// Grains slide on a belt, through a meter, and in step 50 two insertions follow each other.
std::string script_with(const std::string& insertion) {
  return R"(boundary p p f
      region box block -0.5 0.5 -0.5 0.5 -0.5 0.5
      create_box 1 box
      fix young all property/global youngsModulus peratomtype 1e7
      fix poisson all property/global poissonsRatio peratomtype 0.3
      fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
      fix friction all property/global coefficientFriction peratomtypepair 1 0.4
      pair_style gran model hertz tangential history
      timestep 1e-4
      fix move all nve/sphere
      fix belt all mesh/surface file square.stl move 0 0 -0.4 surface_vel 1 0 0
      fix gate all mesh/surface file square.stl move 0 0 -0.2
      fix wall all wall/gran model hertz tangential history mesh n_meshes 1 meshes belt
      fix flow all massflow/mesh mesh gate vec_side 0 0 -1 file flow.txt
      create_atoms 1 single 0 0 -0.19505
      create_atoms 1 single 0.3 0 -0.351
      create_atoms 1 single 0.399 0 -0.351
      set group all diameter 0.1 density 2500 vz -1
      fix ball all particletemplate/sphere 1 density constant 2500 radius constant 0.05
      fix balls all particledistribution/discrete 2 1 ball 1
      region top block INF INF INF INF 0 INF
      fix few all insert/pack seed 3 distributiontemplate balls region top particles_in_region 5 &
          insert_every once start 50
      fix many all insert/)" +
         insertion + R"( seed 4 distributiontemplate balls region top insert_every once start 50
      run 100
      write_restart end.restart
      )";
}

class LongInsertion : public Sandbox {
 protected:
  LongInsertion() { write_stl("square.stl", square(0.5)); }

  static std::string results() { return read("end.restart") + read("flow.txt"); }

  /// Stops where `is_there` holds for the fifth time, and resumes. Returns the checkpoint's step.
  Step stop_and_resume(const std::string& script,
                       const std::function<bool(const Engine&)>& is_there) {
    std::filesystem::remove("end.restart");
    reset();
    const auto source = Source::from_text("test.in", script);
    in_new_session([&](Session& first) {
      first.pause = {
          [&, calls = 0]() mutable { return is_there(first.simulation) && ++calls >= 5; },
          [&] {
            write_restart_file("checkpoint", save_checkpoint(first));
            throw Stop();
          },
          0};
      EXPECT_THROW(first.interpreter.run(source), Stop);
    });
    State checkpoint = read_restart_file("checkpoint");
    const Step step = checkpoint.child("clock").integer("step");
    in_new_session([&](Session& second) {
      Resumption resumption(second, std::move(checkpoint), source);
      resumption.rewind_output();
      resumption.run();
    });
    return step;
  }

 private:
  static void in_new_session(const std::function<void(Session&)>& work) {
    Log log;
    log.send_screen_to("none");
    log.output_files().keep_notes_in("notes");
    Session fresh(log);
    work(fresh);
  }
};

TEST_F(LongInsertion, StopsBeforeItsStepAndResumesWithTheSameBits) {
  for (const std::string insertion : {"pack/dense volumefraction_region 0.5",
                                      "pack volumefraction_region 0.3 maxattempt 10000"}) {
    reset();
    run(script_with(insertion));
    EXPECT_GT(value("atoms"), 280);
    EXPECT_EQ(value("f_flow[2]"), 1);
    const std::string expected = results();
    EXPECT_EQ(stop_and_resume(script_with(insertion),
                              [](const Engine& now) { return now.clock().step == 50; }),
              49);
    EXPECT_TRUE(results() == expected) << insertion;
  }
}

TEST_F(LongInsertion, AClumpTemplateIsGivenAgain) {
  std::string spheres;
  for (int k = 0; k < 5000; ++k) spheres += fmt::format("{} 0 0 0.01\n", 1e-4 * k);
  write("spheres.txt", spheres);
  const std::string script = R"(region box block -1 1 -1 1 -1 1
      create_box 1 box
      fix rod all particletemplate/multisphere 1 density constant 2500 nspheres 5000 spheres file spheres.txt
      fix rods all particledistribution/discrete 2 1 rod 1
      fix rigid all multisphere
      fix in all insert/pack seed 3 distributiontemplate rods region box particles_in_region 1 insert_every once
      run 10
      write_restart end.restart
      )";
  write("flow.txt", "");
  run(script);
  const std::string expected = results();
  stop_and_resume(script, [](const Engine& now) { return !now.fixes().has("rod"); });
  EXPECT_TRUE(results() == expected);
}

/// Without the signal, this would go on for many minutes.
TEST_F(LongInsertion, HeedsASignalOnSeveralRanks) {
  write("long.in", R"(region box block 0 1 0 1 0 1
      create_box 1 box
      fix ball all particletemplate/sphere 1 density constant 2500 radius constant 0.008
      fix balls all particledistribution/discrete 2 1 ball 1
      fix in all insert/pack seed 3 distributiontemplate balls region box volumefraction_region 0.5 &
          insert_every once maxattempt 100000
      run 10
      )");
  Job job("long.in", {.ranks = 2});
  job.wait_for_output("Step");
  job.signal(SIGUSR1);
  const Outcome outcome = job.wait();
  EXPECT_EQ(outcome.status, 75) << outcome.output;
  EXPECT_THAT(outcome.output, testing::HasSubstr("stopped at step 0"));
}

}  // namespace
}  // namespace scree
