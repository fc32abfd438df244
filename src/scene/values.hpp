// The kinds of value that a scene is made of.
#pragma once

#include <glm/glm.hpp>
#include <string>
#include <vector>

namespace headlight {

struct Color {
  glm::dvec3 value{0};
  bool hex = false;     // typed as "#rrggbb", which `gamma: srgb` decodes
  bool linear = false;  // a mesh file says that it is linear light, which `gamma: none` encodes
  bool operator==(const Color&) const = default;
};

inline Color grey(double level) { return {glm::dvec3(level)}; }

/// As seen from the working directory.
struct FilePath {
  std::string path;
  bool operator==(const FilePath&) const = default;
};

/// An output's path with placeholders, as seen from the working directory. Braces of its own are doubled.
struct PathTemplate {
  std::string text;
  bool operator==(const PathTemplate&) const = default;
};

/// A value with a default, which remembers whether anyone chose it.
template <class T>
struct Given {
  T value{};
  bool given = false;

  void set(const T& chosen) { *this = {chosen, true}; }
  explicit operator bool() const { return given; }
  bool operator==(const Given&) const = default;
};

/// A vector that may be typed as one number, which stands for every component.
template <class Vector>
struct Splat {
  Vector value{1};
  bool operator==(const Splat&) const = default;
};

/// A list that may be typed as its only item.
template <class T>
struct OneOrMany {
  std::vector<T> items;
  bool operator==(const OneOrMany&) const = default;
};

}  // namespace headlight
