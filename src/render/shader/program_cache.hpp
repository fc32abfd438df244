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

  /// Time spent compiling so far.
  double compile_ms = 0;

  [[nodiscard]] std::size_t size() const { return programs_.size(); }

 private:
  std::string device_macros_;
  std::unordered_map<std::uint64_t, std::unique_ptr<Program>> programs_;
};

}  // namespace headlight
