#include <cmath>
#include <numeric>
#include <thread>

#include "scree/bed.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

using Library = Sandbox;

TEST_F(Library, InterleavedSimulationsGiveTheBitsOfEachAlone) {
  const auto alone = [](const char* change) {
    Simulation simulation = quiet_bed();
    simulation.command(change);
    simulation.command("run 60");
    return simulation.field("position");
  };
  const char* drag = "fix drag all viscous 5";
  Simulation first = quiet_bed();
  Simulation second = quiet_bed();
  second.command(drag);
  for (int turn = 0; turn < 20; ++turn) {
    first.advance(3);
    second.advance(3);
  }
  EXPECT_EQ(first.field("position"), alone(""));
  EXPECT_EQ(second.field("position"), alone(drag));
  EXPECT_NE(first.field("position"), second.field("position"));
}

TEST_F(Library, MixedPrecisionIsTheProgramsAndDiffersLittleFromDouble) {
  using enum SimulationOptions::Precision;
  write("bed.in", bed + std::string("run 100 \n write_restart end.restart"));
  const auto velocities = [](SimulationOptions::Precision precision) {
    Simulation simulation({.log = [](std::string_view) {}, .precision = precision});
    // The option outlasts this.
    simulation.command("clear");
    simulation.run_file("bed.in");
    return simulation.field("velocity");
  };
  const std::vector<double> exact = velocities(all_double);
  const std::vector<double> rounded = velocities(mixed);
  EXPECT_NE(rounded, exact);
  const double fastest = std::ranges::max(exact);
  EXPECT_GT(fastest, 0.01);
  EXPECT_THAT(rounded, testing::Pointwise(testing::DoubleNear(1e-6 * fastest), exact));

  const std::string of_library = read("end.restart");
  fs::remove("end.restart");
  EXPECT_THAT(scree("bed.in --precision mixed").output, HasSubstr("in mixed precision"));
  EXPECT_TRUE(read("end.restart") == of_library);
}

TEST_F(Library, EachSimulationHasItsOwnFolderAndFiles) {
  const fs::path start = fs::current_path();
  Simulation first = quiet_bed("one");
  Simulation second = quiet_bed("two/deep");
  first.run_script("shell mkdir inner\nshell cd inner");
  for (Simulation* simulation : {&first, &second}) {
    simulation->command("fix note all print 2 'at $(step)' file steps.txt screen no title none");
    simulation->advance(2);
    EXPECT_EQ(fs::current_path(), start);
  }
  first.close();
  second.advance(2);
  second.close();
  EXPECT_THAT(read("one/inner/steps.txt"), testing::EndsWith("at 2\n"));
  EXPECT_THAT(read("two/deep/steps.txt"), testing::EndsWith("at 2\nat 4\n"));
  EXPECT_THAT(failure_of([&] { first.advance(1); }), HasSubstr("closed"));
}

TEST_F(Library, TwoSimulationsCannotWriteOneFile) {
  Simulation first = quiet_bed();
  Simulation second = quiet_bed();
  first.command("log shared.log");
  EXPECT_THAT(failure_of([&] { second.command("log shared.log"); }), HasSubstr("another job"));
  first.close();
  EXPECT_NO_THROW(second.command("log shared.log"));
}

TEST_F(Library, ARestartFileMakesOnlyItsReaderKeepOldOutput) {
  write("old.txt", "old\n");
  Simulation writer = quiet_bed();
  writer.run_script("run 2\nwrite_restart bed.restart");
  Simulation reader({.log = [](std::string_view) {}});
  reader.command("read_restart bed.restart");
  writer.command("print new file old.txt");
  EXPECT_FALSE(fs::exists("old_before_restart.txt"));
  write("other.txt", "old\n");
  reader.command("print new file other.txt");
  EXPECT_TRUE(fs::exists("other_before_restart.txt"));
}

TEST_F(Library, AFolderThatHasGoneIsAnError) {
  const fs::path start = fs::current_path();
  Simulation simulation = quiet_bed("brief");
  fs::remove_all("brief");
  EXPECT_THAT(failure_of([&] { simulation.advance(1); }), HasSubstr("cannot enter the folder"));
  EXPECT_EQ(fs::current_path(), start);
  fs::create_directory("brief");
  simulation.command("print here file here.txt");
  EXPECT_TRUE(fs::exists("brief/here.txt"));
  write("plain", "");
  EXPECT_THAT(failure_of([] { Simulation({.folder = "plain/inner"}); }), HasSubstr("plain/inner"));
}

