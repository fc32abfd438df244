#include "batch/assembly.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/input_file.hpp"
#include "batch/layer_files.hpp"
#include "batch/sheets.hpp"
#include "image/encode.hpp"
#include "image/gif.hpp"

namespace headlight {
namespace {

/// GIF counts in hundredths of a second, so the rounding is spread over the frames.
int centiseconds_of(std::size_t frame, double fps) {
  const auto start_of = [&](std::size_t index) {
    return std::lround(100 * static_cast<double>(index) / fps);
  };
  return static_cast<int>(start_of(frame + 1) - start_of(frame));
}

}  // namespace

Assembly::Assembly(const Plan& plan, const Product& product, Ledger& ledger)
    : plan_(plan),
      product_(product),
      ledger_(ledger),
      stamps_(product.count),
      failed_(product.count),
      missing_(product.count) {}

void Assembly::prepare() {
  const std::scoped_lock lock(mutex_);
  if (product_.kind != Product::Kind::sheet || layout_) return;
  const SheetDesign design = sheet_design(plan_, product_);
  SheetLayout layout = lay_out(design);
  sheet_ = blank_sheet(layout, design.transparent);
  layout_ = std::move(layout);
}

void Assembly::add(std::size_t frame, const Scene& scene, const Rendered& rendered,
                   std::uint64_t inputs_hash) {
  if (rendered.failure) return fail(frame, *rendered.failure);
  const std::size_t index = frame - product_.first;
  ledger_.add_times(frame, rendered.times.passes, rendered.times.cpu);
  Stamp stamp{inputs_hash};
  if (!rendered.warnings.empty()) stamp.warned = Warned::of_files;
  if (!rendered.blankness.reason.empty()) stamp.warned = Warned::of_picture;
  try {
    ledger_.warn_of_frame(frame, rendered.warnings, rendered.blankness.reason);
    if (plan_.own_image(product_, frame) != nullptr) write_own_files(frame, scene, rendered, stamp);
    if (product_.kind == Product::Kind::sheet) place_cell(index, rendered.image);
    if (product_.kind == Product::Kind::animation)
      append_to_animation(index, rendered.image, scene.output.fps);
  } catch (...) {
    return fail(frame, current_error());
  }
  count_in(index, stamp);
}

void Assembly::fail(std::size_t frame, const Error& error) {
  ledger_.fail(frame, 1, error);
  count_in(frame - product_.first, std::nullopt);
}

// The image goes last, so that its stamp can vouch for the layers too.
void Assembly::write_own_files(std::size_t frame, const Scene& scene, const Rendered& rendered, Stamp stamp) {
  const OutputPath& image = *plan_.own_image(product_, frame);
  const Stopwatch watch;
  Hash layers;
  for (const Layer layer : scene.output.layers) {
    const std::string bytes = encode_layer(layer, scene, rendered, stamp.text());
    write_file(layer_path(image.path, layer), bytes);
    layers.add(bytes);
  }
  if (!scene.output.layers.empty()) ledger_.add_times(frame, {}, {{"encode", watch.ms()}});
  stamp.layers = layers.value();
  write_image(image, rendered.image, stamp, frame, 1);
  if (plan_.request.reference.folder.empty()) return;
  for (const OutputPath& layer : plan_.layer_files(product_, frame))
    check_reference(plan_, ledger_, layer, frame, 1, nullptr, nullptr);
}

void Assembly::write_image(const OutputPath& output, const Image& image, const std::optional<Stamp>& stamp,
                           std::size_t first, std::size_t count) {
  const ImageFormat format = *image_format_of(output.path);
  const Stopwatch watch;
  const std::string bytes = encode_image(image, format, stamp ? stamp->text() : "");
  const double encoded = watch.ms();
  write_file(output.path, bytes);
  ledger_.add_times(first + count - 1, {}, {{"encode", encoded}, {"write", watch.ms() - encoded}});
  ledger_.mark(first, count, Status::ok);
  if (!stamp) return;  // a sheet with marked cells must never become a reference
  check_reference(plan_, ledger_, output, first, count, format == ImageFormat::png ? &image : nullptr,
                  &output == &product_.output && layout_ ? &*layout_ : nullptr);
}

void Assembly::place_cell(std::size_t index, const Image& image) {
  prepare();
  sheet_.paste(
      image, layout_->corner(index) + (layout_->cell - image.size()) / 2);  // cells never overlap, so no lock
}

void Assembly::append_to_animation(std::size_t index, const Image& image, double fps) {
  const Stopwatch watch;
  std::string bytes = gif_frame(image, centiseconds_of(index, fps));
  ledger_.add_times(product_.first + index, {}, {{"encode", watch.ms()}});
  const std::scoped_lock lock(mutex_);
  if (spoilt_) return;
  if (!animation_) {
    animation_size_ = image.size();
    animation_.emplace(product_.output.path)
        .write(gif_header(animation_size_, stamp_comment(Stamp().text())));
  }
  early_frames_[index] = std::move(bytes);
  for (; early_frames_.contains(appended_); ++appended_)
    animation_->write(early_frames_.extract(appended_).mapped());
}

void Assembly::count_in(std::size_t index, const std::optional<Stamp>& stamp) {
  ledger_.advance();
  {
    const std::scoped_lock lock(mutex_);
    stamps_[index] = stamp.value_or(Stamp());
    failed_[index] = !stamp;
    spoilt_ = spoilt_ || !stamp;
    if (--missing_ > 0 || product_.kind == Product::Kind::image) return;
  }
  try {
    complete();
  } catch (...) {
    ledger_.fail(product_.first, product_.count, current_error());
  }
}

void Assembly::complete() {
  const auto failures = static_cast<std::size_t>(std::count(failed_.begin(), failed_.end(), true));
  if (failures == product_.count) return;
  std::optional<Stamp> stamp;
  if (failures == 0) stamp = product_stamp(plan_, product_, stamps_);
  if (product_.kind == Product::Kind::sheet) {
    for (std::size_t index = 0; index < product_.count; ++index) {
      if (failed_[index]) place_cell(index, failed_cell(layout_->cell));
    }
    return write_image(product_.output, sheet_, stamp, product_.first, product_.count);
  }
  if (failures > 0)
    throw bad_input("{} was not written, because {} of its frames failed", product_.output.path, failures);
  animation_->write({&gif_trailer, 1});
  animation_->rewrite_start(gif_header(animation_size_, stamp_comment(stamp->text())));
  animation_->commit();
  ledger_.mark(product_.first, product_.count, Status::ok);
  check_reference(plan_, ledger_, product_.output, product_.first, product_.count, nullptr, nullptr);
}

Stamp product_stamp(const Plan& plan, const Product& product, const std::vector<Stamp>& frame_stamps) {
  Hash hash;
  Warned warned = Warned::no;
  for (const Stamp& stamp : frame_stamps) {
    hash.add_value(stamp.inputs);
    warned = std::max(warned, stamp.warned);
  }
  if (product.kind == Product::Kind::animation) {
    hash.add_value(plan.scene(product.first).output.fps);
  } else {
    const SheetLayout layout = lay_out(sheet_design(plan, product));
    hash.add_value(layout.size).add_value(layout.pitch);
    for (const Label& label : layout.labels) hash.add(label.text);
  }
  return {hash.value(), 0, warned};
}

void check_reference(const Plan& plan, Ledger& ledger, const OutputPath& output, std::size_t first,
                     std::size_t count, const Image* pixels, const SheetLayout* layout) {
  const ReferenceOptions& options = plan.request.reference;
  if (options.folder.empty()) return;
  const Stopwatch watch;
  Verdict verdict = judge(
      {output.namesake_in(options.folder), output.path, pixels, output.relative(), layout, count}, options);
  if (std::string& problem = verdict.comparison.problem; !problem.empty() && layer_named(output.path))
    problem.insert(0, output.path + ": ");
  ledger.record(first, count, verdict);
  ledger.add_times(first + count - 1, {}, {{"compare", watch.ms()}});
}

}  // namespace headlight
