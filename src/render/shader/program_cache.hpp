// One context's shader programs, compiled on first use.
#pragma once

#include <unordered_map>

#include "gl/program.hpp"
#include "render/shader/source.hpp"

namespace headlight {

class ProgramCache {
 public:
  explicit ProgramCache(std::string device_macros) : device_macros_(std::move(device_macros)) {}

  Program& get(const FrameShaders& frame, const ShaderVariant& variant);

  enum class Boundary : std::uint8_t { frame, plan };

  /// Deletes the programs that have gone unused longest, past a limit. Those that were used since the last
  /// such boundary all stay. Nothing may be holding a program. Returns whether any went.
  bool drop_stale(Boundary boundary);

  /// Time spent compiling so far.
  double compile_ms = 0;

 private:
  struct Entry {
    std::unique_ptr<Program> program;
    std::size_t last_use = 0;  // counted in calls of get()
  };

  std::string device_macros_;
  std::unordered_map<std::uint64_t, Entry> programs_;
  std::size_t uses_ = 0;
  std::size_t uses_before_frame_ = 0;
  std::size_t uses_before_plan_ = 0;
};

}  // namespace headlight
