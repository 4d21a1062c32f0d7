#include <array>
#include <cstdlib>
#include <numeric>

#include "base/finally.hpp"
#include "support/sandbox.hpp"

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_NO_SIMD
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNM
#include <stb/stb_image.h>

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

using Rgb = std::array<int, 3>;

struct Decoded {
  explicit Decoded(const std::string& path) {
    stbi_uc* data = stbi_load(path.c_str(), &width, &height, nullptr, 3);
    if (data == nullptr) throw std::runtime_error("cannot decode " + path);
    bytes.assign(data, data + std::ptrdiff_t{3} * width * height);
    stbi_image_free(data);
  }

  [[nodiscard]] Rgb at(int x, int y) const {
    const int k = 3 * (y * width + x);
    return {bytes.at(k), bytes.at(k + 1), bytes.at(k + 2)};
  }

  /// Left, right, top and bottom of what is not black.
  [[nodiscard]] std::array<int, 4> extent() const {
    std::array box{width, -1, height, -1};
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (at(x, y) == Rgb{}) continue;
        box = {std::min(box[0], x), std::max(box[1], x), std::min(box[2], y), std::max(box[3], y)};
      }
    }
    return box;
  }

  int width = 0;
  int height = 0;
  std::vector<int> bytes;
};

/// Seven spheres of seven types along x.
constexpr const char* row_of_seven = R"(
    boundary f f f
    region box block 0 7 0 7 0 7
    create_box 7 box
    variable k loop 7
    label next
    create_atoms $k single $(v_k-0.5) 3.5 3.5
    next k
    jump SELF next
    set group all diameter 0.9 density 1
)";

class Images : public Sandbox {
 protected:
  Images() { run(row_of_seven); }

  Decoded draw(const std::string& words) {
    run("write_dump all image a.ppm " + words);
    return Decoded("a.ppm");
  }

  /// At the middle of each sphere, where the light has 239/255 of its strength.
  std::vector<Rgb> colours(const std::string& attribute, const std::string& changes = "pad 0") {
    const Decoded image = draw(
        attribute + " type box no 0 view 90 270 zoom 2 size 140 140 shiny 0 modify " + changes);
    std::vector<Rgb> middles(7);
    for (int k = 0; k < 7; ++k) middles[k] = image.at(10 + 20 * k, 69);
    return middles;
  }
};

constexpr Rgb red{239, 0, 0};
constexpr Rgb green{0, 120, 0};
constexpr Rgb blue{0, 0, 239};
constexpr Rgb white{239, 239, 239};
constexpr Rgb black{};

TEST_F(Images, ColoursAreThoseOfLiggghts) {
  constexpr Rgb cyan{0, 239, 239};
  EXPECT_THAT(colours("type"), ElementsAre(red, green, blue, Rgb{239, 239, 0}, cyan, cyan, red));
  EXPECT_THAT(colours("type", "acolor 2*6 white/blue/green"),
              ElementsAre(red, white, blue, green, white, blue, red));
  EXPECT_THAT(colours("x"), ElementsAre(blue, Rgb{39, 0, 199}, Rgb{79, 0, 159}, Rgb{119, 0, 119},
                                        Rgb{159, 0, 79}, Rgb{199, 0, 39}, red));
  EXPECT_THAT(colours("y"), testing::Each(blue));
  EXPECT_THAT(colours("x", "amap min max sa 2 2 red blue"),
              ElementsAre(red, red, blue, blue, red, red, blue));
  EXPECT_THAT(colours("x", "amap 2 6 sf 0.3 3 red blue white"),
              ElementsAre(red, red, red, blue, white, white, red));
  EXPECT_THAT(colours("x", "amap 2 6 ca 0 3 min red 3 blue max white"),
              ElementsAre(red, red, Rgb{119, 0, 119}, Rgb{39, 39, 239}, Rgb{119, 119, 239},
                          Rgb{199, 199, 239}, white));
}

TEST_F(Images, ADiscreteMapTakesTheFirstEntryThatFits) {
  EXPECT_THAT(colours("x",
                      "color own 0 0 1 amap min max df 0 3 min 0.2 red 0.1 0.7 own "
                      "min max white backcolor green"),
              ElementsAre(red, red, blue, blue, blue, white, white));
  EXPECT_EQ(Decoded("a.ppm").at(0, 0), (Rgb{0, 128, 0}));
}

TEST_F(Images, AMapSpansOnlyTheParticlesThatAreDrawn) {
  run("region left block 0 5 0 7 0 7");
  EXPECT_THAT(colours("x", "region left thresh type > 2"),
              ElementsAre(black, black, blue, Rgb{119, 0, 119}, red, black, black));
}

