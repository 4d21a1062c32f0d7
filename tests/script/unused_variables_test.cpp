#include "script/unused_variables.hpp"

#include "base/text.hpp"
#include "dialects/session.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class UnusedVariables : public Sandbox {
 protected:
  /// The error, or else the warnings.
  std::string verdict(const std::vector<std::string>& given, const std::string& script) {
    reset();
    Variables& variables = session().interpreter.variables();
    for (const std::string& name : given) variables.define_index(name, {"1"});
    try {
      return join(check_unused_variables(variables, Source::from_text("a.in", script)));
    } catch (const Error& error) {
      return error.what();
    }
  }
};

TEST_F(UnusedVariables, OneThatIsCloseToAnIndexVariableAtItsDefaultIsAnError) {
  const std::string script = "variable seed index 1 \n variable friction index 0.5 # ${fricton}";
  EXPECT_THAT(verdict({"fricton"}, script),
              HasSubstr("a.in:2:11: error: -var fricton: the script never mentions 'fricton'; did "
                        "you mean 'friction'?"));
  EXPECT_THAT(verdict({"Friction"}, script), HasSubstr("error"));
  EXPECT_THAT(verdict({"sede"}, script), HasSubstr("error"));
  EXPECT_EQ(verdict({"friction", "fricton"}, script),
            "-var fricton: the script never mentions 'fricton'");
  EXPECT_EQ(verdict({"job"}, script), "-var job: the script never mentions 'job'");
  EXPECT_EQ(verdict({"sede"}, "variable seed equal 1"),
            "-var sede: the script never mentions 'sede'");
}

TEST_F(UnusedVariables, EveryKindOfMentionCounts) {
  write("uses.inc", "print ${k}");
  write("case1/deep.inc", "include uses.inc");
  write("case1/own.inc", "print ${k}");
  for (const char* line :
       {"print $k", "print 'a${k}'", "variable b equal 2*v_k", "variable k index 2", "next j k",
        "print $(next(k))", "group g variable k", "simulate condition_id k", "include uses.inc",
        "if 0 then 'print a' else \"if 1 then 'include uses.inc'\"",
        "run 9 every 3 'jump uses.inc'", "variable n index 2 1 \n include case$n/deep.inc",
        "shell cd case1 \n include own.inc"}) {
    EXPECT_EQ(verdict({"k"}, std::string("variable K index 1\n") + line), "") << line;
  }
  for (const char* line : {"print k", "print ${kk}", "variable b equal dv_k", "include a.in"}) {
    write("a.in", line);
    EXPECT_THAT(verdict({"k"}, std::string("variable K index 1\n") + line), HasSubstr("error"))
        << line;
  }
}

TEST_F(UnusedVariables, AScriptThatCannotBeReadYetLeavesAWarning) {
  EXPECT_EQ(verdict({"sped"}, "variable speed index 1 \n include made_later.inc"),
            "-var sped: the script never mentions 'sped', unless in a file that cannot be read "
            "yet; did you mean 'speed'?");
}

TEST_F(UnusedVariables, TheProgramStopsBeforeItTouchesAFile) {
  write("a.in", "print new file result.txt \n include b.inc");
  write("b.inc", "variable speed index 1");
  write("result.txt", "old");
  write("log.liggghts", "old");
  for (const Outcome& outcome : {scree("a.in -var sped 2"), scree("--check a.in -var sped 2"),
                                 scree("a.in -var sped 2", {.ranks = 2})}) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("b.inc:1:10: error: -var sped"));
  }
  EXPECT_EQ(read("result.txt") + read("log.liggghts"), "oldold");
  EXPECT_EQ(scree("a.in -var job 2").status, 0);
  EXPECT_THAT(read("log.liggghts"), HasSubstr("WARNING: -var job"));
}

}  // namespace
}  // namespace scree
