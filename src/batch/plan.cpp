#include "batch/plan.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "image/encode.hpp"

namespace headlight {
namespace {

const Input& first_good(const Plan& plan) {
  const auto good =
      std::find_if(plan.inputs.begin(), plan.inputs.end(), [](const Input& input) { return !input.error; });
  if (good == plan.inputs.end()) throw Error(*plan.inputs[0].error);
  return *good;
}

/// The axes of a grid. Several inputs form the first.
std::vector<SheetAxis> grid_axes(const Plan& plan) {
  std::vector<SheetAxis> axes;
  if (plan.inputs.size() > 1) {
    // Each is labelled by the shortest of its names that no other input shares.
    const auto file_name = [](const Input& input) { return fs::path(input.argument).filename().string(); };
    std::map<std::string, int> stems;
    std::map<std::string, int> file_names;
    for (const Input& input : plan.inputs) {
      ++stems[input.name];
      ++file_names[file_name(input)];
    }
    SheetAxis& axis = axes.emplace_back();
    for (const Input& input : plan.inputs) {
      const std::string longer = file_names[file_name(input)] > 1 ? input.argument : file_name(input);
      axis.labels.push_back(stems[input.name] > 1 ? longer : input.name);
    }
  }
  for (const Axis& axis : first_good(plan).study->axes) {
    axes.push_back({axis.name, {}});
    for (const Step& step : axis.steps) axes.back().labels.push_back(step.label);
  }
  return axes;
}

/// Names the files. A default name grows "_AXIS-LABEL" for each axis that its frames share.
class Namer {
 public:
  explicit Namer(const Plan& plan) : plan_(plan) {}

  /// For a file of frames from `frame` on that agree on their input (or not), and on the first `axes` axes.
  [[nodiscard]] OutputPath name(const std::string& pattern, std::size_t frame, bool one_input,
                                std::size_t axes, std::size_t index) const {
    const Input& input = plan_.input_of(frame);
    Placeholders values{{"index", fmt::format("{:04}", index)}};
    std::string suffix;
    if (one_input) {
      values.emplace_back("name", without_climbing(input.name));
      values.emplace_back("path", path_of(input, pattern));
      if (plan_.request.grid && plan_.inputs.size() > 1) suffix = "_input-" + file_label(input.name);
    }
    const std::vector<Parameter> parameters = plan_.parameters(frame);
    for (const Parameter& parameter : std::span(parameters).first(std::min(axes, parameters.size()))) {
      values.emplace_back(parameter.axis->name, file_label(parameter.step->label));
      suffix += fmt::format("_{}-{}", axis_word(parameter.axis->name), values.back().second);
    }
    if (pattern.empty())
      return {fmt::format("{}{}.png", plan_.request.grid ? "grid" : without_climbing(input.name), suffix)};
    OutputPath output = expand_template(pattern, values);
    if (!image_format_of(output.path))
      throw bad_input("{}: an image's name must end in .png, .jpg or .gif", pattern);
    return output;
  }

  [[nodiscard]] std::string path_of(const Input& input, const std::string& pattern) const {
    const bool is_file = input.argument != "-" && !(input.mesh && std::holds_alternative<Shape>(*input.mesh));
    const bool wanted = is_file && pattern.find("{path}") != std::string::npos;
    return wanted ? path_below(input.argument, plan_.request.root) : input.name;
  }

  [[nodiscard]] std::string pattern_for(const Input& input) const {
    const std::optional<PathTemplate>& own = input.study->document.output.path;
    return plan_.request.output.empty() && own ? own->text : plan_.request.output;
  }

 private:
  static std::string axis_word(const std::string& name) { return name.empty() ? "axis" : file_label(name); }

