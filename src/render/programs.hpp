// One context's shader programs, compiled on first use.
#pragma once

#include <unordered_map>

#include "gl/program.hpp"
#include "render/shader_source.hpp"

namespace headlight {

/// What differs between the draws of a frame. Each is a macro of the same name, in capitals.
enum Feature : std::uint32_t {
  kd_map = 1U << kd_slot,
  gloss_map = 1U << gloss_slot,
  ke_map = 1U << ke_slot,
  normal_map = 1U << normal_slot,
  opacity_map = 1U << opacity_slot,
  vertex_colors = 1U << 5,
  encoded_colors = 1U << 6,
  edges = 1U << 7,
  flat = 1U << 8,
  lit_at_vertices = 1U << 9,
  flip_back_faces = 1U << 10,
  loose = 1U << 11,  // lines or points
  points = 1U << 12,
  alpha_mask = 1U << 13,
  alpha_blend = 1U << 14,
  holes = 1U << 15,  // samples may be discarded
  unlit_material = 1U << 16,
  reflective = 1U << 17,
  many_materials = 1U << 18,
  batched = 1U << 19,
};

/// The first five draw meshes, and the rest cover the screen.
enum class Shader {
  shade,
  geometry,
  collect,
  layers,
  shadow,
  relight,
  background,
  composite,
  blur_environment
};

class Programs {
 public:
  explicit Programs(std::string device_macros) : device_macros_(std::move(device_macros)) {}

  /// Selects the lighting that the next programs are for. `shadow_macros` come from ShadowMaps.
  void begin_frame(const Scene& scene, const std::string& model_source, const std::string& shadow_macros);

  /// `gbuffer_planes` counts for the geometry and relight shaders.
  Program& get(Shader shader, std::uint32_t features, int gbuffer_planes = 0);

  /// Time spent compiling so far.
  double compile_ms = 0;

 private:
  using Variants = std::unordered_map<std::uint64_t, std::unique_ptr<Program>>;
  struct Lighting {
    std::string macros;
    std::string model_source;
    Variants* variants = nullptr;
  };

  Lighting lighting_for(std::string macros, std::string model_source);

  std::string device_macros_;
  std::unordered_map<std::string, Variants> by_lighting_;
  Lighting lit_;
  Lighting unlit_;  // for the passes that only rasterise, so that they survive a change of lights
  std::string model_file_;
};

}  // namespace headlight
