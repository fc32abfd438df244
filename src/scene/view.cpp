#include "scene/view.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>

namespace headlight {
namespace {

constexpr double framing_margin = 1.05;  // keeps a fitted sphere off the border

glm::dmat4 rotation(double degrees, const glm::dvec3& axis) {
  return glm::rotate(glm::dmat4(1), glm::radians(degrees), axis);
}

glm::dmat4 orbited(const glm::dmat4& pose, const glm::dvec3& target, const Camera& camera) {
  const glm::dvec2 orbit = orbit_of(camera);
  const glm::dmat4 turn = rotation(orbit.x, up_of(camera)) * rotation(-orbit.y, pose[0]);
  return glm::translate(glm::dmat4(1), target) * turn * glm::translate(glm::dmat4(1), -target) * pose;
}

}  // namespace

glm::dmat4 in_convention(const glm::dmat4& pose, Convention convention) {
  return convention == Convention::opencv ? glm::scale(pose, {1, -1, -1}) : pose;
}

glm::dvec2 orbit_of(const Camera& camera) {
  const double isometric = glm::degrees(std::atan(std::sqrt(0.5)));
  const std::array<glm::dvec2, 7> orbits{
      {{0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}, {0, -90}, {45, isometric}}};
  return camera.view ? orbits.at(static_cast<std::size_t>(*camera.view))
                     : glm::dvec2(camera.azimuth, camera.elevation);
}

void fit_clipping(View& view, const Camera& camera, const Sphere& everything) {
  const double depth = -transform_point(glm::inverse(view.camera_to_world), everything.centre).z;
  const double reach = 1.01 * everything.radius;
  view.far = camera.far.value_or(std::max(depth + reach, reach));
  view.near = camera.near.value_or(std::max(depth - reach, view.orthographic ? 0 : view.far * 1e-6));
  if (view.near < view.far) return;
  if (camera.far) {
    view.near = view.far / 2;
  } else {
    view.far = 2 * view.near;
  }
}

glm::dmat3 upright_axes(const glm::dvec3& up) {
  const glm::dvec3 size = glm::abs(up);
  const int axis = size.z > size.x && size.z > size.y ? 2 : size.x > size.y ? 0 : 1;
  glm::dvec3 nearest(0);
  nearest[axis] = up[axis] < 0 ? -1 : 1;
  const glm::dvec3 back = axis == 2 ? glm::dvec3(0, -1, 0) : glm::dvec3(0, 0, 1);
  return {glm::cross(nearest, back), nearest, back};
}

glm::dmat4 look_along(const glm::dvec3& eye, const glm::dvec3& forward, glm::dvec3 up) {
  const glm::dvec3 back = -glm::normalize(forward);
  up = glm::normalize(up);
  if (glm::length(glm::cross(up, back)) < 1e-9) {  // as if orbited there from the default view
    up = std::abs(up.z) > 0.5 ? glm::dvec3(0, back.z, 0) : glm::dvec3(0, 0, -glm::dot(up, back));
  }
  const glm::dvec3 right = glm::normalize(glm::cross(up, back));
  return {glm::dvec4(right, 0), glm::dvec4(glm::cross(back, right), 0), glm::dvec4(back, 0),
          glm::dvec4(eye, 1)};
}

View fit_view(const Camera& camera, const Sphere& bounds, const Sphere& everything, glm::ivec2 size) {
  View view;
  view.orthographic = camera.projection == Projection::orthographic;
  view.principal = glm::dvec2(size) / 2.0;
  view.focal = glm::dvec2(view.principal.y / std::tan(glm::radians(camera.fov) / 2));
  if (camera.intrinsics) {
    view.focal = *camera.intrinsics;
    view.principal = glm::dvec2(camera.intrinsics->z, camera.intrinsics->w) + 0.5;
  }

  const glm::dvec3 target =
      camera.target.value_or(camera.position || camera.pose ? glm::dvec3(0) : bounds.centre);
  const double radius = framing_margin * (bounds.radius + glm::distance(target, bounds.centre));
  glm::dmat4 pose(1);
  if (camera.pose) {
    pose = in_convention(*camera.pose, camera.convention);
  } else if (camera.position) {
    pose = look_along(*camera.position, target - *camera.position, up_of(camera));
  } else {
    const glm::dvec2 slopes = glm::dvec2(size) / (2.0 * view.focal);
    const double distance = radius / std::sin(std::atan(std::min(slopes.x, slopes.y)));
    const glm::dvec3 back = upright_axes(up_of(camera))[2];
    pose = look_along(target + back * distance, -back, up_of(camera));
  }
  view.camera_to_world = orbited(pose, target, camera);

  if (view.orthographic) {
    view.focal =
        glm::dvec2(camera.height ? size.y / *camera.height : std::min(size.x, size.y) / (2 * radius));
  }
  view.focal *= camera.zoom;
  fit_clipping(view, camera, everything);
  return view;
}

glm::dmat4 projection_matrix(const View& view, glm::dvec2 low, glm::dvec2 high) {
  const glm::dvec2 scale = 2.0 * view.focal / (high - low);
  const glm::dvec2 shift = (2.0 * view.principal - low - high) / (high - low);
  const double span = view.far - view.near;
  glm::dmat4 matrix(0);
  matrix[0].x = scale.x;
  matrix[1].y = -scale.y;
  if (view.orthographic) {
    matrix[2].z = 1 / span;
    matrix[3] = {shift, view.far / span, 1};
  } else {
    matrix[2] = {-shift, view.near / span, -1};
    matrix[3].z = view.near * view.far / span;
  }
  return matrix;
}

Camera explicit_camera(const View& view, glm::ivec2 size, const Camera& original) {
  Camera camera;
  camera.pose = in_convention(view.camera_to_world, original.convention);
  camera.convention = original.convention;
  camera.up = original.up;
  camera.near = view.near;
  camera.far = view.far;
  if (view.orthographic) {
    camera.projection = Projection::orthographic;
    camera.height = size.y / view.focal.y;
  } else {
    camera.intrinsics = glm::dvec4(view.focal, view.principal - 0.5);
    camera.fov = glm::degrees(2 * std::atan(size.y / (2 * view.focal.y)));
  }
  return camera;
}

glm::dmat4 local_transform(const Object& object) {
  const glm::dmat4 turn = rotation(object.rotate.z, {0, 0, 1}) * rotation(object.rotate.y, {0, 1, 0}) *
                          rotation(object.rotate.x, {1, 0, 0});
  return glm::translate(glm::dmat4(1), object.translate) * glm::scale(turn, object.scale.value);
}

glm::dvec3 light_direction(const Light& light) {
  return glm::normalize(light.target ? *light.target - light.position : light.direction.value);
}

glm::dmat4 rigid_part(const glm::dmat4& transform) {
  const auto axis = [&](int column) {
    const double length = glm::length(glm::dvec3(transform[column]));
    return glm::dvec3(length > 0 && std::isfinite(length) ? transform[column] : glm::dmat4(1)[column]);
  };
  return look_along(transform[3], -axis(2), axis(1));
}

double mean_scale(const glm::dmat4& transform) {
  const glm::dmat3 axes(transform);
  return (glm::length(axes[0]) + glm::length(axes[1]) + glm::length(axes[2])) / 3;
}

Light moved(Light light, const glm::dmat4& transform) {
  const double scale = mean_scale(transform);
  light.position = transform_point(transform, light.position);
  if (const glm::dvec3 direction = glm::dmat3(transform) * light.direction.value; direction != glm::dvec3(0))
    light.direction.value = direction;
  light.range *= scale;
  if (light.type != LightType::directional && scale > 0) light.attenuation.z /= scale * scale;
  return light;
}

Camera moved(Camera camera, const glm::dmat4& transform) {
  camera.pose = rigid_part(transform * *camera.pose);
  for (std::optional<double>* length : {&camera.height, &camera.near, &camera.far}) {
    if (*length) **length *= mean_scale(transform);
  }
  return camera;
}

glm::dmat3 normal_matrix(const glm::dmat4& transform) {
  const glm::dmat3 m(transform);
  const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
  const double size = std::max({glm::length(cofactors[0]), glm::length(cofactors[1]),
                                glm::length(cofactors[2]), std::numeric_limits<double>::min()});
  return cofactors / (mirrors(transform) ? -size : size);
}

}  // namespace headlight
