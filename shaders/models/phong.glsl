// Phong 1975, "Illumination for Computer Generated Pictures".
#include "classic.glsl"
#pragma headlight reads ks shininess light.specular

Terms shade(Surface surface, Light light) {
  float RoV = dot(reflect(-light.l, surface.n), surface.v);
  return classic_terms(surface, light, surface.ks * power(RoV, surface.shininess));
}
