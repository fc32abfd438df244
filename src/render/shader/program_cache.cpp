#include "render/shader/program_cache.hpp"

#include <algorithm>
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/stopwatch.hpp"
#include "render/shader/row_arrays.hpp"

namespace headlight {

Program& ProgramCache::get(const FrameShaders& frame, const ShaderVariant& variant) {
  const std::array key{frame.hash,       static_cast<std::uint64_t>(variant.shader),
                       variant.features, variant.inputs,
                       variant.maps,     variant.gbuffer_maps};
  auto& [program, last_use] = programs_[Hash().add_value(key).add_value(variant.samplers).value()];
  last_use = ++uses_;
  if (program) return *program;

  const Stopwatch watch;
  const auto [vertex, fragment] = assemble_shaders(frame, variant, device_macros_);
  try {
    program = std::make_unique<Program>(vertex, fragment);
  } catch (const Error& log) {
    if (frame.model->is_built_in)
      throw system_failure("the driver cannot compile a built-in shader: {}", log.what());
    throw bad_input("{}", explain_compile_error(log.what(), *frame.model));
  }
  if (program->find_uniform("u_vertex_table") >= 0) program->add_table(row_arrays::end, vertex_table_unit);
  compile_ms += watch.ms();
  return *program;
}

bool ProgramCache::drop_stale(Boundary boundary) {
  // llvmpipe keeps about two megabytes for each. Within a plan, a sweep may come round to them again.
  const std::size_t most_programs = boundary == Boundary::plan ? 24 : 64;
  std::size_t& earlier_uses = boundary == Boundary::plan ? uses_before_plan_ : uses_before_frame_;
  const std::size_t before = programs_.size();
  while (programs_.size() > most_programs) {
    const auto oldest =
        std::ranges::min_element(programs_, {}, [](const auto& entry) { return entry.second.last_use; });
    if (oldest->second.last_use > earlier_uses) break;
    programs_.erase(oldest);
  }
  earlier_uses = uses_;
  return programs_.size() < before;
}

}  // namespace headlight
