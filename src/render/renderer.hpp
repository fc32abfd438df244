// Scenes to pictures, on the context that is current.
#pragma once

#include <functional>

#include "render/bounds.hpp"
#include "render/environment.hpp"
#include "render/passes.hpp"
#include "render/shadows.hpp"
#include "render/transparency.hpp"

namespace headlight {

struct Rendered {
  Image image;
  View view;
  // From one sample at each pixel's centre. Each is there only if a layer needs it.
  std::vector<float> depth;
  std::vector<std::uint32_t> ids;
  Image normals;

  FrameTimes times;
  Invocations invocations;
  Blankness blankness;  // has a reason only if nothing is visible
  std::vector<std::string> warnings;
};

struct RenderOptions {
  /// Frames of one run differ only in what same_geometry() allows. They are rasterised once, and relit.
  std::optional<std::size_t> run;
  bool from_scratch = false;  // redraw even the shadow maps
  bool count_invocations = false;
};

/// Whether two frames differ only in material and light values.
bool same_geometry(const Scene& a, const Scene& b);

class Renderer {
 public:
  using Delivery = std::function<void(std::shared_ptr<Rendered>)>;

  explicit Renderer(bool software);

  /// On a GPU, `deliver` is called during a later render() or finish(). If this throws, it never is.
  void render(const Scene& scene, const Assets& assets, const RenderOptions& options, Delivery deliver);
  void finish() { kit_.timeline.flush(0); }

  [[nodiscard]] bool uses_gpu_clock() const { return kit_.timeline.deferred(); }
  [[nodiscard]] double compile_ms() const { return kit_.programs.compile_ms; }

 private:
  using Result = std::shared_ptr<Rendered>;

  void draw(const Scene& scene, const Assets& assets, const RenderOptions& options, const Result& result);
  Shot aim(Drawing& drawing, const Rect& tile, int n, Shader shader, std::string_view pass);
  void draw_tile(Drawing& drawing, const Rect& tile, bool count_invocations, const Result& result);
  void relight(Drawing& drawing, const Rect& whole, std::size_t run, const Result& result);
  void fetch(Drawing& drawing, const Rect& tile, const Shot& shot, const Result& result);
  void draw_layers(Drawing& drawing, const Rect& tile, const Result& result);

  Toolkit kit_;
  std::vector<Placement> placements_;  // of the last frame
  Sphere bounds_;
  ShadowMaps shadows_;
  Environment environment_;
  Culled culled_;
  Target picture_;
  Target gbuffer_;
  Target layers_;
  Transparency transparency_;
  std::optional<std::size_t> gbuffer_run_;  // the run that gbuffer_, picture_ and gbuffer_shot_ hold
  Shot gbuffer_shot_;
};

}  // namespace headlight
