// Any bytes as a mesh file with the extension FUZZ_EXTENSION, through the whole loading path.
#include "base/error.hpp"
#include "mesh/corners.hpp"
#include "mesh/load.hpp"
#include "mesh/readers/mtl.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace headlight;
  const std::string path = "/nonexistent/a." FUZZ_EXTENSION;
  Companions companions(path, {});
  const MeshFile file{path, {reinterpret_cast<const char*>(data), size}, companions};
  try {
    if (file.path.ends_with(".mtl")) {
      read_mtl(file);
      return 0;
    }
    for (const Mesh& mesh : read_asset(file, {NormalSource::file, 40}).meshes) {
      if (mesh.topology != Topology::faces) continue;
      face_values(mesh);
      if (!mesh.vertices.uv.empty()) generate_tangents(mesh, 0);
    }
  } catch (const Error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
