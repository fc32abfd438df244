#include "output/animation_writer.hpp"

#include "image/encode.hpp"
#include "image/gif.hpp"
#include "image/webp.hpp"

namespace headlight {

bool AnimationWriter::is_gif() const { return image_format_of(path_) == ImageFormat::gif; }

std::string AnimationWriter::header(std::string_view comment) const {
  return is_gif() ? gif_header(size_, comment) : webp_animation_header(size_, body_bytes_);
}

void AnimationWriter::add(std::size_t index, const Image& image, double fps) {
  // GIF counts in hundredths of a second and WebP in thousandths, so the rounding is spread over the frames.
  const auto start_of = [&](std::size_t frame) {
    return std::lround((is_gif() ? 100 : 1000) * static_cast<double>(frame) / fps);
  };
  std::string bytes =
      (is_gif() ? gif_frame : webp_frame)(image, static_cast<int>(start_of(index + 1) - start_of(index)));
  const std::scoped_lock lock(mutex_);
  body_bytes_ += bytes.size();
  if (!file_) {
    size_ = image.size();
    file_.emplace(path_).write(header(stamp_comment(Stamp().text())));  // commit() writes it again
  }
  early_frames_[index] = std::move(bytes);
  for (; early_frames_.contains(written_); ++written_) file_->write(early_frames_.extract(written_).mapped());
}

void AnimationWriter::commit(const Stamp& stamp) {
  const std::string comment = stamp_comment(stamp.text());
  const std::string ending = is_gif() ? std::string(1, gif_trailer) : webp_comment(comment);
  body_bytes_ += ending.size();
  file_->write(ending);
  file_->rewrite_start(header(comment));
  file_->commit();
}

}  // namespace headlight
