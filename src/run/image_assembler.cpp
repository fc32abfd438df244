#include "run/image_assembler.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/input_file.hpp"
#include "image/difference_sheet.hpp"
#include "image/encode.hpp"
#include "output/layers.hpp"
#include "plan/sheet_design.hpp"
#include "run/references.hpp"
#include "run/sheet_warnings.hpp"

namespace headlight {

ImageAssembler::ImageAssembler(const Plan& plan, const PlannedImage& planned, RunLog& log)
    : plan_(plan),
      planned_(planned),
      log_(log),
      stamps_(planned.count),
      frames_left_(planned.count),
      animation_(planned.output.path) {}

void ImageAssembler::prepare_sheet() {
  const std::scoped_lock lock(mutex_);
  if (planned_.kind != PlannedImage::Kind::sheet || layout_) return;
  design_ = sheet_design(plan_, planned_);
  SheetLayout layout = lay_out(design_);
  sheet_ = blank_sheet(layout, design_.transparent);
  layout_ = std::move(layout);
}

void ImageAssembler::add(std::size_t frame, const Scene& scene, const RenderedFrame& rendered,
                         std::uint64_t inputs_hash) {
  if (rendered.failure) return fail(frame, *rendered.failure);
  log_.add_times(frame, rendered.times.passes, rendered.times.cpu);
  log_.set_triangles(frame, rendered.triangles);
  Stamp stamp{inputs_hash};
  if (!rendered.warnings.empty()) stamp.warned = Warned::of_files;
  if (!rendered.picture_warning.empty()) stamp.warned = Warned::of_picture;
  try {
    log_.warn_of_frame(frame, rendered.warnings, rendered.picture_warning);
    if (plan_.own_image(planned_, frame) != nullptr) write_own_files(frame, scene, rendered, stamp);
    if (planned_.kind == PlannedImage::Kind::sheet) place_cell(frame - planned_.first, rendered.image);
    // After a failure the animation cannot be written, and its later frames would only pile up in memory.
    if (planned_.kind == PlannedImage::Kind::animation && !has_failure_) {
      const Stopwatch watch;
      animation_.add(frame - planned_.first, rendered.image, scene.output.fps);
      log_.add_times(frame, {}, {{"encode", watch.ms()}});
    }
  } catch (...) {
    return fail(frame, current_error());
  }
  count_as_done(frame, stamp);
}

void ImageAssembler::fail(std::size_t frame, const Error& error) {
  has_failure_ = true;
  log_.fail(frame, 1, error);
  count_as_done(frame, std::nullopt);
}

// The image goes last, so that its stamp can vouch for the layers too.
void ImageAssembler::write_own_files(std::size_t frame, const Scene& scene, const RenderedFrame& rendered,
                                     Stamp stamp) {
  const OutputName& image = *plan_.own_image(planned_, frame);
  const Stopwatch watch;
  stamp.layers = write_layers(image.path, scene, rendered, stamp.text());
  if (!scene.output.layers.empty()) log_.add_times(frame, {}, {{"encode", watch.ms()}});
  write_image(image, rendered.image, stamp, frame, 1);
  for (const OutputName& layer : plan_.layer_files(planned_, frame))
    check_reference(plan_, log_, layer, frame, 1);
}

void ImageAssembler::write_image(const OutputName& output, const Image& image,
                                 const std::optional<Stamp>& stamp, std::size_t first, std::size_t count) {
  const ImageFormat format = *image_format_of(output.path);
  const Stopwatch watch;
  const std::string bytes = encode_image(image, format, stamp ? stamp->text() : "");
  const double encoded = watch.ms();
  write_file(output.path, bytes);
  log_.add_times(first + count - 1, {}, {{"encode", encoded}, {"write", watch.ms() - encoded}});
  log_.mark(first, count, Status::ok);
  if (!stamp) return;  // a sheet with failed cells must never become a reference
  check_reference(plan_, log_, output, first, count, format == ImageFormat::png ? &image : nullptr,
                  &image == &sheet_ ? &*layout_ : nullptr);
}

// Cells never overlap, so pasting one needs no lock.
void ImageAssembler::place_cell(std::size_t index, const Image& image) {
  prepare_sheet();
  sheet_.paste(image, layout_->corner(index) + (layout_->cell - image.size()) / 2);
}

void ImageAssembler::count_as_done(std::size_t frame, const std::optional<Stamp>& stamp) {
  log_.advance();
  {
    const std::scoped_lock lock(mutex_);
    stamps_[frame - planned_.first] = stamp.value_or(Stamp());
    if (!stamp) failed_.insert(frame - planned_.first);
    if (--frames_left_ > 0 || planned_.kind == PlannedImage::Kind::image || failed_.size() == planned_.count)
      return;
  }
  try {
    write_sheet_or_animation();
  } catch (...) {
    log_.fail(planned_.first, planned_.count, current_error());
  }
}

void ImageAssembler::compare_cells() {
  std::vector<std::size_t> drawn;
  for (std::size_t index = 0; index < planned_.count; ++index) {
    if (!failed_.contains(index)) drawn.push_back(index);
  }
  const ClosestCell closest = show_differences(sheet_, *layout_, drawn, *plan_.against);
  log_.add_closest(planned_.first + closest.index, closest.psnr);
}

void ImageAssembler::write_sheet_or_animation() {
  std::optional<Stamp> stamp;
  if (failed_.empty()) stamp = combined_stamp(plan_, planned_, layout_, stamps_);
  if (planned_.kind == PlannedImage::Kind::sheet) {
    // Blank cells are bound to be alike, and each has had its own warning.
    const bool all_blank =
        std::ranges::count(stamps_, Warned::of_picture, &Stamp::warned) == std::ssize(stamps_);
    const std::vector<std::string> warnings =
        warnings_about(sheet_, design_, *layout_, failed_.empty() && !all_blank);
    log_.warn_of_frame(planned_.first, warnings);
    if (stamp && !warnings.empty()) stamp->warned = Warned::of_picture;
    if (plan_.against) compare_cells();
    for (const std::size_t index : failed_) place_cell(index, failed_cell(layout_->cell));
    return write_image(planned_.output, sheet_, stamp, planned_.first, planned_.count);
  }
  if (!stamp)
    throw bad_input("{} was not written, because {} of its frames failed", planned_.output.path,
                    failed_.size());
  animation_.commit(*stamp);
  log_.mark(planned_.first, planned_.count, Status::ok);
  check_reference(plan_, log_, planned_.output, planned_.first, planned_.count);
}

Stamp combined_stamp(const Plan& plan, const PlannedImage& planned, const std::optional<SheetLayout>& layout,
                     const std::vector<Stamp>& frame_stamps) {
  Hash hash;
  Warned warned = Warned::no;
  for (const Stamp& stamp : frame_stamps) {
    hash.add_value(stamp.inputs);
    warned = std::max(warned, stamp.warned);
  }
  if (planned.kind == PlannedImage::Kind::animation) {
    hash.add_value(plan.scene(planned.first).output.fps);
  } else {
    hash.add_value(layout->size).add_value(layout->pitch);
    for (const Label& label : layout->labels) hash.add(label.text);
    if (!layout->font.empty()) hash.add(read_regular_file(layout->font));
    if (plan.against) hash.add(plan.request.against);
  }
  return {hash.value(), 0, warned};
}

}  // namespace headlight
