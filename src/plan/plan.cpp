#include "plan/plan.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "image/decode.hpp"
#include "output/layers.hpp"
#include "plan/input_list.hpp"
#include "plan/planned_images.hpp"
#include "plan/sheet_design.hpp"
#include "render/world/framing.hpp"

namespace headlight {
namespace {

std::string timings_path(const Plan& plan) {
  if (plan.request.no_timings || !plan.request.timings.empty()) return plan.request.timings;
  for (const PlannedImage& planned : plan.shard_images()) {
    if (planned.output.path == "-") break;
    if (!planned.output.path.empty()) return fs::path(planned.output.path).replace_extension(".timings.json");
  }
  return "";
}

void require_size_of_against(const Plan& plan) {
  const glm::ivec2 size = plan.against->size();
  for (const Input& input : plan.inputs) {
    if (input.swept && (!input.swept->one_size || input.swept->largest != size))
      throw bad_input("--against: {0} is {1} x {2}, so every cell must be too; give --size {1}x{2}",
                      plan.request.against, size.x, size.y);
  }
}

}  // namespace

const Input& Plan::input_of(std::size_t frame) const {
  return *std::prev(std::ranges::upper_bound(inputs, frame, {}, &Input::first_frame));
}

Scene Plan::scene(std::size_t frame) const {
  const Input& input = input_of(frame);
  if (input.error) throw Error(*input.error);
  Scene scene = input.scene(frame - input.first_frame);
  if (all_outlines.empty() || scene.camera.from_file) return scene;
  Camera& camera = scene.camera;
  const glm::dmat4 from_upright(upright_axes(up_of(camera)));
  const std::array outlines{PlacedMesh{all_outlines[0].mesh, from_upright * all_outlines[0].to_world}};
  const Sphere bounds{transform_point(from_upright, round_all.centre), round_all.radius};
  Camera fitted = explicit_camera(frame_view(camera, outlines, bounds, bounds, frame_size(scene)),
                                  frame_size(scene), camera);
  std::tie(fitted.near, fitted.far) = std::tie(camera.near, camera.far);
  camera = fitted;
  return scene;
}

std::vector<AxisPosition> Plan::parameters(std::size_t frame) const {
  const Input& input = input_of(frame);
  std::vector<AxisPosition> parameters;
  if (!input.swept) return parameters;
  for (const std::size_t step : input.swept->steps_of(frame - input.first_frame)) {
    const Axis& axis = input.swept->axes[parameters.size()];
    parameters.push_back({&axis, &axis.steps[step]});
  }
  return parameters;
}

std::string Plan::frame_name(std::size_t frame) const {
  std::vector<std::string> words;
  for (const AxisPosition& parameter : parameters(frame))
    words.push_back(parameter.axis->name + "=" + parameter.step->label);
  if (inputs.size() > 1 || words.empty()) words.insert(words.begin(), input_of(frame).argument);
  return joined(words, " ");
}

const OutputName* Plan::own_image(const PlannedImage& planned, std::size_t frame) const {
  if (planned.kind != PlannedImage::Kind::image && cells.empty()) return nullptr;
  const OutputName& output = cells.empty() ? planned.output : cells[frame];
  return output.path.empty() ? nullptr : &output;
}

std::vector<OutputName> Plan::layer_files(const PlannedImage& planned, std::size_t frame) const {
  const Input& input = input_of(frame);
  const OutputName* image = own_image(planned, frame);
  std::vector<OutputName> files;
  if (image == nullptr || input.error || !input.swept->layered) return files;
  for (const std::string& path : layer_paths(image->path, input.swept->scene(frame - input.first_frame)))
    files.push_back({path, image->fixed});
  return files;
}

std::vector<OutputName> Plan::files_of(const PlannedImage& planned) const {
  std::vector<OutputName> files;
  if (!planned.output.path.empty()) files.push_back(planned.output);
  for (std::size_t frame = planned.first; frame < planned.end(); ++frame) {
    if (!cells.empty() && !cells[frame].path.empty()) files.push_back(cells[frame]);
    for (OutputName& file : layer_files(planned, frame)) files.push_back(std::move(file));
  }
  return files;
}

Plan make_plan(Request request) {
  Plan plan;
  plan.request = std::move(request);
  plan.request.inputs = with_folders_opened(plan.request.inputs);
  if (!plan.request.against.empty()) {
    plan.against =
        std::make_shared<Image>(decode_image(read_file(plan.request.against), plan.request.against).image);
    plan.request.cell_size = plan.against->size();
  }
  plan.inputs = resolve_inputs(plan.request);
  if (plan.against) require_size_of_against(plan);
  resolve_paths(plan);
  if (plan.request.grid) share_axes(plan);
  Hash hash;
  for (Input& input : plan.inputs) {
    input.first_frame = plan.frames;
    plan.frames += input.frames;
    hash.add(input.argument).add_value(input.swept ? input.swept->hash : 0);
  }
  plan.hash = hash.hex();
  if (plan.request.grid) {
    plan_sheets(plan);
  } else {
    plan_images(plan);
  }
  plan.first_image = plan.images.size() * (plan.request.shard - 1) / plan.request.shards;
  plan.end_image = plan.images.size() * plan.request.shard / plan.request.shards;
  plan.timings = timings_path(plan);
  return plan;
}

}  // namespace headlight
