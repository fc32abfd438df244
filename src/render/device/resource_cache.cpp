#include "render/device/resource_cache.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "base/heap.hpp"
#include "gl/context.hpp"
#include "image/mipmap.hpp"
#include "mesh/corners.hpp"

namespace headlight {
namespace {

/// shaders/mesh.vert's locations.
enum Attribute : std::uint8_t { position, normal, uv, uv2, color, tangent, centre, outline, sky_share };

/// A buffer that is `values` themselves, and so may be drawn from only while they live.
template <class T>
GlBuffer borrow_buffer(const std::vector<T>& values) {
  GlBuffer buffer(glCreateBuffers);
  glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, buffer.name());
  glBufferData(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, static_cast<GLsizeiptr>(values.size() * sizeof(T)),
               values.data(), GL_STATIC_DRAW);
  return buffer;
}

template <class Vector>
void attach(DeviceMesh& device, Attribute attribute, const std::vector<Vector>& values, bool borrowed = false,
            GLsizei stride = sizeof(Vector)) {
  if (values.empty()) return;
  device.buffers.push_back(borrowed ? borrow_buffer(values) : make_buffer(values));
  const GLuint array = device.array.name();
  glVertexArrayVertexBuffer(array, attribute, device.buffers.back().name(), 0, stride);
  glVertexArrayAttribFormat(array, attribute, Vector::length(), GL_FLOAT, GL_FALSE, 0);
  glEnableVertexArrayAttrib(array, attribute);
}

DeviceMesh upload(const Mesh& mesh, const CornerNeeds& needs, bool borrows) {
  DeviceMesh device{GlVertexArray(glCreateVertexArrays), {}, {}};
  const auto attach_shared = [&]<class Vector>(Attribute attribute, const std::vector<Vector>& values) {
    if (!needs.any() || values.empty()) return attach(device, attribute, values, borrows);
    attach(device, attribute, at_corners(mesh, values));
  };
  const Vertices& vertices = mesh.vertices;
  attach_shared(position, vertices.positions);
  attach_shared(uv, vertices.uv);
  attach_shared(uv2, vertices.uv2);
  // llvmpipe would compile a shader again for a mesh that lacks them. Instead all its vertices read one zero.
  if (vertices.uv2.empty()) attach(device, uv2, std::vector{glm::vec2(0)}, false, 0);
  if (needs.face_values) {
    const FaceValues faces = face_values(mesh);
    attach(device, centre, faces.centres);
    attach(device, normal, faces.normals);
    attach(device, color, faces.colors);
  } else {
    attach_shared(normal, vertices.normals);
    attach_shared(color, vertices.colors);
  }
  if (needs.tangent_set >= 0) {
    attach(device, tangent, generate_tangents(mesh, needs.tangent_set));
  } else {
    attach_shared(tangent, vertices.tangents);
  }
  if (needs.outline) attach(device, outline, outline_coordinates(mesh));
  return device;
}

void upload_level(GLuint texture, int level, std::optional<int> cube_face, const Texture& image) {
  const bool floats = !image.radiance.empty();
  const GLenum format = floats ? GL_RGB : GL_RGBA;
  const GLenum type = floats ? GL_FLOAT : GL_UNSIGNED_BYTE;
  const void* pixels = floats ? static_cast<const void*>(image.radiance.data()) : image.image.at(0, 0);
  if (cube_face) {
    glTextureSubImage3D(texture, level, 0, 0, *cube_face, image.size.x, image.size.y, 1, format, type,
                        pixels);
  } else {
    glTextureSubImage2D(texture, level, 0, 0, image.size.x, image.size.y, format, type, pixels);
  }
}

GlTexture upload(std::span<const std::shared_ptr<const Texture>> faces, bool srgb, bool in_the_heap) {
  const glm::ivec2 size = faces[0]->size;
  const bool cube = faces.size() == 6;
  const GLenum eight_bit = srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
  GlTexture texture(glCreateTextures, cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D);
  const auto levels = static_cast<GLsizei>(std::bit_width(static_cast<unsigned>(std::max(size.x, size.y))));
  // A software driver takes the texture and its mipmaps from the heap, and would fault each page in on this
  // thread.
  if (in_the_heap) fault_in_heap(std::size_t{4} * size.x * size.y * faces.size() * 4 / 3);
  glTextureStorage2D(texture.name(), levels, faces[0]->radiance.empty() ? eight_bit : GL_RGBA32F, size.x,
                     size.y);
  for (std::size_t face = 0; face < faces.size(); ++face) {
    Texture own{faces[face]->take_image ? faces[face]->take_image() : Image(), {}, size};
    const Texture* image = faces[face]->take_image ? &own : faces[face].get();
    for (int level = 0; level < levels; ++level) {
      if (level > 0) image = &(own = halved(*image, srgb));
      upload_level(texture.name(), level, cube ? std::optional<int>(face) : std::nullopt, *image);
    }
  }
  return texture;
}

}  // namespace

