#include "io/image/movie.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/context.hpp"
#include "base/late_failure.hpp"
#include "base/text.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

struct KeptMovieFrames {
  std::vector<std::filesystem::path> paths;
};

}  // namespace

bool is_movie_path(const std::string& path) {
  constexpr std::string_view endings = ".avi .flv .gif .m4v .mkv .mov .mp4 .mpeg .mpg .webm";
  return std::ranges::count(split_words(endings),
                            lowercase(std::filesystem::path(path).extension().string())) > 0;
}

Movie::Movie(const std::string& path, const MovieRates& rates, OutputFileRegistry& files)
    : path_(from_first_folder(path)),
      frames_path_(path_ + ".frames"),
      rates_(rates),
      files_(files) {
  if (path.find('*') != std::string::npos) {
    throw Error("a movie holds all frames in one file, so its name takes no '*'");
  }
  if (!std::filesystem::path(path).has_extension()) {
    throw Error("the name of a movie needs an extension that gives its format, such as .mp4");
  }
  ranks::on_root(find_ffmpeg);
}

Movie::~Movie() {
  try {
    finish();
  } catch (const std::exception& error) {
    note_late_failure(error.what());
  }
}

void Movie::open_frames(bool append) {
  frames_ = files_.open(frames_path_, append);
  written_files().erase(frames_path_);
  note_written(path_);
}

Ffmpeg& Movie::catch_up() {
  if (encoder_ && encoder_rates_ == rates_) return *encoder_;
  encoder_rates_ = rates_;
  Ffmpeg& encoder = encoder_.emplace(std::filesystem::absolute(path_), rates_);
  std::ifstream frames(frames_path_, std::ios::binary);
  std::string part(1U << 16U, '\0');
  while (frames.read(part.data(), std::ssize(part)).gcount() > 0) {
    encoder.feed(std::string_view(part).substr(0, frames.gcount()));
  }
  if (!frames.eof()) fail_to_read(frames_path_);
  return encoder;
}

void Movie::add(const std::optional<Picture>& picture) {
  const FolderVisit visit;
  if (!frames_) {
    files_.make_way_for(path_);
    open_frames(false);
  }
  if (!picture || !frames_) return;
  OutputFile& frames = *frames_;
  const std::string bytes = encode(*picture, PictureFormat::png);
  // It stays so if any of this throws.
  has_failed_ = true;
  Ffmpeg& encoder = catch_up();
  frames.write(bytes);
  frames.flush();
  encoder.feed(bytes);
  has_failed_ = false;
}

void Movie::resume() {
  const FolderVisit visit;
  is_in_checkpoint_ = true;
  open_frames(true);
}

void Movie::finish() {
  if (!frames_ || !writes_output() || has_failed_) return;
  const FolderVisit visit;
  frames_->close();
  catch_up().finish();
  if (is_in_checkpoint_) {
    context().local<KeptMovieFrames>().paths.push_back(std::filesystem::absolute(frames_path_));
  } else {
    std::filesystem::remove(frames_path_);
  }
}

void remove_kept_movie_frames() {
  std::error_code ignored;
  for (const auto& path : std::exchange(context().local<KeptMovieFrames>().paths, {})) {
    std::filesystem::remove(path, ignored);
  }
}

}  // namespace scree
