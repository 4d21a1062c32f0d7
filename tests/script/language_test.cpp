#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class Language : public Sandbox {
 protected:
  std::string printed(const std::string& script) {
    reset();
    run(script);
    return screen();
  }
};

TEST_F(Language, JoinsLinesBeforeItStripsComments) {
  EXPECT_EQ(printed("print a& \t\r\nb#c 'd $e"), "ab\n");
  EXPECT_EQ(printed("print \"a # 'b'\""), "a # 'b'\n");
  EXPECT_EQ(printed("# note &\nprint a\nprint b"),
            "WARNING: test.in:1: a comment ends in '&', so the next line is also treated as a "
            "comment\nb\n");
}

TEST_F(Language, SubstitutesVariables) {
  EXPECT_EQ(printed("variable i index 7\nvariable ab string \"x y\"\nprint \"$i0 ${ab}\""),
            "70 x y\n");
  EXPECT_EQ(printed("variable t equal 1/3\nprint \"$t $(1/(1+2))\""),
            "0.333333333333333 0.33333333333333331483\n");
  EXPECT_EQ(printed("variable a equal 1\nvariable b equal $a+v_a\nvariable a equal 10\nprint $b"),
            "11\n");
  EXPECT_EQ(printed("variable a index 1\nvariable a index 2\nprint $a"), "1\n");
}

TEST_F(Language, FormulasFollowLiggghtsPrecedence) {
  const std::vector<std::pair<const char*, double>> cases{
      {"-2^2", 4},
      {"2^3^2", 64},
      {"1+2*3-4/8", 6.5},
      {"1||0&&0", 1},
      {"2^-1", 0.5},
      {"1--1", 2},
      {"1<2==1", 1},
      {"!0+7%4", 4},
      {"log(100)", 2},
      {"ln(exp(2))", 2},
      {"round(-2.5)", -2},
      {"round(2.5)", 3},
      {"1.e1+.5E+1", 15},
      {"atan2(1, 1)*4", pi},
      {"floor(-0.5)+ceil(0.5)+abs(-3)", 3},
      {"sqrt(4)*cos(PI)+sin(0)+tan(0)+asin(0)+acos(1)+atan(0)", -2}};
  for (const auto& [formula, expected] : cases) {
    EXPECT_DOUBLE_EQ(value(formula), expected) << formula;
  }
}

TEST_F(Language, FormulasReadTheSimulation) {
  start();
  add_sphere({0.1, 0, 0}, 0.01, {2, 0, 0});
  add_sphere({0.4, 0, 0}, 0.02);
  run("region right block 0.2 INF EDGE EDGE INF INF \n variable twice atom 2*x \n compute c all "
      "com");
  EXPECT_EQ(value("count(all,right)+atoms+vol"), 11);
  EXPECT_EQ(value("v_twice[2]"), 0.8);
  EXPECT_TRUE(std::isnan(value("x[9]")));
  EXPECT_THAT(screen(), HasSubstr("WARNING: there is no particle 9"));
  EXPECT_EQ(value("bound(all,xmax)"), 0.4);
  EXPECT_DOUBLE_EQ(value("c_c[1]"), 3.3 / 9);
  EXPECT_DOUBLE_EQ(value("vcm(all,x)"), 2.0 / 9);
  EXPECT_DOUBLE_EQ(value("ke(all)"), 2 * test_mass(0.01));
}

TEST_F(Language, LoopsWithJumpAndNext) {
  EXPECT_EQ(printed(R"(variable a index x y
                       label outer
                       variable b loop 9 10 pad
                       label inner
                       print $a$b
                       next b
                       jump SELF inner
                       next a
                       jump SELF outer
                       print end)"),
            "x09\nx10\ny09\ny10\nend\n");
}

TEST_F(Language, Branches) {
  const std::string branches =
      R"(if "$n < 2" then "print a" "print 'b $n'" elif "$n == 2" "print c" else "print d")";
  EXPECT_EQ(printed("variable n equal 1\n" + branches), "a\nb 1\n");
  EXPECT_EQ(printed("variable n equal 2\n" + branches), "c\n");
  EXPECT_EQ(printed("variable n equal 3\n" + branches), "d\n");
  EXPECT_EQ(
      printed(
          "if 1 then \"jump SELF out\" \"print a\"\nprint b\nlabel out\nprint c\nquit\nprint d"),
      "c\n");
}