  const Plan& plan_;
};

void require_layers_have_a_place(const Input& input, bool has_own_images) {
  if (input.study->layered && !has_own_images) {
    throw bad_input(
        "{}: output.layers are written beside each frame's own image, so they need a .png or .jpg file from "
        "-o (for grid, from --cells)",
        input.argument);
  }
}

void plan_images(Plan& plan) {
  const Namer namer(plan);
  for (const Input& input : plan.inputs) {
    std::optional<Error> error = input.error;
    const std::string pattern = error ? "" : namer.pattern_for(input);
    try {
      if (!error) std::ignore = namer.path_of(input, pattern);
    } catch (const Error& outside_the_root) {
      error = outside_the_root;
    }
    if (error) {
      plan.products.push_back({Product::Kind::image, false, {}, input.first_frame, input.frames, error});
      continue;
    }
    const bool animated = image_format_of(pattern) == ImageFormat::gif;
    require_layers_have_a_place(input, !animated && pattern != "-");
    if (animated) {
      if (!input.study->one_size)
        throw bad_input("{}: the frames of a GIF must all have one size", input.argument);
      plan.products.push_back({Product::Kind::animation,
                               false,
                               namer.name(pattern, input.first_frame, true, 0, 0),
                               input.first_frame,
                               input.frames,
                               {}});
      continue;
    }
    for (std::size_t index = 0, frame = input.first_frame; index < input.frames; ++index, ++frame) {
      plan.products.push_back({Product::Kind::image,
                               pattern.empty(),
                               namer.name(pattern, frame, true, SIZE_MAX, index),
                               frame,
                               1,
                               {}});
    }
  }
}

/// A grid needs the same axes of every input. A bad one takes them too, for its marked cells.
void share_axes(Plan& plan) {
  const Input& model = first_good(plan);
  const auto same_axis = [](const Axis& a, const Axis& b) {
    return a.name == b.name && std::equal(a.steps.begin(), a.steps.end(), b.steps.begin(), b.steps.end(),
                                          [](const Step& x, const Step& y) { return x.label == y.label; });
  };
  const std::vector<Axis>& axes = model.study->axes;
  for (Input& input : plan.inputs) {
    if (input.error) input.study = model.study;
    if (input.study != model.study && !std::equal(axes.begin(), axes.end(), input.study->axes.begin(),
                                                  input.study->axes.end(), same_axis)) {
      throw bad_input("{} and {} have different sweeps, so they cannot share a grid", model.argument,
                      input.argument);
    }
    input.frames = model.frames;
  }
}

void plan_sheets(Plan& plan) {
  const Namer namer(plan);
  const Input& model = first_good(plan);
  require_layers_have_a_place(model, !plan.request.cells.empty());
  const std::vector<SheetAxis> axes = grid_axes(plan);
  const std::size_t leading = axes.size() - std::min<std::size_t>(axes.size(), 2);
  std::size_t cells = 1;
  for (const SheetAxis& axis : std::span(axes).subspan(leading)) cells *= axis.labels.size();
  const bool several = plan.inputs.size() > 1;
  const std::string pattern = namer.pattern_for(model);
  for (std::size_t frame = 0; frame < plan.frames; frame += cells) {
    const OutputPath output = namer.name(pattern, frame, !several || leading > 0,
                                         leading - (several && leading > 0 ? 1 : 0), frame / cells);
    plan.products.push_back({Product::Kind::sheet, pattern.empty(), output, frame, cells, {}});
  }
  lay_out(plan.sheet_design(plan.products[0]));  // refuses one that is too large
  for (std::size_t frame = 0; frame < plan.frames && !plan.request.cells.empty(); ++frame) {
    plan.cells.push_back(
        namer.name(plan.request.cells, frame, true, SIZE_MAX, frame - plan.input_of(frame).first_frame));
  }
}

std::string timings_path(const Plan& plan) {
  if (plan.request.no_timings || !plan.request.timings.empty()) return plan.request.timings;
  for (const Product& product : plan.share()) {
    if (product.output.path == "-") break;
    if (!product.output.path.empty()) return fs::path(product.output.path).replace_extension(".timings.json");
  }
  return "";
}

}  // namespace

const Input& Plan::input_of(std::size_t frame) const {
  return *std::prev(std::partition_point(inputs.begin(), inputs.end(),
                                         [&](const Input& input) { return input.first_frame <= frame; }));
}

Scene Plan::scene(std::size_t frame) const {
  const Input& input = input_of(frame);
  if (input.error) throw Error(*input.error);
  return input.scene(frame - input.first_frame);
}

std::vector<Parameter> Plan::parameters(std::size_t frame) const {
  const Input& input = input_of(frame);
  std::vector<Parameter> parameters;
  if (!input.study) return parameters;
  for (const std::size_t step : input.study->steps_of(frame - input.first_frame)) {
    const Axis& axis = input.study->axes[parameters.size()];
    parameters.push_back({&axis, &axis.steps[step]});
  }
  return parameters;
}

std::string Plan::frame_name(std::size_t frame) const {
  std::vector<std::string> words;
  for (const Parameter& parameter : parameters(frame))
    words.push_back(parameter.axis->name + "=" + parameter.step->label);
  if (inputs.size() > 1 || words.empty()) words.insert(words.begin(), input_of(frame).argument);
  return joined(words, " ");
}

const OutputPath* Plan::own_image(const Product& product, std::size_t frame) const {
  if (product.kind == Product::Kind::image) return product.output.path.empty() ? nullptr : &product.output;
  return cells.empty() ? nullptr : &cells[frame];
}

std::vector<std::string> Plan::layer_files(const Product& product, std::size_t frame) const {
  const Input& input = input_of(frame);
  const OutputPath* image = own_image(product, frame);
  std::vector<std::string> files;
  if (image == nullptr || input.error || !input.study->layered) return files;
  for (const Layer layer : scene(frame).output.layers) files.push_back(layer_path(image->path, layer));
  return files;
}

std::vector<std::string> Plan::files_of(const Product& product) const {
  std::vector<std::string> files;
  if (!product.output.path.empty()) files.push_back(product.output.path);
  for (std::size_t frame = product.first; frame < product.first + product.count; ++frame) {
    if (!cells.empty()) files.push_back(cells[frame].path);
    for (std::string& file : layer_files(product, frame)) files.push_back(std::move(file));
  }
  return files;
}

SheetDesign Plan::sheet_design(const Product& product) const {
  const Grid& grid = first_good(*this).study->document.grid;
  SheetDesign design{grid.title, "", {}, {}, grid.columns, {}, grid.gap, grid.labels, false};
  const std::size_t last = product.first + product.count - 1;
  for (const Input* input = &input_of(product.first); input <= &input_of(last); ++input) {
    design.cell = glm::max(design.cell, input->study->largest);
    design.transparent = design.transparent || input->study->transparent;
  }
  std::vector<SheetAxis> axes = grid_axes(*this);
  design.columns = std::move(axes.back());
  axes.pop_back();
  if (!axes.empty()) {
    design.rows = std::move(axes.back());
    axes.pop_back();
  }
  std::vector<std::string> fixed(axes.size());
  for (std::size_t i = axes.size(), sheet = product.first / product.count; i-- > 0;
       sheet /= axes[i].labels.size()) {
    fixed[i] =
        (axes[i].name.empty() ? "" : axes[i].name + " = ") + axes[i].labels[sheet % axes[i].labels.size()];
  }
  design.subtitle = joined(fixed, ",  ");
  if (design.title.empty() && design.rows && inputs.size() == 1 && inputs[0].mesh) {
    design.title = fmt::format("{}: {} × {}", inputs[0].name, design.rows->name, design.columns.name);
  }
  return design;
}

Plan make_plan(Request request) {
  Plan plan;
  plan.request = std::move(request);
  plan.inputs = resolve_inputs(plan.request);
  if (plan.request.grid) share_axes(plan);
  Hash hash;
  for (Input& input : plan.inputs) {
    input.first_frame = plan.frames;
    plan.frames += input.frames;
    hash.add(input.argument).add_value(input.study ? input.study->hash : 0);
  }
  plan.hash = hash.hex();
  if (plan.request.grid) {
    plan_sheets(plan);
  } else {
    plan_images(plan);
  }
  plan.first_product = plan.products.size() * (plan.request.shard - 1) / plan.request.shards;
  plan.end_product = plan.products.size() * plan.request.shard / plan.request.shards;
  plan.timings = timings_path(plan);
  return plan;
}

}  // namespace headlight