TEST_F(Library, TheLogGetsWhatScriptsPrintAndOnlyTheDueLinesFromAdvance) {
  std::string lines;
  Simulation simulation({.log = [&](std::string_view line) { (lines += line) += '\n'; }});
  simulation.run_script(bed);
  simulation.run_script("thermo 7\nprint hello\nrun 1");
  EXPECT_THAT(lines, testing::AllOf(HasSubstr("hello\n"), HasSubstr("Step")));
  lines.clear();
  simulation.advance(5);
  EXPECT_EQ(lines, "");
  EXPECT_EQ(simulation.step(), 6);
  EXPECT_DOUBLE_EQ(simulation.time(), 6e-5);
  simulation.advance(5);
  EXPECT_THAT(lines, testing::AllOf(HasSubstr("Step"), HasSubstr("\n       7 "),
                                    testing::Not(HasSubstr("Loop time"))));
  EXPECT_THAT(simulation.thermo()[0].values, ElementsAre(0, 1, 7));
}

TEST_F(Library, AdvanceWritesTheDumpsOfARun) {
  const char* dump = "dump all all custom 4 bed.dump id x vz fz";
  Simulation run = quiet_bed("run");
  Simulation advanced = quiet_bed("advanced");
  run.command(dump);
  advanced.command(dump);
  run.command("run 12");
  for (int turn = 0; turn < 6; ++turn) advanced.advance(2);
  run.close();
  advanced.close();
  EXPECT_THAT(read("run/bed.dump"), HasSubstr("TIMESTEP\n12\n"));
  EXPECT_EQ(read("advanced/bed.dump"), read("run/bed.dump"));
}

TEST_F(Library, CommandsBetweenAdvancesActAsBetweenRuns) {
  Simulation run = quiet_bed();
  Simulation advanced = quiet_bed();
  for (const char* change : {"variable push equal 1\nfix push all addforce v_push 0 0",
                             "variable push equal 5", "compute idle all ke"}) {
    run.run_script(std::string(change) + "\nrun 5");
    advanced.run_script(change);
    advanced.advance(5);
    EXPECT_EQ(advanced.field("velocity"), run.field("velocity")) << change;
  }
}

TEST_F(Library, AnErrorNamesItsFileAndLineAndTheSimulationGoesOn) {
  write("work/outer.in", "print before\ninclude inner.in\nvariable after equal 1\n");
  write("work/inner.in", "variable a equal 2\n\nfix g all gravty 9.81\n");
  Simulation simulation = quiet_bed("work");
  try {
    simulation.run_file("outer.in");
    ADD_FAILURE();
  } catch (const SimulationError& error) {
    EXPECT_EQ(error.file(), "inner.in");
    EXPECT_EQ(error.line(), 3);
    EXPECT_THAT(error.what(), HasSubstr("gravity"));
  }
  EXPECT_EQ(simulation.evaluate("v_a"), 2);
  EXPECT_THAT(failure_of([&] { std::ignore = simulation.evaluate("v_after"); }),
              HasSubstr("no variable 'after'"));
  EXPECT_THAT(failure_of([&] { simulation.run_file("absent.in"); }), HasSubstr("absent.in"));
  EXPECT_THAT(failure_of([&] { simulation.advance(-1); }), HasSubstr("negative"));
  simulation.advance(10);
  Simulation undisturbed = quiet_bed();
  undisturbed.advance(10);
  EXPECT_EQ(simulation.field("position"), undisturbed.field("position"));
}

TEST_F(Library, AnErrorOfAdvancePointsAtTheDefinitionAndCanBeMended) {
  Simulation simulation = quiet_bed();
  simulation.run_script("\nfix push all addforce v_late 0 0", "push.in");
  EXPECT_THAT(failure_of([&] { simulation.advance(1); }), HasSubstr("push.in:2:"));
  simulation.command("variable late equal 1");
  simulation.advance(1);
  EXPECT_EQ(simulation.step(), 1);
}

TEST_F(Library, AForceThatCameBeforeAFailedRunActsFromTheNextStep) {
  Simulation failed = quiet_bed();
  Simulation undisturbed = quiet_bed();
  for (Simulation* simulation : {&failed, &undisturbed}) {
    simulation->run_script("run 2\nfix push all addforce 1 0 0");
  }
  failed.command("dump wrong all custom 1 wrong.dump v_absent");
  EXPECT_THAT(failure_of([&] { failed.advance(1); }), HasSubstr("absent"));
  failed.command("undump wrong");
  failed.advance(1);
  undisturbed.advance(1);
  EXPECT_EQ(failed.field("velocity"), undisturbed.field("velocity"));
}

