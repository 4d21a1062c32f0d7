#include <unistd.h>

#include "base/files.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Closing : public Sandbox {
 protected:
  /// Stands in for a server that reports an error only when a file is closed.
  static void make_closing_fail(const std::string& path) {
    int descriptor = -1;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
      std::error_code ignored;
      if (fs::equivalent(entry, path, ignored)) descriptor = std::stoi(entry.path().filename());
    }
    ASSERT_EQ(close(descriptor), 0);
  }
};

TEST_F(Closing, AnErrorIsReportedWhateverEndsTheFile) {
  for (const auto& [opening, ending] : {std::pair{"dump d all custom 1 f id", "undump d"},
                                        {"dump d all custom 1 f id", "clear"},
                                        {"fix p all print 1 x file f", "unfix p"},
                                        {"fix a all ave/time 1 1 1 v_s file f", "unfix a"},
                                        {"thermo_csv f", "thermo_csv g"},
                                        {"thermo_log f", "clear"},
                                        {"log f", "log none"}}) {
    start();
    run(fmt::format("variable s equal step\n{}\nrun 1", opening));
    make_closing_fail("f");
    EXPECT_THAT(error_of(ending), HasSubstr("cannot write 'f'")) << opening;
  }
}

TEST_F(Closing, FilesThatAreStillOpenAtTheEndAreChecked) {
  start();
  run("fix p all print 1 x file f\nrun 1");
  make_closing_fail("f");
  EXPECT_THROW(close_open_files(), Error);
}

}  // namespace
}  // namespace scree