TEST_F(Images, FramingAndShadingAreThoseOfLiggghts) {
  const std::string small = "type diameter size 120 91 ";
  struct Case {
    std::string words;
    std::array<int, 4> extent;
    /// Of all bytes.
    int sum;
  };
  const std::vector<Case> cases{
      {"zoom 1.1", {26, 94, 6, 84}, 224557},
      {"view 0 40 axes yes 0.5 0.05", {28, 92, 6, 77}, 144936},
      {"view 120 -70 up 1 1 0 box no 0 zoom 2.5", {35, 85, 0, 90}, 307177},
      {"center s 0.2 0.6 0.4 box no 0 zoom 3 shiny 0.4", {0, 65, 14, 81}, 378745}};
  for (const auto& [words, extent, sum] : cases) {
    const Decoded image = draw(small + words);
    EXPECT_EQ(image.extent(), extent) << words;
    EXPECT_NEAR(std::reduce(image.bytes.begin(), image.bytes.end()), sum, 1e-4 * sum) << words;
  }
}

TEST_F(Images, DiametersComeFromTypesAttributesOrVariables) {
  // A unit of length is ten pixels.
  const auto height = [&](const std::string& diameter, const std::string& more) {
    const auto box =
        draw("type " + diameter + " size 140 140 view 90 270 box no 0 " + more).extent();
    return box[3] - box[2] + 1;
  };
  run("variable d equal 2.5");
  EXPECT_EQ(height("diameter", ""), 9);
  EXPECT_EQ(height("x", ""), 65);
  EXPECT_EQ(height("type", "modify adiam 3* 1.7"), 17);
  EXPECT_EQ(height("type", "adiam v_d"), 25);
  EXPECT_LT(height("vx", ""), 0);
  EXPECT_LT(height("type", "atom no"), 0);
}

TEST_F(Images, TheCameraFollowsTheBoxOnlyIfItIsDynamicOrVariable) {
  run(R"(variable zoom equal 1+step
         variable same string "type diameter size 140 140 view 90 270 box no 0"
         dump s all image 1 s*.ppm ${same}
         dump d all image 1 d*.ppm ${same} center d 0.5 0.5 0.5
         dump v all image 1 v*.ppm ${same} zoom v_zoom
         change_box all x final 0 14
         run 1)");
  EXPECT_THAT(Decoded("s1.ppm").extent(), ElementsAre(36, 104, 65, 73));
  EXPECT_THAT(Decoded("d1.ppm").extent(), ElementsAre(36, 69, 67, 71));
  // The box is twice as long, the zoom is 2, and the centre has stayed.
  EXPECT_TRUE(read("v1.ppm") == read("s1.ppm"));
}

TEST_F(Images, OcclusionDarkensCreasesAndNotSummits) {
  const std::string words =
      "type type adiam 1.4 size 140 140 view 90 270 zoom 2 shiny 0 ssao yes 5 ";
  const Decoded open = draw(words + "0 modify color grey 0.5 0.5 0.5 acolor * grey");
  const Decoded shaded = draw(words + "1 modify color grey 0.5 0.5 0.5 acolor * grey");
  EXPECT_EQ(shaded.at(70, 69), open.at(70, 69));
  EXPECT_LT(shaded.at(79, 69)[0], 0.85 * open.at(79, 69)[0]);
}

TEST_F(Images, AllFormatsAndBothDialectsGiveOnePicture) {
  const Decoded expected = draw("x diameter size 61 40 up 0 1 1 zoom 2 modify boxcolor white");
  for (const char* name : {"b.png", "b.JPG", "b.ppm.gz"}) {
    run(
        fmt::format("output_file file {} color_by x size 61 40 up (0, 1, 1) zoom 2 boxcolor white "
                    "write_every_time once",
                    name));
  }
  EXPECT_THAT(read("b.png"), testing::StartsWith("\x89PNG"));
  EXPECT_EQ(Decoded("b.png").bytes, expected.bytes);
  EXPECT_THAT(read("b.JPG"), testing::StartsWith("\xff\xd8"));
  EXPECT_THAT(Decoded("b.JPG").bytes, testing::Pointwise(testing::DoubleNear(30), expected.bytes));
  run("shell gunzip b.ppm.gz");
  EXPECT_EQ(read("b.ppm"), read("a.ppm"));
}

