#include "plan/planned_images.hpp"

#include <algorithm>
#include <span>

#include "base/input_file.hpp"
#include "image/encode.hpp"
#include "plan/sheet_design.hpp"

namespace headlight {
namespace {

Placeholders placeholders_of(const Input& input) {
  return {{"name", without_climbing(input.name)},
          {"path", input.path.empty() ? without_climbing(input.name) : input.path},
          {"ext", fs::path(input.argument).extension().string().erase(0, 1)}};
}

/// Names the file that starts at `frame`. All its frames have the same steps on the first `axes` axes and,
/// with `one_input`, the same input, so only those can be placeholders. An empty `pattern` gives the default
/// name, which has "_AXIS-LABEL" for each of those axes.
OutputName name_output(const Plan& plan, const std::string& pattern, std::size_t frame, bool one_input,
                       std::size_t axes, std::size_t index) {
  const Input& input = plan.input_of(frame);
  Placeholders values = one_input ? placeholders_of(input) : Placeholders();
  values.emplace_back("index", fmt::format("{:04}", index));
  std::string suffix;
  if (one_input && plan.request.grid && plan.inputs.size() > 1) suffix = "_input-" + file_label(input.name);
  const std::vector<AxisPosition> parameters = plan.parameters(frame);
  for (const AxisPosition& parameter : std::span(parameters).first(std::min(axes, parameters.size()))) {
    const std::string& axis = parameter.axis->name;
    values.emplace_back(axis, file_label(parameter.step->label));
    suffix += fmt::format("_{}-{}", axis.empty() ? "axis" : file_label(axis), values.back().second);
  }
  if (pattern.empty())
    return {fmt::format("{}{}.png", plan.request.grid ? "grid" : without_climbing(input.name), suffix)};
  OutputName output = expand_template(pattern, values);
  if (!image_format_of(output.path))
    throw bad_input("{}: an image's name must end in .png, .jpg, .webp, .gif or .npy", pattern);
  output.named_by_user = true;
  return output;
}

bool has_placeholder(const std::string& pattern, const std::string& name) {
  return pattern.contains("{" + name + "}");
}

/// How many axes, from the first, the template tells apart. An animation runs over the rest.
std::size_t count_named_axes(const SweptScene& swept) {
  std::size_t named = swept.axes.size();
  while (named > 0 && !has_placeholder(swept.pattern, swept.axes[named - 1].name)) --named;
  return named;
}

/// How many frames the axes after the first `axes` multiply into.
std::size_t frames_after(const SweptScene& swept, std::size_t axes) {
  std::size_t frames = 1;
  for (const Axis& axis : std::span(swept.axes).subspan(axes)) frames *= axis.steps.size();
  return frames;
}

/// A GIF is always an animation. A WebP is one only if its template gives several frames one name.
bool is_animation(const SweptScene& swept) {
  const std::optional<ImageFormat> format = image_format_of(swept.pattern);
  if (format == ImageFormat::gif && swept.document.output.fps > 50)
    throw bad_input("output.fps: {} is past the limit of 50 for a GIF; use .webp", swept.document.output.fps);
  return format == ImageFormat::gif ||
         (format == ImageFormat::webp && !has_placeholder(swept.pattern, "index") &&
          frames_after(swept, count_named_axes(swept)) > 1);
}

std::string name_transforms(const std::string& pattern, const Input& input, bool has_own_images) {
  if (!has_own_images || input.swept->orthographic)
    throw bad_input("--transforms needs a perspective camera, and a file for each frame from -o");
  std::string path = expand_template(pattern, placeholders_of(input)).path;
  if (extension_of(path) != ".json") throw bad_input("--transforms {}: its name must end in .json", pattern);
  return path;
}

void require_layers_have_a_place(const Input& input, bool has_own_images) {
  if (input.swept->layered && !has_own_images) {
    throw bad_input(
        "{}: output.layers are written beside each frame's own image, so they need a file for each frame "
        "from -o (for grid, from --cells)",
        input.argument);
  }
}

}  // namespace

void resolve_paths(Plan& plan) {
  const std::string grid_patterns =
      plan.request.grid ? first_good(plan).swept->pattern + plan.request.cells : "";
  for (Input& input : plan.inputs) {
    if (input.error || input.argument == "-" || (input.mesh && std::holds_alternative<Shape>(*input.mesh)))
      continue;
    const std::string patterns =
        plan.request.grid ? grid_patterns : input.swept->pattern + plan.request.transforms;
    if (!has_placeholder(patterns, "path")) continue;
    try {
      input.path = path_below(input.argument, plan.request.root);
    } catch (const Error& error) {
      input.error = error;
    }
  }
}

void plan_images(Plan& plan) {
  for (const Input& input : plan.inputs) {
    if (input.error) {
      plan.images.push_back({PlannedImage::Kind::image, {}, input.first_frame, input.frames, input.error});
      continue;
    }
    const std::string& pattern = input.swept->pattern;
    require_encodable(pattern, input.swept->largest);
    const bool animated = is_animation(*input.swept);
    const bool has_own_images = !animated && pattern != "-";
    require_layers_have_a_place(input, has_own_images);
    if (animated && !input.swept->one_size)
      throw bad_input("{}: the frames of an animation must all have one size", input.argument);
    const auto kind = animated ? PlannedImage::Kind::animation : PlannedImage::Kind::image;
    const std::size_t axes = animated ? count_named_axes(*input.swept) : input.swept->axes.size();
    const std::size_t count = frames_after(*input.swept, axes);
    for (std::size_t index = 0; index < input.frames; index += count) {
      const std::size_t frame = input.first_frame + index;
      const OutputName output = name_output(plan, pattern, frame, true, axes, index / count);
      plan.images.push_back({kind, output, frame, count});
      if (index == 0 && !plan.request.transforms.empty())
        plan.images.back().transforms = name_transforms(plan.request.transforms, input, has_own_images);
    }
  }
}

void plan_sheets(Plan& plan) {
  const Input& first = first_good(plan);
  require_layers_have_a_place(first, !plan.request.cells.empty());
  const std::vector<SheetAxis> axes = grid_axes(plan);
  const std::size_t leading = axes.size() - std::min<std::size_t>(axes.size(), 2);
  std::size_t cells = 1;
  for (const SheetAxis& axis : std::span(axes).subspan(leading)) cells *= axis.labels.size();
  const bool several = plan.inputs.size() > 1;
  const std::string& pattern = first.swept->pattern;
  for (std::size_t frame = 0; frame < plan.frames; frame += cells) {
    const OutputName output = name_output(plan, pattern, frame, !several || leading > 0,
                                          leading - (several && leading > 0 ? 1 : 0), frame / cells);
    plan.images.push_back({PlannedImage::Kind::sheet, output, frame, cells});
  }
  const SheetLayout layout = lay_out(sheet_design(plan, plan.images[0]));  // refuses one that is too large
  require_encodable(pattern, layout.size);
  require_encodable(plan.request.cells, layout.cell);
  for (std::size_t frame = 0; frame < plan.frames && !plan.request.cells.empty(); ++frame) {
    const Input& input = plan.input_of(frame);
    plan.cells.push_back(input.error ? OutputName{}
                                     : name_output(plan, plan.request.cells, frame, true, SIZE_MAX,
                                                   frame - input.first_frame));
  }
}

}  // namespace headlight
