#include "render/environment/prefilter.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <glm/gtc/color_space.hpp>
#include <numbers>

#include "base/threads.hpp"
#include "image/mipmap.hpp"
#include "render/environment/float_image.hpp"

namespace headlight {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// On the octahedron |x| + |y| + |z| = 1, with +Y in the middle of the map.
glm::vec3 octahedron_point(int column, int row, int side) {
  const glm::vec2 p = glm::vec2(column, row) * (2.0F / static_cast<float>(side - 1)) - 1.0F;
  const float y = 1 - std::abs(p.x) - std::abs(p.y);
  const float fold = std::max(-y, 0.0F);
  return {p.x - std::copysign(fold, p.x), y, p.y - std::copysign(fold, p.y)};
}

/// The images, shrunk until they have about as many texels as are wanted.
class Source {
 public:
  Source(EnvironmentFaces faces, bool srgb, double wanted_texels) : faces_(std::move(faces)) {
    for (std::shared_ptr<const Texture>& face : faces_) {
      while (static_cast<double>(faces_.size()) * face->size.x * face->size.y > 2 * wanted_texels)
        face = std::make_shared<Texture>(halved(*face, srgb));
    }
    for (std::size_t byte = 0; byte < decoded_.size(); ++byte) {
      const glm::vec3 value(static_cast<float>(byte) / 255);
      decoded_[byte] = (srgb ? glm::convertSRGBToLinear(value) : value).x;
    }
  }

  [[nodiscard]] glm::vec3 along(const glm::vec3& d) const {
    if (faces_.size() == 1)
      return interpolate(*faces_[0], {0.5F + std::atan2(d.x, -d.z) / (2 * pi),
                                      std::atan2(std::sqrt(d.x * d.x + d.z * d.z), d.y) / pi});
    // The faces of a cube map: OpenGL 4.5, table 8.19.
    const glm::vec3 size = glm::abs(d);
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const float sign = d[axis] < 0 ? -1 : 1;
    const std::array<glm::vec2, 3> across{{{-sign * d.z, -d.y}, {d.x, sign * d.z}, {sign * d.x, -d.y}}};
    return interpolate(*faces_[2 * axis + (sign < 0 ? 1 : 0)], 0.5F + 0.5F * across[axis] / size[axis]);
  }

 private:
  [[nodiscard]] glm::vec3 interpolate(const Texture& image, glm::vec2 uv) const {
    const glm::vec2 place = uv * glm::vec2(image.size) - 0.5F;
    const glm::ivec2 low = glm::ivec2(place + 1.0F) - 1;
    const glm::vec2 share = place - glm::vec2(low);
    const auto texel = [&](int x, int y) {
      if (faces_.size() == 1 && (x < 0 || x >= image.size.x)) x = x < 0 ? image.size.x - 1 : 0;
      x = std::clamp(x, 0, image.size.x - 1);
      y = std::clamp(y, 0, image.size.y - 1);
      if (!image.radiance.empty()) return image.radiance[static_cast<std::size_t>(y) * image.size.x + x];
      const std::uint8_t* bytes = image.image.at(x, y);
      return glm::vec3(decoded_[bytes[0]], decoded_[bytes[1]], decoded_[bytes[2]]);
    };
    const auto row = [&](int y) { return glm::mix(texel(low.x, y), texel(low.x + 1, y), share.x); };
    return glm::min(glm::mix(row(low.y), row(low.y + 1), share.y), 1e9F);
  }

  EnvironmentFaces faces_;
  std::array<float, 256> decoded_{};
};

/// A square of the sharp level, taken as one light.
struct Patch {
  glm::vec3 light{0};      // radiance times solid angle
  float area = 0;          // solid angle
  glm::vec3 direction{0};  // where its light is centred