TEST_F(Images, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"type", "colour and the diameter"},
      {"element type", "'element' is not supported"},
      {"type type bond atom 0.5", "'bond' is not supported"},
      {"type type persp 0.5", "'persp' is not supported"},
      {"type type size 9000 10", "from 1 to 8192"},
      {"type type view 181 0", "from 0 to 180"},
      {"type type view 90 0 up 1 0 0", "along the line of view"},
      {"type type zoom 0", "must be positive"},
      {"type type shiny 2", "from 0 to 1"},
      {"type type modify bcolor 1 red", "'bcolor' is not supported"},
      {"type type modify acolor 8 red", "the types are 1 to 7"},
      {"type type modify acolor 1 red/yelow", "did you mean 'yellow'"},
      {"x type modify amap 1 1 sa 1 1 red", "above the lower end"},
      {"x type modify amap 0 1 sa 0 1 red", "bins must be positive"},
      {"x type modify amap 0 1 ca 0 1 min red", "from 'min' to 'max'"},
      {"x type modify amap 0 1 da 0 1 0 1 red", "the last entry"}};
  for (const auto& [words, message] : cases) {
    EXPECT_THAT(error_of("write_dump all image a.ppm " + words), HasSubstr(message));
  }
  run("write_dump all image a.ppm type type size 8 8 bond none none persp 0");
  EXPECT_THAT(error_of("write_dump all atom a modify backcolor red"), HasSubstr("only for images"));
  EXPECT_THAT(error_of("output_file file a.png properties {x}"),
              HasSubstr("this keyword cannot be used with"));
  EXPECT_THAT(error_of("output_file file a.png content meshes"), HasSubstr("only particles"));
  EXPECT_THAT(error_of("dump m all movie 1 a*.mp4 type type"), HasSubstr("takes no '*'"));
}

class Movies : public Sandbox {
 protected:
  Movies() {
    write("a.in", std::string(row_of_seven) + R"(
        variable phi equal 10*step
        dump m all movie 1 a.mp4 type diameter size 65 48 view 60 v_phi
        dump_modify m framerate 10
        run 3
        shell 'sh first.sh $PPID'
        run 3
        shell 'sh second.sh $PPID'
        run 3)");
    write("first.sh", "");
    write("second.sh", "");
  }

  /// Runs with a script in place of ffmpeg.
  static Outcome with_encoder(const std::string& script, const std::string& arguments = "a.in") {
    fs::create_directory("bin");
    write("bin/ffmpeg", "#!/bin/sh\n" + script);
    fs::permissions("bin/ffmpeg", fs::perms::owner_all);
    return Job(arguments, {}, "export PATH=$PWD/bin:$PATH").wait();
  }
};

TEST_F(Movies, HoldAllFramesUnderAnyName) {
  std::string script = read("a.in");
  write("a.in", script.replace(script.find("a.mp4"), 5, "'-a;b c.mp4'"));
  const Outcome outcome = scree("a.in");
  if (outcome.output.find("not on the PATH") != std::string::npos) GTEST_SKIP() << "no ffmpeg";
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  run("shell 'ffprobe -v error -show_entries stream=width,height,r_frame_rate,nb_frames "
      "-of csv ./*.mp4 > probe.txt'");
  EXPECT_EQ(read("probe.txt"), "stream,66,48,10/1,10\n");
  EXPECT_TRUE(fs::exists("-a;b c.mp4"));
  EXPECT_FALSE(fs::exists("-a;b c.mp4.frames"));
}

TEST_F(Movies, LoseNoFrameToAStopOrAKill) {
  const std::string copy = "exec cat > a.mp4";
  ASSERT_EQ(with_encoder(copy).status, 0);
  const std::string whole = read("a.mp4");
  write("first.sh", "kill -TERM $1");
  ASSERT_EQ(with_encoder(copy).status, 75);
  EXPECT_THAT(whole, testing::StartsWith(read("a.mp4")));
  EXPECT_GT(read("a.mp4").size(), whole.size() / 4);
  write("first.sh", "");
  write("second.sh", "kill -KILL $1");
  ASSERT_NE(with_encoder("exec cat > lost", "a.in --resume").status, 0);
  write("second.sh", "");
  ASSERT_EQ(with_encoder(copy, "a.in --resume").status, 0);
  EXPECT_TRUE(read("a.mp4") == whole);
  EXPECT_FALSE(fs::exists("a.mp4.frames"));
}

TEST_F(Movies, AFailureOfTheEncoderIsAnErrorAndKeepsTheFrames) {
  for (const std::string reading : {"", "cat > lost; "}) {
    const Outcome outcome = with_encoder(reading + "echo no room >&2; exit 1");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("a.mp4': no room"));
    EXPECT_TRUE(fs::exists("a.mp4.frames"));
  }
}

TEST_F(Movies, NeedFfmpegBeforeTheRun) {
  const char* variable = std::getenv("PATH");
  const std::string path = variable == nullptr ? "" : variable;
  const Finally restore([&] { setenv("PATH", path.c_str(), 1); });
  setenv("PATH", fs::current_path().c_str(), 1);
  run(row_of_seven);
  EXPECT_THAT(error_of("output_file file a.mp4"), HasSubstr("ffmpeg, which is not on the PATH"));
}

}  // namespace
}  // namespace scree
