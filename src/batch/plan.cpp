#include "batch/plan.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "batch/layer_files.hpp"
#include "batch/products.hpp"
#include "batch/sheets.hpp"

namespace headlight {
namespace {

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
  if (product.kind != Product::Kind::image && cells.empty()) return nullptr;
  const OutputPath& output = cells.empty() ? product.output : cells[frame];
  return output.path.empty() ? nullptr : &output;
}

std::vector<OutputPath> Plan::layer_files(const Product& product, std::size_t frame) const {
  const Input& input = input_of(frame);
  const OutputPath* image = own_image(product, frame);
  std::vector<OutputPath> files;
  if (image == nullptr || input.error || !input.study->layered) return files;
  for (const Layer layer : scene(frame).output.layers)
    files.push_back({layer_path(image->path, layer), image->fixed});
  return files;
}

std::vector<OutputPath> Plan::files_of(const Product& product) const {
  std::vector<OutputPath> files;
  if (!product.output.path.empty()) files.push_back(product.output);
  for (std::size_t frame = product.first; frame < product.first + product.count; ++frame) {
    if (!cells.empty() && !cells[frame].path.empty()) files.push_back(cells[frame]);
    for (OutputPath& file : layer_files(product, frame)) files.push_back(std::move(file));
  }
  return files;
}

Plan make_plan(Request request) {
  Plan plan;
  plan.request = std::move(request);
  plan.inputs = resolve_inputs(plan.request);
  resolve_paths(plan);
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