  void add(const Patch& part) {
    light += part.light;
    area += part.area;
    direction += part.direction * (part.light.r + part.light.g + part.light.b + 1e-6F * part.area);
  }
  void finish() { direction = glm::normalize(glm::dvec3(direction)); }
};

/// A quadtree of patches, by depth and then row by row.
using PatchTree = std::vector<std::vector<Patch>>;
constexpr int leaf_depth = 8;
constexpr int least_depth = 4;  // no larger patch is ever taken as one light

PatchTree gather_patches(const FloatImage& atlas, int side) {
  PatchTree tree(leaf_depth + 1);
  for (int depth = leaf_depth; depth >= least_depth; --depth) {
    const int count = 1 << depth;
    const int parts = depth == leaf_depth ? side / count : 2;
    const auto part_at = [&](int x, int y) {
      if (depth < leaf_depth) return tree[depth + 1][y * 2 * count + x];
      const glm::vec3 point = octahedron_point(x, y, side);
      const float inverse = 1 / glm::length(point);
      const auto share = [&](int index) { return index == 0 || index == side - 1 ? 0.5F : 1.0F; };
      const float area = inverse * inverse * inverse * share(x) * share(y);
      return Patch{atlas.at(x, y) * area, area, point * inverse};
    };
    tree[depth].resize(static_cast<std::size_t>(count) * count);
    parallel_for(count, [&](std::size_t row) {
      for (int column = 0; column < count; ++column) {
        Patch& patch = tree[depth][row * count + column];
        for (int y = 0; y < parts; ++y) {
          for (int x = 0; x < parts; ++x)
            patch.add(part_at(column * parts + x, static_cast<int>(row) * parts + y));
        }
        patch.finish();
      }
    });
  }
  return tree;
}

/// Sums the whole sky for a block of neighbouring texels. A patch is split only while it is large beside its
/// distance from them, as in Barnes and Hut's method, so there is no noise, however small and bright a sun
/// is.
class BlockSum {
 public:
  static constexpr int side = 4;

  BlockSum(const PatchTree& tree, glm::ivec2 corner, int level_side, float alpha)
      : tree_(tree), alpha_(alpha) {
    std::array<glm::vec3, count> directions{};
    for (int i = 0; i < count; ++i) {
      directions[i] = glm::normalize(octahedron_point(corner.x + i % side, corner.y + i / side, level_side));
      middle_ += directions[i];
      for (int axis = 0; axis < 3; ++axis) directions_[axis][i] = directions[i][axis];
    }
    middle_ = glm::normalize(middle_);
    for (const glm::vec3& direction : directions)
      radius_ = std::max(radius_, glm::distance(direction, middle_));
    for (int y = 0; y < 1 << least_depth; ++y) {
      for (int x = 0; x < 1 << least_depth; ++x) visit(least_depth, x, y);
    }
  }

  [[nodiscard]] glm::vec3 at(int i) const {
    return glm::vec3(sums_[0][i], sums_[1][i], sums_[2][i]) / sums_[3][i];
  }

 private:
  static constexpr int count = side * side;

  void visit(int depth, int x, int y) {
    const Patch& patch = tree_[depth][(y << depth) + x];
    const float width = 3.6F / static_cast<float>(1 << depth);  // in radians, on average
    const float distance = glm::distance(patch.direction, middle_) - radius_;
    if (distance > std::numbers::sqrt2_v<float>) return;  // below the horizon
    if (depth == leaf_depth || width < 0.4F * alpha_ + 0.4F * std::max(distance, 0.0F)) return add(patch);
    for (int child = 0; child < 4; ++child) visit(depth + 1, 2 * x + child % 2, 2 * y + child / 2);
  }

  /// The weight is GGX's distribution times the cosine, for an eye and a normal that both lie along the
  /// texel.
  void add(const Patch patch) {
    const float alpha2 = alpha_ * alpha_;
    for (int i = 0; i < count; ++i) {
      const float cosine = directions_[0][i] * patch.direction.x + directions_[1][i] * patch.direction.y +
                           directions_[2][i] * patch.direction.z;
      const float d = (1 + alpha2) - cosine * (1 - alpha2);
      const float weight = (cosine > 0 ? cosine : 0) / (d * d);
      sums_[0][i] += weight * patch.light.r;
      sums_[1][i] += weight * patch.light.g;
      sums_[2][i] += weight * patch.light.b;
      sums_[3][i] += weight * patch.area;
    }
  }

