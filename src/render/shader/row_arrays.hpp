// The uniforms that vertex shaders read, all as arrays of vec4. See Workarounds::fetch_vertex_uniforms.
#pragma once

#include "base/limits.hpp"
#include "gl/program.hpp"
#include "render/shader/features.hpp"
#include "render/shader/packing.hpp"

namespace headlight::row_arrays {

constexpr int inputs = material_inputs.size();

// Each starts where the one before it would end at its longest.
inline constexpr RowArray draw{"u_draw", 0};
inline constexpr RowArray frame{"u_frame", draw.start + 11};
inline constexpr RowArray shadows{"u_shadows", frame.start + 4};
inline constexpr RowArray uv{"u_uv_rows", shadows.start + 5 * limits::shadow_lights};
inline constexpr RowArray material{"u_material", uv.start + 2 * inputs};
inline constexpr RowArray lights{"u_lights", material.start + frames_per_group * inputs};
inline constexpr int end = lights.start + light_rows * limits::lights;

inline constexpr std::array all{draw, frame, shadows, uv, material, lights};

}  // namespace headlight::row_arrays