TEST_F(Library, QuitEndsOnlyItsScript) {
  Simulation simulation = quiet_bed();
  simulation.run_script("quit\nrun 5");
  simulation.command("run 2");
  EXPECT_EQ(simulation.step(), 2);
}

TEST_F(Library, AnotherThreadIsRefused) {
  Simulation simulation = quiet_bed();
  std::string failure;
  std::thread([&] { failure = failure_of([&] { simulation.advance(1); }); }).join();
  EXPECT_THAT(failure, HasSubstr("thread"));
}

TEST_F(Library, FieldsComeInTheOrderOfIds) {
  Simulation simulation = quiet_bed();
  simulation.run_script(
      "group gone id 5\ndelete_atoms group gone compress no\n"
      "compute energy all ke/atom\nrun 3");
  const std::vector<std::int64_t> ids = simulation.ids();
  ASSERT_EQ(ids.size(), 26);
  EXPECT_EQ(ids[4], 6);
  const std::vector<double> position = simulation.field("position");
  for (std::size_t k = 0; k < ids.size(); ++k) {
    EXPECT_EQ(position[3 * k + 1], simulation.evaluate(fmt::format("y[{}]", ids[k])));
  }
  EXPECT_EQ(simulation.field("v_kick")[4], 0.01 * std::sin(6.0));
  const std::vector<double> energy = simulation.field("c_energy");
  EXPECT_NEAR(std::reduce(energy.begin(), energy.end()) / simulation.evaluate("ke"), 1, 1e-12);
}

TEST_F(Library, SettingAFieldActsAsTheSetCommand) {
  Simulation commanded = quiet_bed();
  Simulation written = quiet_bed();
  for (Simulation* simulation : {&commanded, &written}) {
    simulation->command("fix mark all property/atom mark scalar yes no no 0");
    simulation->advance(5);
  }
  std::vector<double> marks(27);
  marks[8] = 4;
  commanded.run_script("set atom 9 property/atom mark 4\nrun 5");
  written.set_field("mark", marks);
  written.advance(5);
  EXPECT_EQ(written.field("mark"), marks);
  EXPECT_EQ(written.field("force"), commanded.field("force"));

  commanded.run_script("set atom 3 vy 0.5\nset atom 7 diameter 0.0201\nrun 5");
  std::vector<double> velocity = written.field("velocity");
  std::vector<double> diameter = written.field("diameter");
  velocity[3 * 2 + 1] = 0.5;
  diameter[6] = 0.0201;
  written.set_field("velocity", velocity);
  written.set_field("diameter", diameter);
  written.advance(5);
  EXPECT_EQ(written.field("position"), commanded.field("position"));
}

TEST_F(Library, ARefusedFieldChangesNothing) {
  Simulation simulation = quiet_bed();
  const auto refusal = [&](const char* name, double last, std::size_t size = 27) {
    std::vector<double> values(size, 2);
    values.back() = last;
    return failure_of([&] { simulation.set_field(name, values); });
  };
  EXPECT_THAT(refusal("radius", -1), HasSubstr("radius of particle 27 would be -1"));
  EXPECT_THAT(refusal("radius", std::nan("")), HasSubstr("nan"));
  EXPECT_THAT(refusal("radius", 1, 26), HasSubstr("takes 27 values"));
  EXPECT_THAT(refusal("type", 3), HasSubstr("from 1 to 2"));
  EXPECT_THAT(refusal("type", 1.5), HasSubstr("whole number"));
  EXPECT_THAT(refusal("id", 1), HasSubstr("only be read"));
  EXPECT_THAT(refusal("v_kick", 1), HasSubstr("only be read"));
  EXPECT_THAT(refusal("radus", 1), HasSubstr("'radius'"));
  EXPECT_THAT(simulation.field("radius"), testing::Each(0.01));
  EXPECT_THAT(simulation.field("type"), testing::Each(1));
}

TEST_F(Library, OutputsAndFormulasAreRead) {
  Simulation simulation = quiet_bed();
  simulation.command("compute centre all com");
  EXPECT_THAT(
      simulation.outputs("c_centre").values,
      testing::AllOf(testing::SizeIs(3), testing::Each(testing::DoubleNear(0.0199, 1e-12))));
  EXPECT_THAT(failure_of([&] { std::ignore = simulation.evaluate("2*vx"); }),
              HasSubstr("for each particle"));
  EXPECT_THAT(failure_of([&] { std::ignore = simulation.field("c_centre[1]"); }),
              HasSubstr("has one value"));
}

