// Blinn 1977, "Models of Light Reflection for Computer Synthesized Pictures".
#include "classic.glsl"

Terms shade(Surface surface, Light light) {
  float NoH = dot(surface.n, unit(light.l + surface.v));
  return classic_terms(surface, light, surface.ks * power(NoH, surface.shininess));
}
