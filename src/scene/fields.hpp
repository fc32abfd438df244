// The scene format, declared once. Reading, -D, sweeps, printing, stamps, the schema and the reference
// page are all walks over these tables.
#pragma once

#include <array>

#include "base/limits.hpp"
#include "scene/material_inputs.hpp"
#include "scene/scene.hpp"

namespace headlight {

// clang-format off
template <> inline constexpr std::array words<BuiltInModel>{"blinn-phong", "phong", "lambert", "unlit", "pbr", "auto"};
template <> inline constexpr std::array words<Automatic>{"auto"};
template <> inline constexpr std::array words<Frequency>{"phong", "gouraud", "flat"};
template <> inline constexpr std::array words<Term>{"all", "ambient", "diffuse", "specular", "emission"};
template <> inline constexpr std::array words<Gamma>{"none", "srgb"};
template <> inline constexpr std::array words<ToneMap>{"none", "neutral"};
template <> inline constexpr std::array words<BuiltInEnvironment>{"studio"};
template <> inline constexpr std::array words<Projection>{"perspective", "orthographic"};
template <> inline constexpr std::array words<Fit>{"sphere", "outline", "auto"};
template <> inline constexpr std::array words<NamedView>{"front", "back", "left", "right", "top", "bottom", "iso"};
template <> inline constexpr std::array words<Convention>{"opengl", "opencv"};
template <> inline constexpr std::array words<LightType>{"directional", "point", "spot"};
template <> inline constexpr std::array words<Space>{"world", "camera"};
template <> inline constexpr std::array words<Shape>{"sphere", "cube", "plane", "cylinder", "torus", "knot"};
template <> inline constexpr std::array words<NormalSource>{"file", "generated"};
template <> inline constexpr std::array words<Backdrop>{"transparent", "environment"};
template <> inline constexpr std::array words<Layer>{"depth", "id", "normal", "mask", "camera", "part"};
template <> inline constexpr std::array words<Wrap>{"repeat", "clamp", "mirror"};
template <> inline constexpr std::array words<Filter>{"linear", "nearest"};

template <> struct Table<Camera> {
  static constexpr std::string_view name = "camera";
  static constexpr std::tuple rows{
    field("projection", &Camera::projection, "How space is flattened."),
    field("position", &Camera::position, "The eye. Without it the camera looks from +Z (from -Y when Z is up) and is fitted to the objects."),
    field("target", &Camera::target, "The point looked at and orbited: by default the centre of the scene, or the origin when position is given."),
    field("up", &Camera::up, "The direction that is up in the picture. auto is Z if the first object is an STL or a 3MF, and else Y."),
    field("fov", &Camera::fov, "Vertical field of view, in degrees.", {0, 180, true}),
    field("height", &Camera::height, "Height of an orthographic view, in scene units. Fitted by default.", positive),
    field("near", &Camera::near, "Distance of the near clipping plane. Fitted by default."),
    field("far", &Camera::far, "Distance of the far clipping plane. Fitted by default.", positive),
    field("azimuth", &Camera::azimuth, "Degrees to orbit the target about up, positive towards +X."),
    field("elevation", &Camera::elevation, "Degrees to orbit the target towards up."),
    field("view", &Camera::view, "A standard view, instead of azimuth and elevation."),
    field("fit", &Camera::fit, "What a camera without a position is fitted to. By outline, what is drawn is centred and reaches to the margin. auto is outline, unless a sweep changes the view."),
    field("margin", &Camera::margin, "When fitted by outline, the share of the side that stays empty at each of the nearer pair of edges.", {0, 0.49}),
    field("zoom", &Camera::zoom, "Magnifies the picture without moving the eye.", positive),
    field("intrinsics", &Camera::intrinsics, "[fx, fy, cx, cy] in pixels, instead of fov. As in OpenCV, the centre of the top left pixel is (0, 0)."),
    field("pose", &Camera::pose, "The camera-to-world matrix as four rows, instead of position."),
    field("convention", &Camera::convention, "The axes of pose: opengl looks along -Z with Y up, opencv along +Z with Y down."),
    field("from_file", &Camera::from_file, "A camera of the first object's glTF file, by name or index. It gives the pose, projection and clipping planes.", list_index)};
};

template <> struct Table<Light> {
  static constexpr std::string_view name = "light";
  static constexpr std::tuple rows{
    field("name", &Light::name, "Names the light in a key: lights.NAME.intensity."),
    field("type", &Light::type, "The kind of light."),
    field("enabled", &Light::enabled, "Whether it shines."),
    field("space", &Light::space, "What position, direction and target are relative to. A light in camera space moves with the camera."),
    field("position", &Light::position, "Where a point or spot light is."),
    field("direction", &Light::direction, "The way a directional or spot light travels."),
    field("target", &Light::target, "A point to shine at from position, instead of direction."),
    field("color", &Light::color, "The default for diffuse and specular.", non_negative),
    field("diffuse", &Light::diffuse, "The colour that kd reflects.", non_negative),
    field("specular", &Light::specular, "The colour that ks reflects.", non_negative),
    field("ambient", &Light::ambient, "The colour that ka reflects. Attenuation and the cone apply; shadows do not.", non_negative),
    field("intensity", &Light::intensity, "Scales diffuse, specular and ambient.", non_negative),
    field("attenuation", &Light::attenuation, "Constant, linear and quadratic fall-off with distance.", non_negative),
    field("cutoff", &Light::cutoff, "Half angle of a spot light's cone, in degrees; 180 is no cone.", {0, 180}),
    field("exponent", &Light::exponent, "How quickly a spot light fades away from its axis.", non_negative),
    field("shadow", &Light::shadow, "Whether it casts shadows; at most 4 lights can."),
    field("marker", &Light::marker, "Draws the light in its diffuse colour: a ball, or an arrow if it is directional. The camera does not fit it, it casts no shadow, and it is in no layer.")};
};

template <> struct Table<Material> {
  static constexpr std::string_view name = "material";
  static constexpr auto rows = std::tuple_cat(material_input_fields(std::make_index_sequence<material_inputs.size()>()), std::tuple{
    field("vertex_colors", &Material::vertex_colors, "Whether the mesh's own colours multiply ka, kd and opacity."),
    field("file_maps", &Material::file_maps, "Whether the maps of the mesh's own material are used."),
    field("uv_scale", &Material::uv_scale, "Multiplies texture coordinates."),
    field("wrap", &Material::wrap, "What maps show outside [0, 1]."),
    field("filter", &Material::filter, "How maps are sampled; linear uses mipmaps.")});
};

template <> struct Table<Object> {
  static constexpr std::string_view name = "object";
  static constexpr std::tuple rows{
    field("name", &Object::name, "Names the object in a key: objects.NAME.scale."),
    field("mesh", &Object::mesh, "A mesh file, or a built-in shape: centred and within [-1, 1]. The plane faces +Y."),
    field("segments", &Object::segments, "Faces round a shape's curve (64 by default), or along the side of a cube or plane (1).", {1, 100'000}),
    field("material", &Object::material, "A material or its name, laid over the mesh file's own. Children inherit it."),
    field("back_material", &Object::back_material, "The material of back faces, when two_sided is true."),
    field("scale", &Object::scale, "Applied first. A negative factor mirrors."),
    field("rotate", &Object::rotate, "Degrees about X, then Y, then Z."),
    field("translate", &Object::translate, "Applied last."),
    field("fit", &Object::fit, "First centre the mesh and scale it into the unit sphere."),
    field("upright", &Object::upright, "First turn the mesh from its own up axis to the camera's."),
    field("mesh_up", &Object::mesh_up, "The mesh's own up axis, for upright. By default Z for STL and 3MF, and else Y."),
    field("normals", &Object::normals, "Whether to use the mesh's own normals, where it has them."),
    field("crease_angle", &Object::crease_angle, "Generated normals smooth over faces within this many degrees of each other. Unless it is given, a file's smoothing groups decide.", {0, 180}),
    field("edges", &Object::edges, "Draws the edges of every face in this colour; with opacity 0, a wireframe. Children inherit it.", non_negative),
    field("outline", &Object::outline, "Draws silhouettes, open borders and creases beyond crease_angle in this colour, where they are not hidden. Children inherit it.", non_negative),
    field("point_size", &Object::point_size, "The width of a point cloud's points, in pixels. Fitted by default. Children inherit it.", {0.25, 32}),
    field("variant", &Object::variant, "A set of materials of the mesh's file (KHR_materials_variants), by name or index.", list_index),
    field("animation", &Object::animation, "A clip of the mesh's file, by name or index; the first, if only time is given. The camera is fitted to the whole clip.", list_index),
    field("time", &Object::time, "Seconds into the clip, clamped to it. With neither this nor animation, the file's default pose."),
    field("file_lights", &Object::file_lights, "Adds the lights of the mesh's file (KHR_lights_punctual), in glTF's units."),
    field("children", &Object::children, "Objects that move with this one.")};
};

template <> struct Table<Output> {
  static constexpr std::string_view name = "output";
  static constexpr std::tuple rows{
    field("path", &Output::path, "Where images go: a template, as for -o."),
    field("size", &Output::size, "Width and height in pixels. A grid's cell is 256 by default.", {1, limits::image_side}),
    field("background", &Output::background, "What is behind the objects. A colour is stored as typed.", fraction),
    field("antialias", &Output::antialias, "N, for N x N samples a pixel.", {1, 4}),
    field("layers", &Output::layers, "Data to write beside each image. depth is along the view axis. id and part count from 1, with 0 for the background."),
    field("fps", &Output::fps, "Frames a second, in an animation and for --animate. A GIF takes at most 50.", {0.01, 1000})};
};

template <> struct Table<Grid> {
  static constexpr std::string_view name = "grid";
  static constexpr std::tuple rows{
    field("title", &Grid::title, "The sheet's heading."),
    field("font", &Grid::font, "A font file for the sheet's text. Characters that it lacks come from the built-in font, and then from the system's."),
    field("labels", &Grid::labels, "Whether to draw the title, axis names, values and margins."),
    field("gap", &Grid::gap, "Pixels between cells.", {0, 1000}),
    field("columns", &Grid::columns, "Where a sheet of one axis wraps. By default, up to 6 cells make a row, and more a square.", {1, limits::image_side})};
};

template <> struct Table<Scene> {
  static constexpr std::string_view name = "scene";
  static constexpr std::tuple rows{
    field("lighting_model", &Scene::lighting_model, "A built-in model, or a .glsl file. auto is pbr if the first object has PBR materials, and else blinn-phong."),
    field("parameters", &Scene::parameters, "Values for the uniforms that your own lighting model declares, by name."),
    field("shading_frequency", &Scene::shading_frequency, "Where the model is evaluated: at each sample, vertex or face."),
    field("ambient", &Scene::ambient, "Light that comes from everywhere.", non_negative),
    field("ambient_occlusion", &Scene::ambient_occlusion, "Ambient and environment light reach a point only from the share of its sky that no object hides."),
    field("ground_shadow", &Scene::ground_shadow, "An unseen floor under the lowest point darkens the background by this much times the share of its sky that the objects hide.", fraction),
    field("ground_fade", &Scene::ground_fade, "The share of the frame's side over which that shadow fades out towards each edge, so that it is not cut off on a page.", {0, 0.5}),
    field("local_viewer", &Scene::local_viewer, "If false, every point is seen along the camera's axis, as by default in classic OpenGL."),
    field("two_sided", &Scene::two_sided, "Light back faces with the reversed normal. If false they get the front's colour."),
    field("term", &Scene::term, "Shows one term of the equation alone."),
    field("gamma", &Scene::gamma, "none stores the result as computed; srgb decodes colours and encodes the result. By default srgb under pbr, or any model that declares itself physically based, and else none."),
    field("tone_map", &Scene::tone_map, "neutral is Khronos PBR Neutral, which rolls bright light off towards white. Background colours, edges and unlit materials stay as typed."),
    field("exposure", &Scene::exposure, "Scales the light before tone mapping.", non_negative),
    field("environment", &Scene::environment, "The built-in studio, one equirectangular image, or six faces: +X, -X, +Y, -Y, +Z, -Z."),
    field("environment_intensity", &Scene::environment_intensity, "Scales the environment, also as a background.", non_negative),
    field("environment_rotation", &Scene::environment_rotation, "Degrees to turn the environment about up, in the same sense as camera.azimuth."),
    field("environment_blur", &Scene::environment_blur, "Blurs the environment as a background, as a mirror of this roughness would.", fraction),
    field("camera", &Scene::camera, "The view."),
    field("lights", &Scene::lights, "At most 64. By default, one white directional light in camera space."),
    field("materials", &Scene::materials, "Materials by name."),
    field("default_material", &Scene::default_material, "Stands in for the mesh's own material where it has none, and neither vertex colours nor a kd_map."),
    field("objects", &Scene::objects, "What is drawn."),
    field("output", &Scene::output, "The image."),
    field("grid", &Scene::grid, "The sheet that the grid command makes.")};
};
// clang-format on

}  // namespace headlight