TEST_F(Library, ContactsAddUpToTheForces) {
  Simulation simulation = quiet_bed();
  simulation.command("unfix weight");
  simulation.advance(0);
  const std::vector<ContactInfo> contacts = simulation.contacts();
  // A cube of 3 x 3 x 3 has 54 pairs of neighbours, and 9 spheres on the floor.
  EXPECT_EQ(std::ranges::count(contacts, 0, &ContactInfo::wall), 54);
  EXPECT_EQ(std::ranges::count(contacts, 1, &ContactInfo::wall), 9);
  EXPECT_TRUE(std::ranges::is_sorted(contacts, {}, &ContactInfo::first));
  std::vector<double> sums(3 * 27);
  for (const ContactInfo& contact : contacts) {
    EXPECT_NEAR(contact.overlap, 1e-4, 1e-12);
    for (int k = 0; k < 3; ++k) {
      sums[3 * (contact.first - 1) + k] += contact.force[k];
      if (contact.wall == 0) sums[3 * (contact.second - 1) + k] -= contact.force[k];
    }
  }
  EXPECT_GT(std::abs(sums[0]), 0.1);
  EXPECT_THAT(simulation.field("force"), testing::Pointwise(testing::DoubleNear(1e-6), sums));
}

TEST_F(Library, CallbacksSeeTheirStepsInTheCallersFolder) {
  const fs::path start = fs::current_path();
  Simulation simulation = quiet_bed("inner");
  std::vector<std::int64_t> steps;
  std::vector<double> at_step_8;
  const Simulation::CallbackId id = simulation.add_callback(4, [&] {
    steps.push_back(simulation.step());
    if (simulation.step() == 8) at_step_8 = simulation.field("velocity");
    EXPECT_EQ(fs::current_path(), start);
    EXPECT_THAT(failure_of([&] { simulation.advance(1); }), HasSubstr("between runs"));
  });
  simulation.advance(10);
  simulation.command("run 6");
  simulation.remove_callback(id);
  simulation.advance(10);
  EXPECT_THAT(steps, ElementsAre(4, 8, 12, 16));
  Simulation unwatched = quiet_bed();
  unwatched.advance(8);
  EXPECT_EQ(at_step_8, unwatched.field("velocity"));
  EXPECT_THAT(failure_of([&] { simulation.remove_callback(id); }), HasSubstr("no such callback"));
  EXPECT_THAT(failure_of([&] { simulation.add_callback(0, [] {}); }), HasSubstr("at least 1"));
}

TEST_F(Library, ProgressIsReportedAndCanEndARun) {
  std::optional<RunStatus> last;
  Simulation simulation({.log = [](std::string_view) {},
                         .progress =
                             [&](const RunStatus& status) {
                               if (!status.first_step) return;
                               last = status;
                               throw std::domain_error("enough");
                             }});
  simulation.run_script(bed);
  constexpr std::int64_t steps = 1'000'000'000'000;
  EXPECT_THROW(simulation.advance(steps), std::domain_error);
  EXPECT_EQ(last.value_or(RunStatus{}).step, simulation.step());
  EXPECT_EQ(last.value_or(RunStatus{}).fraction, static_cast<double>(simulation.step()) / steps);
}

TEST_F(Library, ACopyGoesOnUntilTheSameConditionAtTheSameStep) {
  Simulation original = quiet_bed();
  original.advance(10);
  Simulation twin = original.copy({.log = [](std::string_view) {}});
  for (Simulation* simulation : {&original, &twin}) {
    EXPECT_TRUE(simulation->advance(
        {.time = 1, .until = [&] { return simulation->evaluate("z[27]") > 0.04; }, .every = 10}));
  }
  EXPECT_EQ(twin.step(), original.step());
  EXPECT_EQ(twin.field("velocity"), original.field("velocity"));
}

TEST_F(Library, ACallbackThatThrowsEndsTheRunAtItsStep) {
  struct Enough {};
  Simulation simulation = quiet_bed();
  const Simulation::CallbackId id = simulation.add_callback(7, [] { throw Enough(); });
  EXPECT_THROW(simulation.advance(100), Enough);
  EXPECT_THROW(simulation.command("run 100"), Enough);
  EXPECT_EQ(simulation.step(), 14);
  simulation.remove_callback(id);
  simulation.advance(6);
  Simulation undisturbed = quiet_bed();
  undisturbed.advance(20);
  EXPECT_EQ(simulation.field("position"), undisturbed.field("position"));
}

}  // namespace
}  // namespace scree
