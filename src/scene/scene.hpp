// Everything that decides one frame, with its defaults. fields.hpp gives each member its key and meaning.
#pragma once

#include <map>
#include <optional>
#include <variant>

#include "scene/material.hpp"

namespace headlight {

enum class BuiltInModel { blinn_phong, phong, lambert, unlit, pbr, automatic };
enum class Frequency { phong, gouraud, flat };
enum class Term { all, ambient, diffuse, specular, emission };
enum class Gamma { none, srgb };
enum class ToneMap { none, neutral };
enum class BuiltInEnvironment { studio };
enum class Projection { perspective, orthographic };
enum class Fit { sphere, outline, automatic };
enum class NamedView { front, back, left, right, top, bottom, iso };
enum class Convention { opengl, opencv };
enum class LightType { directional, point, spot };
enum class Space { world, camera };
enum class Shape { sphere, cube, plane, cylinder, torus, knot };
enum class NormalSource { file, generated };
enum class Backdrop { transparent, environment };
enum class Automatic { by_format };
enum class Layer { depth, id, normal, mask, camera, part };

using LightingModel = std::variant<BuiltInModel, FilePath>;
using EnvironmentImage = std::variant<BuiltInEnvironment, FilePath>;
using NameOrIndex = std::variant<int, std::string>;  // of something in a mesh file
using Parameters = std::map<std::string, OneOrMany<double>>;
using UpDirection = std::variant<Automatic, glm::dvec3>;
using MeshSource = std::variant<Shape, FilePath>;
using Background = std::variant<Backdrop, Color>;
using MaterialUse = std::variant<std::string, Material>;  // a name in Scene::materials, or inline

struct Camera {
  Projection projection = Projection::perspective;
  std::optional<glm::dvec3> position = {};
  std::optional<glm::dvec3> target = {};
  UpDirection up = glm::dvec3(0, 1, 0);
  double fov = 45;
  std::optional<double> height = {};
  std::optional<double> near = {};
  std::optional<double> far = {};
  double azimuth = 0;
  double elevation = 0;
  std::optional<NamedView> view = {};
  Fit fit = Fit::sphere;
  double margin = 0.05;
  double zoom = 1;
  std::optional<glm::dvec4> intrinsics = {};
  std::optional<glm::dmat4> pose = {};
  Convention convention = Convention::opengl;
  std::optional<NameOrIndex> from_file = {};
  bool operator==(const Camera&) const = default;
};

/// The planner has replaced "auto" before a frame is drawn. Until then it stands for Y.
inline glm::dvec3 up_of(const Camera& camera) {
  const auto* up = std::get_if<glm::dvec3>(&camera.up);
  return up != nullptr ? *up : glm::dvec3(0, 1, 0);
}

struct Light {
  std::string name;
  LightType type = LightType::directional;
  bool enabled = true;
  Space space = Space::world;
  glm::dvec3 position{0};
  Given<glm::dvec3> direction{{0, 0, -1}};
  std::optional<glm::dvec3> target;
  Color color = grey(1);
  std::optional<Color> diffuse;
  std::optional<Color> specular;
  Color ambient = grey(0);
  double intensity = 1;
  glm::dvec3 attenuation{1, 0, 0};
  double cutoff = 45;
  double exponent = 0;
  bool shadow = false;
  bool marker = false;

  // Only mesh files give these. Such a light fades as KHR_lights_punctual says.
  bool punctual = false;
  double range = 0;         // 0 is without end
  double inner_cutoff = 0;  // in degrees: where a spot starts to fade

  bool operator==(const Light&) const = default;
};

struct Object {
  std::string name;
  std::optional<MeshSource> mesh;
  std::optional<int> segments;
  std::optional<MaterialUse> material;
  std::optional<MaterialUse> back_material;
  Splat<glm::dvec3> scale;
  glm::dvec3 rotate{0};
  glm::dvec3 translate{0};
  bool fit = false;
  bool upright = false;
  std::optional<glm::dvec3> mesh_up;
  NormalSource normals = NormalSource::file;
  Given<double> crease_angle{40};
  std::optional<Color> edges;
  std::optional<Color> outline;
  std::optional<double> point_size;
  std::optional<NameOrIndex> variant;
  std::optional<NameOrIndex> animation;
  std::optional<double> time;
  bool file_lights = false;
  std::vector<Object> children;
  bool operator==(const Object&) const = default;
};

struct Output {
  std::optional<PathTemplate> path;
  Given<Splat<glm::ivec2>> size{{{800, 600}}};
  Background background = Color{glm::dvec3(0), true};
  int antialias = 2;
  std::vector<Layer> layers;
  double fps = 25;
  bool operator==(const Output&) const = default;
};

struct Grid {
  std::string title;
  std::optional<FilePath> font;
  bool labels = true;
  int gap = 4;
  std::optional<int> columns;
  bool operator==(const Grid&) const = default;
};

inline Light default_light() {
  Light light;
  light.space = Space::camera;
  return light;
}

struct Scene {
  LightingModel lighting_model = BuiltInModel::blinn_phong;
  Parameters parameters;
  Frequency shading_frequency = Frequency::phong;
  Color ambient = grey(0.15);
  bool ambient_occlusion = false;
  double ground_shadow = 0;
  double ground_fade = 0;
  bool local_viewer = true;
  bool two_sided = true;
  Term term = Term::all;
  std::optional<Gamma> gamma;
  ToneMap tone_map = ToneMap::none;
  double exposure = 1;
  std::optional<OneOrMany<EnvironmentImage>> environment;
  double environment_intensity = 1;
  double environment_rotation = 0;
  double environment_blur = 0;
  Camera camera;
  std::vector<Light> lights{default_light()};
  std::map<std::string, Material> materials;
  std::optional<Material> default_material;
  std::vector<Object> objects;
  Output output;
  Grid grid;
  bool operator==(const Scene&) const = default;
};

inline bool has_backdrop(const Scene& scene, Backdrop backdrop) {
  return scene.output.background == Background(backdrop);
}

inline glm::ivec2 frame_size(const Scene& scene) { return scene.output.size.value.value; }

/// The lights that shine, in order.
inline std::vector<const Light*> enabled_lights(const Scene& scene) {
  std::vector<const Light*> lights;
  for (const Light& light : scene.lights) {
    if (light.enabled) lights.push_back(&light);
  }
  return lights;
}

inline const Material& material_of(const Scene& scene, const MaterialUse& use) {
  const auto* name = std::get_if<std::string>(&use);
  return name != nullptr ? scene.materials.at(*name) : std::get<Material>(use);
}

/// Calls `visit` with each object, depth first.
template <class Objects, class Visit>
void for_each_object(Objects& objects, const Visit& visit) {
  for (auto& object : objects) {
    visit(object);
    for_each_object(object.children, visit);
  }
}

/// Calls `visit` with each material that the scene holds, whether or not an object uses it.
template <class AnyScene, class Visit>
void for_each_material(AnyScene& scene, const Visit& visit) {
  for (auto& entry : scene.materials) visit(entry.second);
  if (scene.default_material) visit(*scene.default_material);
  for_each_object(scene.objects, [&](auto& object) {
    for (auto* use : {&object.material, &object.back_material}) {
      if (auto* material = *use ? std::get_if<Material>(&**use) : nullptr) visit(*material);
    }
  });
}

}  // namespace headlight
