// How much there is to draw, counted before any of it is built. A small file can place a mesh billions of
// times.
#pragma once

#include <string_view>

namespace headlight {

/// In doubles, since a hostile file's product of counts can pass any integer.
struct GeometryCount {
  double triangles = 0;
  double vertices = 0;   // of lines and points, and those that a reader has yet to unpack
  double instances = 0;  // each is a placed mesh's part of one material, and so a draw call

  void add(const GeometryCount& other, double times = 1) {
    triangles += times * other.triangles;
    vertices += times * other.vertices;
    instances += times * other.instances;
  }
};

/// The message starts with `name`.
void require_within_limits(const GeometryCount& count, std::string_view name);

/// Refuses a mesh file whose buffers, images or archive members take more than the limit once unpacked.
void require_unpacked_size_within_limit(double bytes, std::string_view name);

}  // namespace headlight
