// Scenes to pictures, on the context that is current.
#pragma once

#include <functional>

#include "render/environment.hpp"
#include "render/relight.hpp"
#include "render/shadows.hpp"
#include "render/transparency.hpp"

namespace headlight {

struct RenderOptions {
  std::optional<Sharing> sharing;  // without it, the frame is drawn in full
  bool from_scratch = false;       // redraw even the shadow maps
  bool count_invocations = false;
};

class Renderer {
 public:
  using Delivery = std::function<void(std::shared_ptr<Rendered>)>;

  explicit Renderer(bool software);

  /// `deliver` may be called during a later render() or finish(). If this throws, it never is.
  void render(const Scene& scene, const Assets& assets, const RenderOptions& options, Delivery deliver);
  void finish();

  [[nodiscard]] bool uses_gpu_clock() const { return !kit_.software; }
  [[nodiscard]] double compile_ms() const { return kit_.programs.compile_ms; }

 private:
  using Result = std::shared_ptr<Rendered>;

  void draw(const Scene& scene, const Assets& assets, const RenderOptions& options, const Result& result);
  Shot aim(Drawing& drawing, const Rect& tile, int n, Shader shader, std::string_view pass);
  void draw_tile(Drawing& drawing, const Rect& tile, bool count_invocations, const Result& result);
  void relight(Drawing& drawing, const Rect& whole, const Sharing& sharing, const Result& result);
  void draw_layers(Drawing& drawing, const Rect& tile, const Result& result);

  Toolkit kit_;
  std::vector<Placement> placements_;  // of the last frame
  Sphere bounds_;
  ShadowMaps shadows_;
  Environment environment_;
  Target picture_;
  Target layers_;
  Relighter relighter_{kit_, picture_};
  Transparency transparency_;
};

}  // namespace headlight
