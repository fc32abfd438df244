#include "plan/sheet_design.hpp"

#include <algorithm>

#include "base/input_file.hpp"
#include "base/text.hpp"

namespace headlight {

const Input& first_good(const Plan& plan) {
  const auto good = std::ranges::find_if(plan.inputs, [](const Input& input) { return !input.error; });
  if (good == plan.inputs.end()) throw Error(*plan.inputs[0].error);
  return *good;
}

void share_axes(Plan& plan) {
  const Input& first = first_good(plan);
  const auto same_axis = [](const Axis& a, const Axis& b) {
    return a.name == b.name && std::ranges::equal(a.steps, b.steps, {}, &Step::label, &Step::label);
  };
  for (Input& input : plan.inputs) {
    if (input.error) input.swept = first.swept;
    if (input.swept != first.swept && !std::ranges::equal(first.swept->axes, input.swept->axes, same_axis)) {
      throw bad_input("{} and {} have different sweeps, so they cannot share a grid", first.argument,
                      input.argument);
    }
    input.frames = first.frames;
  }
}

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
  for (const Axis& axis : first_good(plan).swept->axes) {
    axes.push_back({axis.name, {}});
    for (const Step& step : axis.steps) axes.back().labels.push_back(step.label);
  }
  return axes;
}

SheetDesign sheet_design(const Plan& plan, const PlannedImage& planned) {
  const Grid& grid = first_good(plan).swept->document.grid;
  SheetDesign design{grid.title, "", {}, {}, grid.columns, {}, grid.gap, grid.labels, false};
  if (grid.font) design.font = grid.font->path;
  design.shows_differences = plan.against != nullptr;
  for (const Input& input : plan.inputs_of(planned)) {
    design.cell = glm::max(design.cell, input.swept->largest);
    design.transparent = design.transparent || input.swept->transparent;
  }
  std::vector<SheetAxis> axes = grid_axes(plan);
  design.columns = std::move(axes.back());
  axes.pop_back();
  if (!axes.empty()) {
    design.rows = std::move(axes.back());
    axes.pop_back();
  }
  std::vector<std::string> fixed(axes.size());
  for (std::size_t i = axes.size(), sheet = planned.first / planned.count; i-- > 0;
       sheet /= axes[i].labels.size()) {
    fixed[i] =
        (axes[i].name.empty() ? "" : axes[i].name + " = ") + axes[i].labels[sheet % axes[i].labels.size()];
  }
  design.subtitle = joined(fixed, ",  ");
  if (design.title.empty() && design.rows && plan.inputs.size() == 1 && plan.inputs[0].mesh) {
    design.title = fmt::format("{}: {} × {}", plan.inputs[0].name, design.rows->name, design.columns.name);
  }
  return design;
}

}  // namespace headlight
