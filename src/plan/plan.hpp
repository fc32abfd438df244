// Every frame of a run and the files that they go to, settled before anything is drawn.
#pragma once

#include <span>

#include "plan/inputs.hpp"
#include "plan/output_names.hpp"
#include "render/world/world.hpp"

namespace headlight {

/// One image file, made from consecutive frames.
struct PlannedImage {
  enum class Kind { image, sheet, animation };
  Kind kind = Kind::image;
  OutputName output;  // empty for an input with an error
  std::size_t first = 0;
  std::size_t count = 1;
  std::optional<Error> refusal = {};  // why it must not be written
  std::string transforms = {};        // with --transforms, an input's first image brings that file with it

  [[nodiscard]] std::size_t end() const { return first + count; }
};

/// Where a frame stands on one axis.
struct AxisPosition {
  const Axis* axis;
  const Step* step;
};

struct Plan {
  Request request;
  std::vector<Input> inputs;
  std::size_t frames = 0;
  std::vector<PlannedImage> images;
  std::vector<OutputName> cells;  // by frame, with --cells; empty for an input with an error
  std::size_t first_image = 0;    // this shard has the images from here to end_image
  std::size_t end_image = 0;
  std::shared_ptr<const Image> against;  // with --against
  std::string timings;                   // empty for none
  std::string hash;
  std::vector<PlacedMesh> all_outlines;  // with --same-camera: what every frame is fitted to, with Y up
  Sphere round_all;                      // with --same-camera: the sphere round them all

  [[nodiscard]] std::span<const PlannedImage> shard_images() const {
    return std::span(images).subspan(first_image, end_image - first_image);
  }
  [[nodiscard]] const Input& input_of(std::size_t frame) const;
  [[nodiscard]] std::span<const Input> inputs_of(const PlannedImage& planned) const {
    return {&input_of(planned.first), &input_of(planned.end() - 1) + 1};
  }
  [[nodiscard]] Scene scene(std::size_t frame) const;
  [[nodiscard]] std::vector<AxisPosition> parameters(std::size_t frame) const;

  /// Names a frame by its steps, such as "ks=0.4 shininess=64". The input comes first if there are several
  /// inputs or no axes.
  [[nodiscard]] std::string frame_name(std::size_t frame) const;

  /// The file that holds this frame alone, if there is one.
  [[nodiscard]] const OutputName* own_image(const PlannedImage& planned, std::size_t frame) const;

  /// The layers of the frame's own image.
  [[nodiscard]] std::vector<OutputName> layer_files(const PlannedImage& planned, std::size_t frame) const;

  /// Every file that making the image writes.
  [[nodiscard]] std::vector<OutputName> files_of(const PlannedImage& planned) const;
};

Plan make_plan(Request request);

}  // namespace headlight
