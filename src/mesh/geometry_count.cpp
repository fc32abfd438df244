#include "mesh/geometry_count.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

namespace headlight {

void require_within_limits(const GeometryCount& count, std::string_view name) {
  if (count.triangles > limits::triangles)
    throw bad_input("{}: {:.0f} triangles are past the limit of 100,000,000 triangles", name,
                    count.triangles);
  if (count.vertices > limits::vertices)
    throw bad_input("{}: {:.0f} vertices are past the limit of 300,000,000 vertices", name, count.vertices);
  if (count.instances > limits::instances)
    throw bad_input("{}: {:.0f} placed meshes are past the limit of 2,000,000 instances", name,
                    count.instances);
}

void require_unpacked_size_within_limit(double bytes, std::string_view name) {
  if (bytes > limits::unpacked_bytes)
    throw bad_input("{}: it unpacks to {:.0f} bytes, past the limit of 4 GiB a mesh file", name, bytes);
}

}  // namespace headlight
