// One context's copies of meshes and textures. Each is dropped when its original is.
#pragma once

#include <span>

#include "gl/handles.hpp"
#include "render/world/world.hpp"

namespace headlight {

/// The values that a draw needs at each corner and that neighbours cannot share.
struct CornerNeeds {
  bool face_values = false;
  bool outline = false;
  int tangent_set = -1;  // the texture coordinates to generate tangents from, if any
  bool charts = false;   // of occlusion

  [[nodiscard]] bool any() const { return charts || face_values || outline || tangent_set >= 0; }
  auto operator<=>(const CornerNeeds&) const = default;
};

struct DeviceMesh {
  GlVertexArray array;
  std::vector<GlBuffer> buffers;
  GlBuffer indices;  // uploaded on first use, as culling on the CPU has no need of it
};

/// Each instance of a mesh has an occlusion of its own, so that is attached for each draw. 0 detaches it.
void attach_sky(GLuint vertex_array, GLuint buffer);

/// A buffer that is filled anew for each tile.
class StreamedIndices {
 public:
  /// Fills the buffer with `pieces`, end to end. `count` is their total number of indices.
  void fill(const std::vector<std::vector<Index>>& pieces, std::size_t count);
  [[nodiscard]] GLuint name() const { return buffer_.name(); }

 private:
  GlBuffer buffer_{glCreateBuffers};
  std::size_t room_ = 0;
};

class ResourceCache {
 public:
  /// A driver that may `borrow` a mesh's vertices must have finished with them when a pass ends.
  explicit ResourceCache(bool borrow) : borrows_(borrow && GLAD_GL_AMD_pinned_memory != 0) {}

  /// With any `needs`, the vertices are unshared: one for each of the mesh's indices, in their order.
  DeviceMesh& mesh(const std::shared_ptr<const Mesh>& mesh, const CornerNeeds& needs, bool with_indices);

  /// One image, or six for a cube, with mipmaps. Its first row is at t = 0.
  GLuint texture(std::span<const std::shared_ptr<const Texture>> faces, bool srgb);

  GLuint sampler(const Map& map);

  /// Frees the copies of meshes and textures that no longer exist. Call it before a frame's lookups, because
  /// a new mesh may have a freed one's address.
  void drop_unused();

  /// While this stays the same, the name of a vertex array or texture stands for the same contents.
  [[nodiscard]] std::size_t drops() const { return drops_; }

 private:
  template <class T>
  struct Copy {
    std::vector<std::weak_ptr<const void>> originals;
    T value;
  };

  bool borrows_;
  std::size_t drops_ = 0;
  std::map<std::pair<const Mesh*, CornerNeeds>, Copy<DeviceMesh>> meshes_;
  std::map<std::pair<std::vector<const Texture*>, bool>, Copy<GlTexture>> textures_;
  std::map<std::tuple<Wrap, Wrap, Filter, Minification>, GlSampler> samplers_;
};

template <class T>
GlBuffer make_buffer(const std::vector<T>& values) {
  GlBuffer buffer(glCreateBuffers);
  glNamedBufferStorage(buffer.name(), static_cast<GLsizeiptr>(values.size() * sizeof(T)), values.data(), 0);
  return buffer;
}

/// For a samplerBuffer.
inline GlTexture make_table(const std::vector<glm::vec4>& rows) {
  GlTexture table(glCreateTextures, GL_TEXTURE_BUFFER);
  glTextureBuffer(table.name(), GL_RGBA32F, make_buffer(rows).name());  // which the texture keeps
  return table;
}

}  // namespace headlight