void attach_sky(GLuint vertex_array, GLuint buffer) {
  glVertexArrayVertexBuffer(vertex_array, sky_share, buffer, 0, sizeof(glm::vec3));
  glVertexArrayAttribFormat(vertex_array, sky_share, 3, GL_FLOAT, GL_FALSE, 0);
  (buffer != 0 ? glEnableVertexArrayAttrib : glDisableVertexArrayAttrib)(vertex_array, sky_share);
}

void StreamedIndices::fill(const std::vector<std::vector<Index>>& pieces, std::size_t count) {
  if (count > room_) {
    room_ = std::max(count, room_ + room_ / 4);
    glNamedBufferData(name(), static_cast<GLsizeiptr>(room_ * sizeof(Index)), nullptr, GL_STREAM_DRAW);
  }
  GLintptr offset = 0;
  for (const std::vector<Index>& piece : pieces) {
    const auto bytes = static_cast<GLsizeiptr>(piece.size() * sizeof(Index));
    glNamedBufferSubData(name(), std::exchange(offset, offset + bytes), bytes, piece.data());
  }
}

DeviceMesh& ResourceCache::mesh(const std::shared_ptr<const Mesh>& mesh, const CornerNeeds& needs,
                                bool with_indices) {
  auto found = meshes_.find({mesh.get(), needs});
  if (found == meshes_.end()) {
    Copy<DeviceMesh> copy{{mesh}, upload(*mesh, needs, borrows_)};
    require_no_gl_error();
    found = meshes_.emplace(std::pair(mesh.get(), needs), std::move(copy)).first;
  }
  DeviceMesh& device = found->second.value;
  if (with_indices && !needs.any() && device.indices.name() == 0) device.indices = make_buffer(mesh->indices);
  return device;
}

GLuint ResourceCache::texture(std::span<const std::shared_ptr<const Texture>> faces, bool srgb) {
  std::pair key(std::vector<const Texture*>(), srgb);
  for (const auto& face : faces) key.first.push_back(face.get());
  auto found = textures_.find(key);
  if (found == textures_.end()) {
    Copy<GlTexture> copy{{faces.begin(), faces.end()}, upload(faces, srgb, borrows_)};
    require_no_gl_error();
    found = textures_.emplace(key, std::move(copy)).first;
  }
  return found->second.value.name();
}

GLuint ResourceCache::sampler(const Map& map) {
  GlSampler& sampler = samplers_[{map.wrap_u, map.wrap_v, map.filter, map.minification}];
  if (sampler.name() == 0) {
    const auto set = [&](GLenum parameter, const auto& choices, auto choice) {
      glSamplerParameteri(sampler.name(), parameter, choices.at(static_cast<std::size_t>(choice)));
    };
    constexpr std::array wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    constexpr std::array one_level{GL_LINEAR, GL_NEAREST};
    constexpr std::array two_levels{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR};
    constexpr std::array nearest_level{GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST};
    const auto [within_level, between_levels] = map.minification;
    sampler = GlSampler(glCreateSamplers);
    set(GL_TEXTURE_WRAP_S, wraps, map.wrap_u);
    set(GL_TEXTURE_WRAP_T, wraps, map.wrap_v);
    set(GL_TEXTURE_MAG_FILTER, one_level, map.filter);
    set(GL_TEXTURE_MIN_FILTER,
        !between_levels                    ? one_level
        : between_levels == Filter::linear ? two_levels
                                           : nearest_level,
        within_level);
  }
  return sampler.name();
}

void ResourceCache::drop_unused() {
  const auto orphaned = [](const auto& entry) {
    const auto& originals = entry.second.originals;
    return std::ranges::any_of(originals, [](const auto& original) { return original.expired(); });
  };
  drops_ += std::erase_if(meshes_, orphaned) + std::erase_if(textures_, orphaned);
}

}  // namespace headlight