TEST_F(Language, IncludesFilesAndMakesFolders) {
  write("inner.in", "shell mkdir a/b c\nprint inner file a/b/out.txt");
  EXPECT_EQ(printed("include inner.in\nprint outer append a/b/out.txt screen no"), "inner\n");
  EXPECT_EQ(read("a/b/out.txt"), "inner\nouter\n");
  EXPECT_TRUE(std::filesystem::is_directory("c"));
}

TEST_F(Language, SelectsAndEditsParticles) {
  start();
  run(R"(create_atoms 1 random 10 5 NULL
         set atom 7* type 2
         group odd id 1:9:2
         group late type > 1
         group both intersect odd late
         group either union odd late
         group rest subtract all either
         group middle id <> 4 6
         variable speed atom id
         velocity both set v_speed NULL 1
         velocity both set 1 NULL NULL sum yes
         set group rest diameter 0.2 density 10)");
  EXPECT_EQ(value("1000*count(both)+100*count(either)+10*count(rest)+count(middle)"), 2733);
  EXPECT_TRUE(near(vector("v", 9), {10, 0, 1}, 0));
  EXPECT_DOUBLE_EQ(value("mass[2]"), test_mass(0.1) / 250);
  run("velocity all zero linear");
  EXPECT_NEAR(value("vcm(all,x)"), 0, 1e-15);
}

TEST_F(Language, AnErrorReadsLikeACompilers) {
  start();
  EXPECT_EQ(error_of("\nfix drag all viscous 1 &\n  scael 1 2"),
            "test.in:3:3: error: fix viscous has no keyword 'scael'; did you mean 'scale'?\n"
            "    scael 1 2\n"
            "    ^~~~~");
}

TEST_F(Language, AnErrorInAnIncludedFileNamesBoth) {
  write("inner.in", "\n\nvariable dt string fast\ntimestep ${dt}");
  EXPECT_THAT(
      error_of("include inner.in"),
      testing::AllOf(HasSubstr("inner.in:4:10: error: expected a number for <dt>, not 'fast'"),
                     HasSubstr("test.in:1: note")));
}

TEST_F(Language, EveryMistakeHasAPlaceAndACause) {
  write("self.in", "include self.in");
  const std::vector<std::pair<std::string, const char*>> cases{
      {"timestpe 1", "did you mean 'timestep'?"},
      {"timestep", "<dt> is missing"},
      {"timestep -1", "must be positive"},
      {"timestep 1 2", "takes no more arguments"},
      {"reset_timestep 2.5", "expected a whole number"},
      {"fix 1 all magnetic", "'magnetic' is unknown here, or not supported"},
      {"fix 1 al nve", "there is no group 'al'"},
      {"fix move all nve", "is taken by a fix nve/sphere"},
      {"fix m all mesh/surface type 1", "needs the keyword 'file'"},
      {"fix m all mesh/surface file none.stl", "cannot read 'none.stl'"},
      {"fix w all wall/gran model hertz primitive type 3 zplane 0", "there is no type 3"},
      {"pair_style gran model mindlin", "'mindlin' is unknown here, or not supported"},
      {"fix w all wall/gran model hertz primitive type 1 zplane 0 xplane 0", "only one of these"},
      {"dimension 2", "must come before the box"},
      {"units cgs", "must come before the box"},
      {"create_atoms 1 single 5 0 0", "outside the box"},
      {"region box block 0 1 0 1 0 1", "this region exists"},
      {"unfix nothing", "no fix with the ID"},
      {"thermo_style custom step temp", "'temp' is not supported"},
      {"thermo_modify format float %s", "not a format for one number"},
      {"dump d all custom/vtk 1 all_*.vtkhdf id", "takes no '*'"},
      {"print \"open", "never closed"},
      {"print ${nothing}", "no variable 'nothing'"},
      {"print $(1/0)", "divides by zero"},
      {"print $(1+)", "expected a value at the end"},
      {"print $(" + std::string(999, '(') + "1" + std::string(1000, ')'), "nested more than"},
      {"variable a equal v_a+1\nprint $a", "refers to itself"},
      {"variable a equal x\nprint $a", "needs the style 'atom'"},
      {"jump SELF nowhere", "there is no 'label nowhere'"},
      {"include self.in", "nested more than 64 deep"},
  };
  for (const auto& [script, cause] : cases) {
    start();
    const std::string message = error_of(script);
    EXPECT_THAT(message, testing::ContainsRegex("^(test|self)\\.in:1:[0-9]+: error: ")) << script;
    EXPECT_THAT(message, HasSubstr(cause)) << script;
  }
}

