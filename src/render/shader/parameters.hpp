// A lighting model's own uniforms, and the values that a scene's `parameters` give them.
#pragma once

#include "scene/scene.hpp"

namespace headlight {

/// Each comment becomes one space, as it does for the compiler.
std::string without_comments(std::string_view glsl);

/// The uniforms that GLSL declares outside its comments: each one's type, by name.
using DeclaredUniforms = std::map<std::string, std::string>;

DeclaredUniforms find_uniforms(std::string_view glsl);

struct ParameterValue {
  std::string name;
  glm::dvec4 value{0};
  int components = 1;
  char scalar = 'f';  // its type's first letter: f, i, u or b
};

/// The values of those `parameters` that are `declared`. Throws if one does not suit its uniform's type.
std::vector<ParameterValue> bind_parameters(const Parameters& parameters, const DeclaredUniforms& declared);

}  // namespace headlight
