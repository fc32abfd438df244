// From the inputs as typed to scenes with their axes.
#pragma once

#include "base/error.hpp"
#include "format/sweep.hpp"
#include "plan/request.hpp"

namespace headlight {

/// A scene and its sweep, every frame of which is valid. Mesh inputs share one.
struct SweptScene {
  Document document;
  std::vector<Axis> axes;
  std::size_t frames = 1;
  std::string pattern;             // the template of its images' names; empty for the default
  std::vector<std::string> files;  // that any frame names
  glm::ivec2 largest{0};           // of the frames' sizes
  bool one_size = true;
  bool one_format = true;     // "auto" values come out alike in every frame
  InputSet model_inputs = 0;  // that any frame's lighting model reads
  bool transparent = false;   // in any frame
  bool orthographic = false;  // in any frame
  bool layered = false;       // any frame has data layers
  std::uint64_t hash = 0;
  std::vector<std::string> warnings;  // about options that do less than they seem to

  /// Which step of each axis a frame is on.
  [[nodiscard]] std::vector<std::size_t> steps_of(std::size_t frame) const;
};

struct Input {
  std::string argument;
  std::string name;                         // its stem
  std::shared_ptr<const SweptScene> swept;  // may be null if there is an error
  std::optional<MeshSource> mesh;           // stands in the scene's objects.0.mesh
  std::optional<Error> error;
  std::string path = {};        // what {path} stands for, where that is not its name
  std::size_t first_frame = 0;  // in the plan
  std::size_t frames = 1;

  [[nodiscard]] Document document() const;
  [[nodiscard]] Scene scene(std::size_t frame) const;
};

/// A bad input gets an error of its own. Throws only if every input is bad in the same way.
std::vector<Input> resolve_inputs(const Request& request);

/// Replaces each folder with the mesh files below it, in sorted order. Hidden files and folders are left out.
std::vector<std::string> with_folders_opened(const std::vector<std::string>& inputs);

/// The inputs in a --from file: one a line, without blank lines and # comments.
std::vector<std::string> read_input_list(const std::string& path);

}  // namespace headlight
