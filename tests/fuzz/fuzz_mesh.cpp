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
    const PosableAsset asset = read_asset(file, {NormalSource::file, {40}});
    const Clip* clip = asset.raw.rig.clips.empty() ? nullptr : asset.raw.rig.clips.data();
    for (const Instance& instance : pose_asset(asset, clip, 0.4, nullptr).instances) {
      const Mesh& mesh = *instance.mesh;
      if (mesh.topology != Topology::faces) continue;
      face_values(mesh);
      if (!mesh.vertices.uv.empty()) generate_tangents(mesh, 0);
    }
  } catch (const Error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