TEST_F(Language, TakesTheOdditiesOfRealScripts) {
  EXPECT_EQ(printed("\xEF\xBB\xBF# caf\xE9's $\r\n\tvariable\xC2\xA0"
                    "a equal +5.E-1*.5\nvariable b equal -${a}-0.#c\r\nprint $b"),
            "-0.25\n");
  start();
  run(R"(processors 4 2 1
         modify_timing on
         compute_modify thermo_temp dynamic yes
         atom_style hybrid granular molecular
         mass 1 1.0
         run 0 pre no post no
         quit
         print unreached)");
  EXPECT_THAT(screen(), testing::Not(HasSubstr("unreached")));
}

TEST_F(Language, ReadsVariablesFromFilesAndTheEnvironment) {
  write("values.txt", "# sizes\n3\n\n4.5 # last\n");
  EXPECT_EQ(printed("variable f file values.txt \n label a \n print $f \n next f \n jump SELF a"),
            "3\n4.5\n");
  EXPECT_EQ(printed("variable f file values.txt \n print $(next(f))_$f"), "3_4.5\n");
  EXPECT_EQ(
      printed("shell putenv SCREE_TEST=7 \n variable e getenv SCREE_TEST \n variable w world 8 \n"
              "variable u universe 9 10 \n variable l uloop 12 pad \n print $e$w$u$l"),
      "78901\n");
}

TEST_F(Language, ShellCommandsActInTheWorkingFolder) {
  run(R"(shell mkdir a/b a/c
         shell cd a
         print one file 1.txt
         print two file 2.txt
         shell mv 1.txt b/1.txt
         shell rm 2.txt
         shell rmdir c
         shell cp b/1.txt 3.txt
         shell cd ..
         shell rm nothing)");
  EXPECT_EQ(read("a/3.txt"), "one\n");
  EXPECT_FALSE(std::filesystem::exists("a/2.txt") || std::filesystem::exists("a/c"));
  EXPECT_THAT(screen(), HasSubstr("WARNING: test.in:10: cannot remove 'nothing'"));
}

TEST_F(Language, RandomFunctionsHaveTheirMoments) {
  start();
  run(R"(create_atoms 1 random 20000 1 NULL
         variable u atom random(2,6,11)^2
         variable n atom (normal(1,3,12)-1)^2
         compute mean all reduce ave v_u v_n)");
  EXPECT_NEAR(value("c_mean[1]"), 52.0 / 3, 0.2);
  EXPECT_NEAR(value("c_mean[2]"), 9, 0.3);
  EXPECT_NE(value("random(0,1,5)"), value("random(0,1,5)"));
}

TEST_F(Language, MissingPhysicsIsRefusedByNameWithAdvice) {
  for (const auto& [script, message] : std::vector<std::pair<const char*, const char*>>{
           {"fix a all couple/cfd couple_every 100 mpi",
            "'fix couple/cfd' is not supported. Scree is not coupled"},
           {"bond_style harmonic", "is not supported. Use `bond_style gran`"},
           {"pair_style gran/hertz/history 1 0", "write `pair_style gran model hertz"},
           {"pair_style gran model jkr", "`thornton_ning`, which has JKR adhesion"}}) {
    start();
    EXPECT_THAT(error_of(script), HasSubstr(message));
  }
}

}  // namespace
}  // namespace scree
