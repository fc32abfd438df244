#include "scene/validate.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/view.hpp"

namespace headlight {
namespace {

void require(bool holds, std::string_view path, std::string_view otherwise) {
  if (!holds) throw bad_input("{}: {}", path, otherwise);
}

bool is_rigid(const glm::dmat4& pose) {
  const glm::dmat3 products = glm::transpose(glm::dmat3(pose)) * glm::dmat3(pose) - glm::dmat3(1);
  const double skew = glm::length(products[0]) + glm::length(products[1]) + glm::length(products[2]);
  return skew < 0.05 && !mirrors(pose) && glm::transpose(pose)[3] == glm::dvec4(0, 0, 0, 1);
}

void validate_camera(const Camera& camera) {
  const bool perspective = camera.projection == Projection::perspective;
  require(up_of(camera) != glm::dvec3(0), "camera.up", "must not be zero");
  require(!camera.position || *camera.position != camera.target.value_or(glm::dvec3(0)), "camera.position",
          "is the same point as the target (the origin by default); move one of them");
  require(!camera.position || !camera.pose, "camera.pose", "give either pose or position, not both");
  require(!camera.from_file || (!camera.position && !camera.pose && !camera.intrinsics), "camera.from_file",
          "it stands for position, pose and intrinsics, so give none of those");
  require(!camera.pose || is_rigid(*camera.pose), "camera.pose",
          "must be a rotation and a translation, as four rows of which the last is [0, 0, 0, 1]");
  require(!camera.near || !perspective || *camera.near > 0, "camera.near", "must be above 0 in perspective");
  require(!camera.near || !camera.far || *camera.near < *camera.far, "camera.near", "must be less than far");
  if (!camera.intrinsics) return;
  require(perspective, "camera.intrinsics", "needs the perspective projection");
  require(camera.intrinsics->x > 0 && camera.intrinsics->y > 0, "camera.intrinsics",
          "fx and fy must be above 0");
}

void validate_lights(const std::vector<Light>& lights) {
  if (lights.size() > limits::lights) {
    throw bad_input("lights: there are {}; the limit is {} lights", lights.size(), limits::lights);
  }
  int shadows = 0;
  for (std::size_t i = 0; i < lights.size(); ++i) {
    const Light& light = lights[i];
    const auto check = [&](bool holds, std::string_view key, std::string_view otherwise) {
      if (!holds) throw bad_input("lights.{}.{}: {}", i, key, otherwise);
    };
    check(!light.target || !light.direction, "target", "give either target or direction, not both");
    check(light.direction.value != glm::dvec3(0), "direction", "must not be zero");
    check(light.target != light.position, "target", "is the same point as position; move one of them");
    check(light.attenuation != glm::dvec3(0), "attenuation", "at least one coefficient must be above 0");
    shadows += light.enabled && light.shadow ? 1 : 0;
  }
  if (shadows > limits::shadow_lights) {
    throw bad_input("lights: {} cast shadows; the limit is {} lights with shadows", shadows,
                    limits::shadow_lights);
  }
}

void validate_objects(const Scene& scene, const std::vector<Object>& objects, const std::string& list) {
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Object& object = objects[i];
    if (!object.mesh && object.children.empty()) throw bad_input("{}.{}: needs a mesh or children", list, i);
    if (object.mesh_up == glm::dvec3(0)) throw bad_input("{}.{}.mesh_up: must not be zero", list, i);
    for (const auto& [key, use] :
         {std::pair{"material", &object.material}, {"back_material", &object.back_material}}) {
      const std::string* name = *use ? std::get_if<std::string>(&**use) : nullptr;
      if (name != nullptr && !scene.materials.contains(*name))
        throw bad_input("{}.{}.{}: {}", list, i, key, unknown_material(scene, *name));
    }
    if (!object.children.empty())
      validate_objects(scene, object.children, fmt::format("{}.{}.children", list, i));
  }
}

}  // namespace

void validate(const Scene& scene) {
  require(!scene.objects.empty(), "objects", R"(a scene needs at least one, such as [{"mesh": "sphere"}])");
  validate_objects(scene, scene.objects, "objects");
  validate_camera(scene.camera);
  validate_lights(scene.lights);
  const std::size_t faces = scene.environment ? scene.environment->items.size() : 1;
  require(faces == 1 || faces == 6, "environment", "give one equirectangular image, or six faces");
  for (std::size_t i = 0; faces == 6 && i < faces; ++i)
    require(std::holds_alternative<FilePath>(scene.environment->items[i]), "environment",
            "each face must be an image");
  require(scene.environment || !has_backdrop(scene, Backdrop::environment), "output.background",
          "is \"environment\", but the scene has none; set environment to an image, or to studio");
  const glm::ivec2 size = frame_size(scene);
  if (std::int64_t{size.x} * size.y > limits::image_pixels) {
    throw bad_input("output.size: {} x {} is past the limit of 2^28 pixels an image", size.x, size.y);
  }
}

std::vector<std::string> idle_keys(const Scene& scene) {
  std::vector<std::string> warnings;
  const auto is_unaimed = [](const Light& light) {
    return light.type == LightType::directional && light.position != glm::dvec3(0) && !light.direction &&
           !light.target;
  };
  if (std::ranges::any_of(scene.lights, is_unaimed))
    warnings.emplace_back(
        "a directional light's position does nothing; give it a target, or set its type to point");

  // A bare KEY goes to every top-level object, so it is enough that one of them can use it.
  const Object plain;
  const auto warn_if_idle = [&]<class T>(std::string_view key, T Object::* member, bool needs_shape) {
    bool given = false;
    bool used = false;
    for_each_object(scene.objects, [&](const Object& object) {
      if (object.*member == plain.*member) return;
      given = true;
      used = used || (object.mesh && (!needs_shape || std::holds_alternative<Shape>(*object.mesh)));
    });
    if (given && !used) {
      warnings.push_back(
          fmt::format("{} does nothing on an object whose own mesh is {}", key,
                      needs_shape ? "not a built-in shape" : "missing; set it on the children"));
    }
  };
  warn_if_idle("segments", &Object::segments, true);
  warn_if_idle("fit", &Object::fit, false);
  warn_if_idle("upright", &Object::upright, false);
  warn_if_idle("normals", &Object::normals, false);
  warn_if_idle("crease_angle", &Object::crease_angle, false);
  bool has_file = false;
  bool asks_of_file = false;
  for_each_object(scene.objects, [&](const Object& object) {
    has_file = has_file || (object.mesh && std::holds_alternative<FilePath>(*object.mesh));
    asks_of_file = asks_of_file || object.variant || object.animation || object.time || object.file_lights;
  });
  if (asks_of_file && !has_file)
    warnings.emplace_back("variant, animation, time and file_lights do nothing without a mesh file");
  return warnings;
}

std::string unknown_material(const Scene& scene, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(scene.materials.size());
  for (const auto& entry : scene.materials) names.push_back(entry.first);
  return fmt::format("no material is named {}; {}", excerpt(name), suggestion(name, names));
}

}  // namespace headlight
