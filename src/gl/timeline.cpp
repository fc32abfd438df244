#include "gl/timeline.hpp"

#include <algorithm>
#include <utility>

#include "gl/context.hpp"

namespace headlight {

void wait_for(GLsync fence) {
  constexpr GLuint64 second = 1'000'000'000;
  glFlush();
  while (fence != nullptr && glClientWaitSync(fence, 0, second) == GL_TIMEOUT_EXPIRED) {
  }
  glDeleteSync(fence);
}

void Timeline::time_pass(std::string_view name, FrameTimes& times, const std::function<void()>& commands) {
  if (!deferred_) {
    const Stopwatch watch;
    commands();
    glFinish();
    return add_time(times.passes, name, watch.ms());
  }
  const auto query = std::make_shared<GlQuery>(glCreateQueries, GL_TIME_ELAPSED);
  glBeginQuery(GL_TIME_ELAPSED, query->name());
  commands();
  glEndQuery(GL_TIME_ELAPSED);
  glFlush();  // or the end may wait in the driver, and whatever the CPU does next counts as the pass
  then([query, name, &times] {
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(query->name(), GL_QUERY_RESULT, &nanoseconds);
    add_time(times.passes, name, static_cast<double>(nanoseconds) / 1e6);
  });
}

void Timeline::read_pixels(const PixelRequest& request, FrameTimes& times, std::string_view sink_name,
                           RowSink sink) {
  const glm::ivec2 size = request.size;
  const std::size_t row_bytes = static_cast<std::size_t>(size.x) * request.pixel_bytes;
  request.target.bind();
  glReadBuffer(GL_COLOR_ATTACHMENT0 + request.attachment);
  if (deferred_) {
    const std::shared_ptr<MappedBuffer> buffer = spare_buffer(row_bytes * size.y);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer->buffer.name());
    time_pass("readback", times,
              [&] { glReadPixels(0, 0, size.x, size.y, request.format, request.type, nullptr); });
    return then([buffer, size, sink_name, &times, sink = std::move(sink)] {
      const Stopwatch watch;
      sink(buffer->data, 0, size.y);
      add_time(times.cpu, sink_name, watch.ms());
    });
  }
  // In strips that stay in the cache on their way to the sink.
  constexpr std::size_t strip_bytes = std::size_t{256} * 1024;
  const int strip_rows =
      request.row_multiple * static_cast<int>(strip_bytes / (row_bytes * request.row_multiple) + 1);
  strip_.resize(std::max(strip_.size(), row_bytes * strip_rows));
  for (int row = 0; row < size.y; row += strip_rows) {
    const int rows = std::min(strip_rows, size.y - row);
    const Stopwatch watch;
    glReadPixels(0, row, size.x, rows, request.format, request.type, strip_.data());
    const double copied = watch.ms();
    sink(strip_.data(), row, rows);
    add_time(times.passes, sink_name, watch.ms() - copied);
    add_time(times.passes, "readback", copied);
  }
}

std::shared_ptr<Timeline::MappedBuffer> Timeline::spare_buffer(std::size_t bytes) {
  const auto is_spare = [](const auto& buffer) { return buffer.use_count() == 1; };
  for (const auto& buffer : buffers_) {
    if (is_spare(buffer) && buffer->bytes >= bytes) return buffer;
  }
  std::erase_if(buffers_, is_spare);
  auto made = std::make_shared<MappedBuffer>(MappedBuffer{GlBuffer(glCreateBuffers), bytes + bytes / 4});
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const auto size = static_cast<GLsizeiptr>(made->bytes);
  glNamedBufferStorage(made->buffer.name(), size, nullptr, access | GL_CLIENT_STORAGE_BIT);
  made->data = static_cast<const std::uint8_t*>(glMapNamedBufferRange(made->buffer.name(), 0, size, access));
  require_no_gl_error();
  return buffers_.emplace_back(made);
}

void Timeline::then(std::function<void()> action) {
  if (!deferred_) return action();
  open_.push_back(std::move(action));
}

void Timeline::flush(std::size_t keep) {
  if (!open_.empty()) {
    submissions_.push_back({glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), std::exchange(open_, {})});
    glFlush();
  }
  while (submissions_.size() > keep) {
    const Submission submission = std::move(submissions_.front());
    submissions_.pop_front();
    wait_for(submission.fence);
    for (const auto& action : submission.actions) action();
  }
}

Timeline::~Timeline() {
  for (const Submission& submission : submissions_) glDeleteSync(submission.fence);
}

}  // namespace headlight
