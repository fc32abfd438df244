// Timing passes and fetching their pixels, in the way that suits the driver.
//
// llvmpipe's timer queries see about the last tile and no vertex work, so there a pass is timed by the
// wall clock round glFinish, and pixels are read at once. A GPU is never waited for: queries and pixel
// buffers are read a few submissions later, when their fence has passed.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "base/stopwatch.hpp"
#include "gl/target.hpp"

namespace headlight {

/// Flushes, waits until the device has passed the fence, and deletes it. A null fence has been passed.
void wait_for(GLsync fence);

struct PixelRequest {
  const Target& target;
  int attachment = 0;
  glm::ivec2 size{0};
  GLenum format = GL_RGBA;
  GLenum type = GL_UNSIGNED_BYTE;
  int pixel_bytes = 4;
  int row_multiple = 1;  // rows are handed over in whole multiples of this
};

/// Takes tightly packed rows.
using RowSink = std::function<void(const std::uint8_t* pixels, int first_row, int rows)>;

class Timeline {
 public:
  explicit Timeline(bool deferred) : deferred_(deferred) {}
  ~Timeline();
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  /// `times` must live until the timeline has run what was queued before the next flush.
  void time_pass(std::string_view name, FrameTimes& times, const std::function<void()>& commands);

  /// The copy is timed as "readback" and the sink as `sink_name`.
  void read_pixels(const PixelRequest& request, FrameTimes& times, std::string_view sink_name, RowSink sink);

  /// Runs `action` once everything asked for so far has arrived.
  void then(std::function<void()> action);

  /// Closes the submission of commands, and runs the actions of all but the latest `keep` submissions.
  void flush(std::size_t keep);

  /// Keeps the commands so far out of the next pass's time.
  void settle() const {
    if (!deferred_) glFinish();
  }

  [[nodiscard]] bool deferred() const { return deferred_; }

 private:
  struct Submission {
    GLsync fence;
    std::vector<std::function<void()>> actions;
  };
  struct MappedBuffer {
    GlBuffer buffer;
    std::size_t bytes = 0;
    const std::uint8_t* data = nullptr;
  };

  std::shared_ptr<MappedBuffer> spare_buffer(std::size_t bytes);

  bool deferred_;
  std::vector<std::function<void()>> open_;
  std::deque<Submission> submissions_;
  std::vector<std::shared_ptr<MappedBuffer>> buffers_;
  std::vector<std::uint8_t> strip_;
};

}  // namespace headlight
