#include <hdf5.h>

#include "io/restart_file.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class Restart : public Sandbox {
 protected:
  Restart() {
    start();
    add_sphere({0.125, 0, 0}, 0.01, {1, 0, 0});
    run("fix push all addforce 1 0 0 \n run 10 \n write_restart at_*.restart");
  }

  std::string error_reading(const std::string& bytes) {
    write("bad.restart", bytes);
    reset();
    return error_of("read_restart bad.restart");
  }
};

TEST_F(Restart, KeepsTheClockAndWarnsOfStateThatNothingClaims) {
  reset();
  run("units si \n read_restart at_10.restart \n pair_style gran model hertz tangential history");
  EXPECT_EQ(value("step"), 10);
  EXPECT_DOUBLE_EQ(value("time"), 1e-4);
  EXPECT_THAT(error_of("run 1"), HasSubstr("needs the property"));
  EXPECT_THAT(screen(), HasSubstr("has state for fix push (addforce), but no such fix is defined"));
}

TEST_F(Restart, RefusesAFileThatIsForeignOrCutShort) {
  const std::string whole = read("at_10.restart");
  EXPECT_THAT(error_reading(whole.substr(0, whole.size() - 100)),
              HasSubstr("incomplete or damaged"));
  EXPECT_THAT(error_reading("some other program's bytes"), HasSubstr("'write_data'"));
}

TEST_F(Restart, RefusesAFileWithOneBitChanged) {
  const double x = value("x[1]");
  std::string bytes = read("at_10.restart");
  const std::size_t place = bytes.find(reinterpret_cast<const char*>(&x), 0, sizeof x);
  ASSERT_NE(place, std::string::npos);
  bytes[place] ^= 1;
  EXPECT_THAT(error_reading(bytes), HasSubstr("incomplete or damaged"));
}

TEST_F(Restart, RefusesANewerFormat) {
  const hid_t file = H5Fopen("at_10.restart", H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t attribute = H5Aopen(file, "scree_restart_format", H5P_DEFAULT);
  const int newer = restart_format_version + 1;
  ASSERT_GE(H5Awrite(attribute, H5T_NATIVE_INT, &newer), 0);
  H5Aclose(attribute);
  H5Fclose(file);
  EXPECT_THAT(error_reading(read("at_10.restart")), HasSubstr("use a newer one"));
}

TEST_F(Restart, AFailedWriteLeavesTheOldFile) {
  const std::string old = read("at_10.restart");
  std::filesystem::create_directories("at_10.restart.tmp/in_the_way");
  EXPECT_THAT(error_of("run 1 \n write_restart at_10.restart"),
              HasSubstr("cannot write 'at_10.restart'"));
  EXPECT_EQ(read("at_10.restart"), old);
}

}  // namespace
}  // namespace scree
