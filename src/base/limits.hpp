// The stated limits. Input past one is refused before any work is done.
#pragma once

#include <cstdint>

namespace headlight::limits {

constexpr std::int64_t image_pixels = std::int64_t{1} << 28;
constexpr int image_side = 65'535;
constexpr std::int64_t frames_per_input = 1'000'000;
constexpr std::uint64_t triangles = 100'000'000;
constexpr std::uint64_t vertices = 3 * triangles;
constexpr std::uint64_t instances = 2'000'000;
constexpr std::uint64_t unpacked_bytes = std::uint64_t{1} << 32;  // of one mesh file
constexpr int lights = 64;
constexpr int shadow_lights = 4;
constexpr int texture_side = 16'384;
constexpr std::int64_t frame_texels = std::int64_t{1} << 30;
constexpr int nesting = 64;

}  // namespace headlight::limits
