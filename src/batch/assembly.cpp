#include "batch/assembly.hpp"

#include <algorithm>
#include <span>

#include "base/hash.hpp"
#include "base/input_file.hpp"
#include "batch/sheets.hpp"
#include "format/write.hpp"
#include "image/encode.hpp"
#include "image/gif.hpp"

namespace headlight {
namespace {

std::string encode_layer(Layer layer, const Scene& scene, const Rendered& rendered,
                         const std::string& stamp) {
  const glm::ivec2 size = rendered.image.size();
  if (layer == Layer::depth) return encode_npy(std::as_bytes(std::span(rendered.depth)), size, "<f4");
  if (layer == Layer::id) return encode_npy(std::as_bytes(std::span(rendered.ids)), size, "<u4");
  if (layer == Layer::normal) return encode_image(rendered.normals, ImageFormat::png, stamp);
  if (layer == Layer::camera) return camera_text(explicit_camera(rendered.view, size, scene.camera));
  Image mask(size, 1);
  std::transform(rendered.ids.begin(), rendered.ids.end(), mask.bytes().begin(),
                 [](std::uint32_t id) { return id != 0 ? 255 : 0; });
  return encode_image(mask, ImageFormat::png, stamp);
}

/// GIF counts in hundredths of a second, so the rounding is spread over the frames.
int centiseconds_of(std::size_t frame, double fps) {
  const auto start_of = [&](std::size_t index) {
    return std::lround(100 * static_cast<double>(index) / fps);
  };
  return static_cast<int>(start_of(frame + 1) - start_of(frame));
}

}  // namespace

Assembly::Assembly(const Plan& plan, const Product& product, Ledger& ledger)
    : plan_(plan), product_(product), ledger_(ledger), stamps_(product.count), missing_(product.count) {}

void Assembly::prepare() {
  const std::scoped_lock lock(mutex_);
  if (product_.kind != Product::Kind::sheet || layout_) return;
  const SheetDesign design = sheet_design(plan_, product_);
  SheetLayout layout = lay_out(design);
  sheet_ = blank_sheet(layout, design.transparent);
  layout_ = std::move(layout);
}

void Assembly::add(std::size_t frame, const Scene& scene, const Rendered& rendered,
                   const std::string& stamp) {
  const std::size_t index = frame - product_.first;
  ledger_.add_times(frame, rendered.times.passes, rendered.times.cpu);
  try {
    if (const OutputPath* own = plan_.own_image(product_, frame)) {
      // The image goes last, so that its stamp vouches for the layers too.
      const Stopwatch watch;
      for (const Layer layer : scene.output.layers)
        write_file(layer_path(own->path, layer), encode_layer(layer, scene, rendered, stamp));
      if (!scene.output.layers.empty()) ledger_.add_times(frame, {}, {{"encode", watch.ms()}});
      write_image(*own, rendered.image, stamp, frame, 1);
    }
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
  count_in(frame - product_.first, "");
}

void Assembly::write_image(const OutputPath& output, const Image& image, const std::string& stamp,
                           std::size_t first, std::size_t count) {
  const ImageFormat format = *image_format_of(output.path);
  const Stopwatch watch;
  const std::string bytes = encode_image(image, format, stamp);
  const double encoded = watch.ms();
  write_file(output.path, bytes);
  ledger_.add_times(first + count - 1, {}, {{"encode", encoded}, {"write", watch.ms() - encoded}});
  ledger_.mark(first, count, Status::ok);
  if (stamp.empty()) return;  // a sheet with marked cells must never become a reference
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
    animation_.emplace(product_.output.path).write(gif_header(animation_size_, stamp_comment(Hash().hex())));
  }
  early_frames_[index] = std::move(bytes);
  for (; early_frames_.contains(appended_); ++appended_)
    animation_->write(early_frames_.extract(appended_).mapped());
}

void Assembly::count_in(std::size_t index, const std::string& stamp) {
  ledger_.advance();
  {
    const std::scoped_lock lock(mutex_);
    stamps_[index] = stamp;
    spoilt_ = spoilt_ || stamp.empty();
    if (--missing_ > 0 || product_.kind == Product::Kind::image) return;
  }
  try {
    complete();
  } catch (...) {
    ledger_.fail(product_.first, product_.count, current_error());
  }
}

void Assembly::complete() {
  const auto failures = static_cast<std::size_t>(std::count(stamps_.begin(), stamps_.end(), ""));
  if (failures == product_.count) return;
  const std::string stamp = failures == 0 ? product_stamp(plan_, product_, stamps_) : "";
  if (product_.kind == Product::Kind::sheet) {
    for (std::size_t index = 0; index < product_.count; ++index) {
      if (stamps_[index].empty()) place_cell(index, failed_cell(layout_->cell));
    }
    return write_image(product_.output, sheet_, stamp, product_.first, product_.count);
  }
  if (failures > 0)
    throw bad_input("{} was not written, because {} of its frames failed", product_.output.path, failures);
  animation_->write({&gif_trailer, 1});
  animation_->rewrite_start(gif_header(animation_size_, stamp_comment(stamp)));
  animation_->commit();
  ledger_.mark(product_.first, product_.count, Status::ok);
  check_reference(plan_, ledger_, product_.output, product_.first, product_.count, nullptr, nullptr);
}

std::string product_stamp(const Plan& plan, const Product& product,
                          const std::vector<std::string>& frame_stamps) {
  if (product.kind == Product::Kind::image) return frame_stamps[0];
  Hash hash;
  for (const std::string& stamp : frame_stamps) hash.add(stamp);
  if (product.kind == Product::Kind::animation)
    return hash.add_value(plan.scene(product.first).output.fps).hex();
  const SheetLayout layout = lay_out(sheet_design(plan, product));
  hash.add_value(layout.size).add_value(layout.pitch);
  for (const Label& label : layout.labels) hash.add(label.text);
  return hash.hex();
}

void check_reference(const Plan& plan, Ledger& ledger, const OutputPath& output, std::size_t first,
                     std::size_t count, const Image* pixels, const SheetLayout* layout) {
  const ReferenceOptions& options = plan.request.reference;
  if (options.folder.empty()) return;
  const Stopwatch watch;
  ledger.record(first, count,
                judge({fs::path(options.folder) / output.relative(), output.path, pixels, output.relative(),
                       layout, count},
                      options));
  ledger.add_times(first + count - 1, {}, {{"compare", watch.ms()}});
}

}  // namespace headlight
