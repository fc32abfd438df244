// A lighting model's GLSL, and what it declares about itself in "#pragma headlight" lines.
#pragma once

#include <set>

#include "render/shader/parameters.hpp"
#include "scene/material_inputs.hpp"
#include "scene/scene.hpp"

namespace headlight {

struct ModelSource {
  std::string name;  // a built-in model's word, or the file's path
  bool is_built_in = false;
  std::string text;  // with its includes in place
  DeclaredUniforms uniforms;

  /// Its default gamma is sRGB, its highlights take a metal's colour, and its default grid is metallic x
  /// roughness.
  bool physically_based = false;

  /// It defines transmitted(), so a material with transmission is drawn as glass.
  bool transmits = false;

  /// The words of its "reads" lines. A model whose own file has no such line is given everything.
  std::optional<std::set<std::string, std::less<>>> declared_reads;

  /// `word` is a material input's key, "uv", "environment", or a light's colour, such as "light.specular".
  [[nodiscard]] bool reads(std::string_view word) const {
    return !declared_reads || declared_reads->contains(word);
  }

  /// The members of its Surface. kd is always one, since an unlit material shows it under any model.
  [[nodiscard]] InputSet inputs() const {
    return inputs_where([&](const MaterialInput& input) {
      if (input.reader == Reader::modifier) return reads(input.key.substr(0, input.key.rfind('_')));
      return input.reader == Reader::model && (input.key == "kd" || reads(input.key));
    });
  }
};

std::shared_ptr<const ModelSource> load_lighting_model(const LightingModel& chosen);

}  // namespace headlight
