#include <hdf5.h>

#include "io/restart/restart_file.hpp"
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
  EXPECT_THAT(error_reading(std::string(12, '\0') + "Version LIGGGHTS-PUBLIC 3.8.0"),
              HasSubstr("LIGGGHTS or LAMMPS wrote it"));
  EXPECT_THAT(error_reading(""), HasSubstr("incomplete or damaged"));
}

TEST_F(Restart, RefusesAFileWithOneBitChanged) {
  const double x = value("x[1]");
  std::string bytes = read("at_10.restart");
  const std::size_t place = bytes.find(reinterpret_cast<const char*>(&x), 0, sizeof x);
  ASSERT_NE(place, std::string::npos);
  bytes[place] ^= 1;
  EXPECT_THAT(error_reading(bytes), HasSubstr("incomplete or damaged"));
}

TEST_F(Restart, NoChangedByteGivesAnotherState) {
  const std::string whole = read("at_10.restart");
  int refused = 0;
  for (std::size_t place = 0; place < whole.size(); place += 37) {
    std::string bytes = whole;
    bytes[place] ^= 0x10;
    write("bad.restart", bytes);
    try {
      write_restart_file("copy.restart", read_restart_file("bad.restart"));
      EXPECT_TRUE(read("copy.restart") == whole) << "byte " << place;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(Restart, IsWrittenOnSchedule) {
  run("restart 10 r \n restart 4 a b \n run 20 \n restart 0 \n variable next equal step+7");
  run("restart v_next v_*.h5 \n run 15");
  const auto step_in = [](const char* path) {
    return read_restart_file(path).child("clock").integer("step");
  };
  EXPECT_FALSE(std::filesystem::exists("r.10"));
  EXPECT_FALSE(std::filesystem::exists("r.40"));
  EXPECT_EQ(step_in("r.20"), 20);
  EXPECT_EQ(step_in("a"), 28);
  EXPECT_EQ(step_in("b"), 24);
  EXPECT_EQ(step_in("v_37.h5"), 37);
  EXPECT_THAT(error_of("restart 5"), HasSubstr("one file name, or two"));
  EXPECT_THAT(error_of("variable next equal 3 \n run 1"), HasSubstr("would be due at step 3"));
  reset();
  EXPECT_THAT(error_of("read_restart none.*"), HasSubstr("there is no file 'none.*'"));
  run("read_restart v_*.h5");
  EXPECT_EQ(value("step"), 44);
}

TEST_F(Restart, RefusesANewerFormat) {
  const hid_t file = H5Fopen("at_10.restart", H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t attribute = H5Aopen(file, "scree_restart_format", H5P_DEFAULT);
  const int newer = restart_format_version + 1;
  ASSERT_GE(H5Awrite(attribute, H5T_NATIVE_INT, &newer), 0);
  H5Aclose(attribute);
  H5Fclose(file);
  EXPECT_THAT(error_reading(read("at_10.restart")), HasSubstr("use a newer version"));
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
