// From a scene and the options to its axes and frames.
#pragma once

#include <set>

#include "format/sweep.hpp"
#include "plan/request.hpp"

namespace headlight {

/// Mesh inputs of one format share a scene. Its mesh's path is this placeholder, followed by their extension.
constexpr std::string_view stand_in = "<input>";

/// Empty unless the first object is a mesh file.
std::string first_mesh_path(const Scene& scene);

/// A scene and its sweep, every frame of which is valid. Mesh inputs share one.
struct SweptScene {
  Document document;
  std::vector<Axis> axes;
  std::size_t frames = 1;
  std::string pattern;          // the template of its images' names; empty for the default
  std::set<std::string> files;  // that any frame names
  glm::ivec2 largest{0};        // of the frames' sizes
  bool one_size = true;
  bool one_format = true;        // "auto" values come out alike in every frame
  bool same_body_colors = true;  // each material has the same `body_colors` in every frame
  InputSet model_inputs = 0;     // that any frame's lighting model reads
  bool transparent = false;      // in any frame
  bool orthographic = false;     // in any frame
  bool layered = false;          // any frame has data layers
  std::uint64_t hash = 0;
  std::vector<std::string> warnings;  // about options that do less than they seem to

  /// Which step of each axis a frame is on.
  [[nodiscard]] std::vector<std::size_t> steps_of(std::size_t frame) const;

  /// These two replace "auto" values with their results. The document keeps them if they differ by frame.
  [[nodiscard]] Scene scene(std::size_t frame) const;
  [[nodiscard]] Document settled_document() const;
};

/// `mesh` is the path that the placeholder stands for, where the scene is for one input alone. With
/// `has_pbr_materials`, a lighting model of "auto" is pbr whatever the mesh's format.
std::shared_ptr<const SweptScene> make_swept_scene(Document document, const Request& request,
                                                   const std::string& mesh, bool has_pbr_materials);

}  // namespace headlight
