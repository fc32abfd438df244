#include "format/transforms.hpp"

#include <algorithm>
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "format/read_value.hpp"
#include "format/write.hpp"
#include "format/write_tree.hpp"

namespace headlight {
namespace {

/// One frame of the file. What it lacks comes from the top level.
class FrameReader {
 public:
  FrameReader(const Json& top, const Json& frame, const Place& place)
      : top_(top), frame_(frame), place_(place) {}

  [[nodiscard]] glm::dmat4 pose() const {
    if (!frame_.contains("transform_matrix")) place_.fail("it has no transform_matrix");
    Json rows = frame_["transform_matrix"];
    if (rows.is_array() && rows.size() == 3) rows.push_back({0, 0, 0, 1});
    glm::dmat4 pose(1);
    read_value(rows, pose, place_.at("transform_matrix"));
    return pose;
  }

  [[nodiscard]] std::optional<glm::dvec2> size() const {
    const std::optional<double> width = number("w", positive);
    const std::optional<double> height = number("h", positive);
    return width && height ? std::optional(glm::dvec2(*width, *height)) : std::nullopt;
  }

  /// As a scene has them, for an image of `wanted` size.
  [[nodiscard]] glm::dvec4 intrinsics(glm::dvec2 wanted) const {
    if (const Json model = find("camera_model");
        model.is_string() && model != "OPENCV" && !json_text(model).contains("PINHOLE"))
      place_.fail(fmt::format("its camera_model {} is not a pinhole camera", json_text(model)));
    const glm::dvec2 own = size().value_or(wanted);
    const auto focal = [&](const char* in_pixels, const char* as_angle, double side) {
      const std::optional<double> angle = number(as_angle, {0, glm::radians(179.995), true});
      const std::optional<double> length = number(in_pixels, positive);
      return length || !angle ? length : side / 2 / std::tan(*angle / 2);
    };
    const std::optional<double> across = focal("fl_x", "camera_angle_x", own.x);
    if (!across) place_.fail("it has neither fl_x nor camera_angle_x");
    const glm::dvec2 centre(number("cx", {}).value_or(own.x / 2), number("cy", {}).value_or(own.y / 2));
    // Pixels stay square at any size: the width is kept in view, and the height is cut or widened about the
    // middle.
    const double scale = wanted.x / own.x;
    return {scale * glm::dvec2(*across, focal("fl_y", "camera_angle_y", own.y).value_or(*across)),
            scale * (centre - own / 2.0) + wanted / 2.0 - 0.5};
  }

  [[nodiscard]] bool is_distorted() const {
    constexpr std::array keys{"k1", "k2", "k3", "k4", "p1", "p2"};
    return std::ranges::any_of(keys, [&](const char* key) { return number(key, {}).value_or(0) != 0; });
  }

 private:
  [[nodiscard]] Json find(const char* key) const {
    return frame_.contains(key) ? frame_[key] : top_.value(key, Json());
  }

  [[nodiscard]] std::optional<double> number(const char* key, Range range) const {
    const Json json = find(key);
    if (json.is_null()) return std::nullopt;
    double value = 0;
    read_value(json, value, place_.at(key, range));
    return value;
  }

  const Json& top_;
  const Json& frame_;
  Place place_;
};

/// NeRF's loader reads only these three names, and adds ".png" itself. nerfstudio's takes a path as it is.
std::string listed_path(const fs::path& transforms, const std::string& image) {
  fs::path path = fs::absolute(image).lexically_normal().lexically_relative(
      fs::absolute(transforms).lexically_normal().parent_path());
  constexpr std::array nerf_names{"transforms_train.json", "transforms_val.json", "transforms_test.json"};
  if (path.extension() == ".png" && std::ranges::count(nerf_names, transforms.filename()) > 0)
    path.replace_extension();
  return path;
}

}  // namespace

Sweep cameras_sweep(const std::string& path, const Scene& scene, bool keep_size,
                    std::vector<std::string>& warnings) {
  const Json json = parse_json(read_regular_file(path), path);
  Sweep sweep;
  sweep.origin = {path, "", true};
  sweep.name = "view";
  const Place top{sweep.origin};
  if (!json.contains("frames") || !json["frames"].is_array() || json["frames"].empty())
    top.fail("expected a transforms.json: an object with a list of \"frames\"");
  const Place frames = top.at("frames");
  sweep.cases.emplace();
  bool distorted = false;
  for (const Json& frame : json["frames"]) {
    const std::string index = std::to_string(sweep.cases->size());
    const FrameReader reader(json, frame, frames.at(index));
    const glm::ivec2 size =
        keep_size ? frame_size(scene) : glm::ivec2(glm::min(reader.size().value_or(frame_size(scene)), 1e9));
    const Camera camera{.up = scene.camera.up,
                        .near = scene.camera.near,
                        .far = scene.camera.far,
                        .intrinsics = reader.intrinsics(size),
                        .pose = in_convention(reader.pose(), scene.camera.convention),
                        .convention = scene.camera.convention};
    sweep.cases->emplace_back().set.pairs = {{"camera", std::make_shared<Json>(write_tree(camera))},
                                             {"output.size", std::make_shared<Json>(write_tree(size))}};
    distorted = distorted || reader.is_distorted();
  }
  const auto shifts = [&](int row) {
    const Json::json_pointer shift(fmt::format("/fit/{}/3", row));
    return json.contains(shift) && json[shift] != 0;
  };
  if ((shifts(0) || shifts(1) || shifts(2)) && !scene.objects.empty() && !scene.objects[0].fit)
    warnings.push_back(
        path + ": its cameras look at a mesh that was moved; give the --scene that made it, such as dataset");
  if (distorted) warnings.push_back(path + ": its lens distortion is left out");
  return sweep;
}

std::string transforms_text(const std::string& path, const std::vector<TakenView>& views) {
  Json frames = Json::array();
  for (const auto& [image, depth, view, size, fit] : views) {
    frames.push_back({{"camera_angle_x", 2 * std::atan(size.x / (2 * view.focal.x))},
                      {"fl_x", view.focal.x},
                      {"fl_y", view.focal.y},
                      {"cx", view.principal.x},
                      {"cy", view.principal.y},
                      {"w", size.x},
                      {"h", size.y},
                      {"fit", write_tree(fit)},
                      {"file_path", listed_path(path, image)},
                      {"transform_matrix", write_tree(view.camera_to_world)}});
    if (!depth.empty()) frames.back()["depth_file_path"] = listed_path(path, depth);
  }
  // nerfstudio takes a value of the top level for every frame, so only those that all share go there.
  Json top = {{"generator", "headlight"}, {"camera_model", "OPENCV"}};
  for (const char* key : {"camera_angle_x", "fl_x", "fl_y", "cx", "cy", "w", "h", "fit"}) {
    if (std::ranges::any_of(frames, [&](const Json& frame) { return frame[key] != frames[0][key]; }))
      continue;
    top[key] = frames[0][key];
    for (Json& frame : frames) frame.erase(key);
  }
  top["frames"] = std::move(frames);
  return readable_text(top);
}

}  // namespace headlight