  const PatchTree& tree_;
  float alpha_;
  glm::vec3 middle_{0};
  float radius_ = 0;
  std::array<std::array<float, count>, 3> directions_{};
  std::array<std::array<float, count>, 4> sums_{};
};

/// OpenGL 4.5, section 8.5.2: nine bits a channel, and a shared exponent. GLM's packing takes logarithms, and
/// is slow.
std::string packed(const FloatImage& image) {
  std::string bytes(sizeof(std::uint32_t) * image.texels.size(), '\0');
  for (std::size_t i = 0; i < image.texels.size(); ++i) {
    const glm::vec3 color = glm::clamp(image.texels[i], 0.0F, 65'280.0F);
    const float largest = std::max({color.r, color.g, color.b, 0x1p-16F});
    // The factor allows for a channel that is rounded up to the next power of two.
    const std::uint32_t exponent = (std::bit_cast<std::uint32_t>(largest * 1.001F) >> 23) - 111;
    const glm::uvec3 steps = color * std::bit_cast<float>((151 - exponent) << 23) + 0.5F;
    const std::uint32_t texel = exponent << 27 | steps.b << 18 | steps.g << 9 | steps.r;
    std::memcpy(&bytes[sizeof(texel) * i], &texel, sizeof(texel));
  }
  return bytes;
}

int side_of(int level) { return std::max(2 * first_rough_side >> level, least_rough_side); }

}  // namespace

glm::vec3 equirectangular_direction(glm::ivec2 texel, glm::ivec2 size) {
  const glm::vec2 uv = (glm::vec2(texel) + 0.5F) / glm::vec2(size);
  const float around = 2 * pi * (uv.x - 0.5F);
  const float polar = pi * uv.y;
  return {std::sin(polar) * std::sin(around), std::cos(polar), -std::sin(polar) * std::cos(around)};
}

glm::ivec2 atlas_size(const EnvironmentFaces& faces) {
  const double texels = static_cast<double>(faces.size()) * faces[0]->size.x * faces[0]->size.y;
  const auto sharp_side =
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(std::sqrt(texels), 256.0, 2048.0))));
  int stacked = 0;
  for (int level = 1; level <= rough_levels; ++level) stacked += side_of(level);
  return {sharp_side + first_rough_side, std::max(sharp_side, stacked)};
}

std::string prefilter(const EnvironmentFaces& faces, bool srgb) {
  FloatImage atlas(atlas_size(faces));
  const int sharp_side = atlas.size.x - first_rough_side;
  const Source source(faces, srgb, sharp_side * sharp_side);
  parallel_for(sharp_side, [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < sharp_side; ++x) atlas.at(x, y) = source.along(octahedron_point(x, y, sharp_side));
  });
  const PatchTree tree = gather_patches(atlas, sharp_side);
  for (int level = 1, top = 0; level <= rough_levels; top += side_of(level++)) {
    const int side = side_of(level);
    const float roughness = static_cast<float>(level) / rough_levels;
    parallel_for(side / BlockSum::side, [&](std::size_t row) {
      for (glm::ivec2 corner(0, row * BlockSum::side); corner.x < side; corner.x += BlockSum::side) {
        const BlockSum sum(tree, corner, side, roughness * roughness);
        for (int i = 0; i < BlockSum::side * BlockSum::side; ++i)
          atlas.at(sharp_side + corner.x + i % BlockSum::side, top + corner.y + i / BlockSum::side) =
              sum.at(i);
      }
    });
  }
  return packed(atlas);
}

}  // namespace headlight
