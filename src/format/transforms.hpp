// A transforms.json, as NeRF's Blender loader and nerfstudio read it. Its matrices take an OpenGL camera to
// the world, and the centre of its top left pixel is (0.5, 0.5), where OpenCV's is (0, 0).
#pragma once

#include "format/document.hpp"
#include "scene/view.hpp"

namespace headlight {

/// An axis of the file's cameras. Frames take the file's size unless `keep_size`, or unless it gives none.
Sweep cameras_sweep(const std::string& path, const Scene& scene, bool keep_size,
                    std::vector<std::string>& warnings);

struct TakenView {
  std::string image;
  std::string depth;  // its layer's file, if it has one
  View view;          // in perspective
  glm::ivec2 size;
  glm::dmat4 fit;  // from the mesh file's coordinates to the world's
};

constexpr std::string_view transforms_opening = "{\n  \"generator\": \"headlight\"";

/// For a file at `path`.
std::string transforms_text(const std::string& path, const std::vector<TakenView>& views);

}  // namespace headlight
