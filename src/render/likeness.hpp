// What two frames have in common, and so what work they can share.
#pragma once

#include "scene/scene.hpp"

namespace headlight {

enum class Likeness {
  none,
  geometry,  // they differ only in material and light values, so one G-buffer serves both
  lighting   // they differ only in material values, so one pass can light both
};

Likeness likeness_of(const Scene& a, const Scene& b);

}  // namespace headlight
