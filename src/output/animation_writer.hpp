// An animated GIF or WebP, written as its frames arrive, so that it is never whole in memory.
#pragma once

#include <map>
#include <mutex>

#include "base/output_file.hpp"
#include "image/image.hpp"
#include "output/stamp.hpp"

namespace headlight {

class AnimationWriter {
 public:
  explicit AnimationWriter(std::string path) : path_(std::move(path)) {}

  /// Frames may come in any order, and from any thread.
  void add(std::size_t index, const Image& image, double fps);

  /// Call this once every frame has been added. Until then no file appears.
  void commit(const Stamp& stamp);

 private:
  [[nodiscard]] bool is_gif() const;
  [[nodiscard]] std::string header(std::string_view comment) const;

  std::string path_;
  std::mutex mutex_;
  std::optional<OutputFile> file_;
  glm::ivec2 size_{0};
  std::map<std::size_t, std::string> early_frames_;  // encoded, but not next in turn
  std::size_t written_ = 0;
  std::size_t body_bytes_ = 0;
};

}  // namespace headlight
