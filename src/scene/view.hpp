// From a scene's camera and transforms to matrices.
#pragma once

#include "scene/scene.hpp"

namespace headlight {

struct Sphere {
  glm::dvec3 centre{0};
  double radius = 1;
};

/// A rectangle of an image, from its top left; `high` is past its last column and row.
struct Rect {
  glm::ivec2 low{0};
  glm::ivec2 high{0};
  [[nodiscard]] glm::ivec2 size() const { return high - low; }
  [[nodiscard]] bool empty() const { return high.x <= low.x || high.y <= low.y; }
};

/// A camera with nothing left to fit. View space looks along -Z, with Y up.
struct View {
  glm::dmat4 camera_to_world{1};
  bool orthographic = false;
  glm::dvec2 focal{1};      // pixels for a unit of slope; orthographic: for a unit of length
  glm::dvec2 principal{0};  // the axis, in pixels from the image's top left corner
  double near = 0;
  double far = 0;
};

/// The picture is fitted to `bounds`, and the clipping planes to `everything`.
View fit_view(const Camera& camera, const Sphere& bounds, const Sphere& everything, glm::ivec2 size);

void fit_clipping(View& view, const Camera& camera, const Sphere& everything);

/// Changes a pose between the two conventions; it is its own inverse.
glm::dmat4 in_convention(const glm::dmat4& pose, Convention convention);

/// The azimuth and elevation, in degrees: the named view's, if it has one.
glm::dvec2 orbit_of(const Camera& camera);

/// View space to clip space, for the part of the image from `low` to `high`, in pixels. The top row
/// lands at the bottom of the target, where GL reads first. Depth runs from 1 (near) to 0 (far), which
/// a float buffer holds with even precision at any distance.
glm::dmat4 projection_matrix(const View& view, glm::dvec2 low, glm::dvec2 high);

/// The camera that gives exactly this view by pose and intrinsics, in the convention of the `original`.
Camera explicit_camera(const View& view, glm::ivec2 size, const Camera& original);

/// Camera to world for an eye that looks along `forward`, also when that is parallel to `up`.
glm::dmat4 look_along(const glm::dvec3& eye, const glm::dvec3& forward, glm::dvec3 up);

/// The axes of the default view, as columns: right, the axis nearest to `up`, and towards the viewer.
glm::dmat3 upright_axes(const glm::dvec3& up);

/// Scale, then rotation about X, Y and Z, then translation.
glm::dmat4 local_transform(const Object& object);

/// The way a light travels, as a unit vector in its own space.
glm::dvec3 light_direction(const Light& light);

/// The same place and axes, without any scale, shear or mirroring. An axis of no length stays as it was.
glm::dmat4 rigid_part(const glm::dmat4& transform);

/// The factor by which a transform grows lengths, as a mean over the axes.
double mean_scale(const glm::dmat4& transform);

/// A mesh file's light or camera, carried along with the mesh, so that the mesh looks as it did.
Light moved(Light light, const glm::dmat4& transform);
Camera moved(Camera camera, const glm::dmat4& transform);

inline glm::dvec3 transform_point(const glm::dmat4& matrix, const glm::dvec3& point) {
  return matrix * glm::dvec4(point, 1);
}

/// The inverse transpose, up to a positive factor; defined also for a transform that flattens.
glm::dmat3 normal_matrix(const glm::dmat4& transform);

inline bool mirrors(const glm::dmat4& transform) { return glm::determinant(glm::dmat3(transform)) < 0; }

}  // namespace headlight
