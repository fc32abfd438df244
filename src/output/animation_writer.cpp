#include "output/animation_writer.hpp"

#include "image/encode.hpp"
#include "image/gif.hpp"

namespace headlight {

void AnimationWriter::add(std::size_t index, const Image& image, double fps) {
  // GIF counts in hundredths of a second, so the rounding is spread over the frames.
  const auto start_of = [&](std::size_t frame) {
    return std::lround(100 * static_cast<double>(frame) / fps);
  };
  std::string bytes = gif_frame(image, static_cast<int>(start_of(index + 1) - start_of(index)));
  const std::scoped_lock lock(mutex_);
  if (!file_) {
    size_ = image.size();
    file_.emplace(path_).write(gif_header(size_, stamp_comment(Stamp().text())));  // commit() writes it again
  }
  early_frames_[index] = std::move(bytes);
  for (; early_frames_.contains(written_); ++written_) file_->write(early_frames_.extract(written_).mapped());
}

void AnimationWriter::commit(const Stamp& stamp) {
  file_->write({&gif_trailer, 1});
  file_->rewrite_start(gif_header(size_, stamp_comment(stamp.text())));
  file_->commit();
}

}  // namespace headlight
