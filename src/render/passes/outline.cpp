#include "render/passes/outline.hpp"

#include <algorithm>
#include "render/shader/packing.hpp"

namespace headlight {
namespace {

/// The most that an edge may be behind a surface and still show, in samples. It must cover the surface's
/// slope beside it, so shaders/outline.frag allows less where the surface faces the eye.
constexpr double tolerance = 3;

/// As shaders/outline.vert reads them: for each stroke its two ends, as a sample's coordinates, its lifted
/// depth and its true one, and then its colour.
class Strokes {
 public:
  Strokes(const Frame& frame, const Tile& tile)
      : frame_(frame),
        samples_(tile.samples()),
        reach_(tolerance / (frame.view.focal.y * tile.antialias)),
        projection_(projection_matrix(frame.view, tile.rect.low, tile.rect.high)) {}

  void add(const Outlined& outlined, const FeatureEdges& edges) {
    const PlacedMesh& placed = frame_.world.meshes[outlined.placed];
    const std::vector<glm::vec3>& positions = placed.mesh->vertices.positions;
    const glm::dmat4 to_view = glm::inverse(frame_.view.camera_to_world) * placed.to_world;
    const glm::vec4 color(working_color(outlined.color, frame_.world.srgb), 1);
    const auto add_edge = [&](Index a, Index b) {
      add_stroke(transform_point(to_view, positions[a]), transform_point(to_view, positions[b]), color);
    };
    for (const auto& [a, b] : edges.always) add_edge(a, b);
    // A hair off the axis, so that a face that is seen exactly edge on falls to one side.
    const glm::dvec4 in_view =
        frame_.view.orthographic ? glm::dvec4(1.3e-4, 0.7e-4, 1, 0) : glm::dvec4(0, 0, 0, 1);
    const glm::dvec4 in_mesh = glm::inverse(to_view) * in_view;
    const glm::vec4 eye = in_mesh / glm::length(in_mesh);
    for (const auto& [a, b, c, d] : edges.smooth) {
      const glm::vec3 across = glm::cross(positions[b] - positions[a], glm::vec3(eye) - eye.w * positions[a]);
      if (glm::dot(across, positions[c] - positions[a]) * glm::dot(across, positions[d] - positions[a]) > 0)
        add_edge(a, b);
    }
  }

  std::vector<glm::vec4> rows;

 private:
  void add_stroke(const glm::dvec3& from, const glm::dvec3& to, const glm::vec4& color) {
    const glm::dvec4 a = lifted(from);
    const glm::dvec4 b = lifted(to);
    // Clipped to a little more than the tile, and to the near and far planes.
    const glm::dvec2 wide = 1.0 + 64.0 / samples_;
    double first = 0;
    double last = 1;
    for (const glm::dvec4& plane : {glm::dvec4(1, 0, 0, wide.x),
                                    {-1, 0, 0, wide.x},
                                    {0, 1, 0, wide.y},
                                    {0, -1, 0, wide.y},
                                    {0, 0, 1, 0},
                                    {0, 0, -1, 1.1}}) {
      const double start = glm::dot(plane, a);
      const double end = glm::dot(plane, b);
      if (start < 0 && end < 0) return;
      if (start < 0) first = std::max(first, start / (start - end));
      if (end < 0) last = std::min(last, start / (start - end));
    }
    if (first > last) return;
    for (const double share : {first, last}) {
      const glm::dvec4 clip = glm::mix(a, b, share);
      const glm::dvec4 unlifted = projection_ * glm::dvec4(glm::mix(from, to, share), 1);
      rows.emplace_back((0.5 + 0.5 * glm::dvec2(clip) / clip.w) * samples_, clip.z / clip.w,
                        unlifted.z / unlifted.w);
    }
    rows.push_back(color);
  }

  /// In clip space, moved towards the eye by the tolerance.
  [[nodiscard]] glm::dvec4 lifted(const glm::dvec3& point) const {
    return projection_ *
           glm::dvec4(frame_.view.orthographic ? point + glm::dvec3(0, 0, reach_) : point * (1 - reach_), 1);
  }

  const Frame& frame_;
  glm::dvec2 samples_;
  double reach_;  // a length, or in perspective a share of the depth
  glm::dmat4 projection_;
};

}  // namespace

void OutlinePass::run(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                      const Target& picture) {
  const Stopwatch watch;
  Known before = std::exchange(known_, {});
  Strokes strokes(frame, tile);
  for (const Outlined& outlined : frame.world.outlined) {
    const Known::key_type key(frame.world.meshes[outlined.placed].mesh, outlined.crease_angle);
    if (before.contains(key)) known_.insert(before.extract(key));
    if (!known_.contains(key)) known_[key] = find_feature_edges(*key.first, key.second);
    strokes.add(outlined, known_[key]);
  }
  add_time(frame.times.passes, "outline", watch.ms());
  if (strokes.rows.empty()) return;

  GlTexture table;
  device.upload(frame.times, [&] { table = make_table(strokes.rows); });
  Program& program = device.programs.get(lighting.shaders, {Shader::outline});
  const glm::ivec2 size = frame_size(frame.scene);
  const double width = tile.antialias * std::clamp(std::min(size.x, size.y) / 400.0, 1.25, 14.0);
  device.run_pass("outline", frame.times,
                  {lighting.state_with(program, texture_state(picture.capacity(), true))}, [&](bool warm_up) {
                    picture.bind();
                    lighting.use_with(program);
                    program.set("u_strokes", glm::vec4(tile.samples(), width / 2, 0));
                    glDisable(GL_DEPTH_TEST);
                    glTextureBarrier();  // the depth is read, and not written
                    device.draw_made_up(warm_up ? 6 : 2 * strokes.rows.size(), tile.samples(),
                                        {picture.depth(), table.name()});
                  });
}

}  // namespace headlight
