// From rendered frames to the files of one planned image: a single frame, a sheet or an animation.
#pragma once

#include "output/animation_writer.hpp"
#include "render/rendered_frame.hpp"
#include "run/run_log.hpp"

namespace headlight {

/// Takes the frames in any order and from any thread, and writes the image when the last is in. Each frame is
/// either added or failed, once. Neither throws: what goes wrong is put in the log.
class ImageAssembler {
 public:
  ImageAssembler(const Plan& plan, const PlannedImage& planned, RunLog& log);

  /// Draws a sheet's paper and labels, if that has not been done. Calling it early saves the first cell the
  /// wait.
  void prepare_sheet();

  void add(std::size_t frame, const Scene& scene, const RenderedFrame& rendered, std::uint64_t inputs_hash);
  void fail(std::size_t frame, const Error& error);

 private:
  void write_own_files(std::size_t frame, const Scene& scene, const RenderedFrame& rendered, Stamp stamp);
  void write_image(const OutputName& output, const Image& image, const std::optional<Stamp>& stamp,
                   std::size_t first, std::size_t count);
  void place_cell(std::size_t index, const Image& image);
  void count_as_done(std::size_t frame, const std::optional<Stamp>& stamp);
  void compare_cells();
  void write_sheet_or_animation();

  const Plan& plan_;
  const PlannedImage& planned_;
  RunLog& log_;
  std::mutex mutex_;
  std::vector<Stamp> stamps_;
  std::set<std::size_t> failed_;  // counted from the image's first frame
  std::atomic<bool> has_failure_ = false;
  std::size_t frames_left_;
  SheetDesign design_;
  std::optional<SheetLayout> layout_;
  Image sheet_;
  AnimationWriter animation_;
};

/// A sheet's or animation's stamp, from its frames'. Only a sheet has a `layout`.
Stamp combined_stamp(const Plan& plan, const PlannedImage& planned, const std::optional<SheetLayout>& layout,
                     const std::vector<Stamp>& frame_stamps);

}  // namespace headlight
