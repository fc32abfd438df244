// Scenes to pictures, on the context that is current.
#pragma once

#include "render/passes/environment.hpp"
#include "render/passes/glass.hpp"
#include "render/passes/outline.hpp"
#include "render/passes/shadows.hpp"
#include "render/passes/transparency.hpp"
#include "render/relight/relighter.hpp"

namespace headlight {

struct RenderOptions {
  std::optional<Sharing> sharing;  // without it, the frame is drawn in full
  LayerBuffers layers;
  bool redraw_shadows = false;  // and the occlusion
  bool count_invocations = false;
  bool only_compile_relight = false;  // no mesh is drawn, and the result is of no use
  std::function<void()> before_compiling_relight = [] {};
};

class Renderer {
 public:
  using Result = std::shared_ptr<RenderedFrame>;

  explicit Renderer(const Workarounds& workarounds) : device_(workarounds) {}

  /// `deliver` may be called during a later render() or finish(). If this throws, it never is.
  void render(const Scene& scene, const Assets& assets, const RenderOptions& options,
              std::function<void(Result)> deliver);

  /// Delivers every frame. The next one starts a new run, whatever its number.
  void finish();

  /// Frees the copies of meshes and textures that nothing holds any more.
  void drop_unused() { device_.resources.drop_unused(); }

  /// The time spent compiling since the last call.
  double take_compile_ms() { return std::exchange(device_.programs.compile_ms, 0); }

  /// Keeps a long-lived renderer's memory flat. Call it after finish().
  void drop_stale_programs() { device_.drop_stale_programs(ProgramCache::Boundary::plan); }

 private:
  void draw(const Scene& given, const Assets& assets, const RenderOptions& options, const Result& result);
  Tile make_tile(const Frame& frame, const Rect& rect, int antialias, Shader shader, std::string_view pass);
  bool try_to_share(const Frame& frame, const Lighting& lighting, const RenderOptions& options,
                    const std::shared_ptr<const World>& world, const Result& result);
  bool try_to_fill_gbuffer(const Frame& frame, const Lighting& lighting, const RenderOptions& options);
  FrameGroup::Draw prepare_group(const Frame& frame, const Lighting& lighting);
  void draw_in_full(const Frame& frame, Lighting lighting, bool count_invocations, const Result& result);
  Behind draw_behind_glass(const Frame& frame, Lighting lighting);
  void draw_picture(const Frame& frame, Lighting& lighting, const Tile& tile, Invocations* counts);
  void draw_layers(const Frame& frame, const LayerBuffers& wanted, const Result& result);

  RenderDevice device_;
  WorldBounds bounds_;
  Target picture_;
  Target light_;  // of a frame that is drawn in linear light
  Target layers_;
  EnvironmentPass environment_pass_;
  DeviceOcclusion occlusion_;
  ShadowPass shadow_pass_;
  GlassPass glass_pass_;
  OutlinePass outline_pass_;
  TransparentPass transparent_pass_;
  Relighter relighter_{device_, picture_, transparent_pass_};
  FrameGroup group_{device_.timeline};
};

}  // namespace headlight
