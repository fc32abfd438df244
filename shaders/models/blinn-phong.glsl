// Blinn 1977, "Models of Light Reflection for Computer Synthesized Pictures".
#include "classic.glsl"
#pragma headlight reads ks shininess light.specular

Terms shade(Surface surface, Light light) {
  vec3 h = light.l + surface.v;
  float NoH = dot(surface.n, h) * inversesqrt(max(dot(h, h), 1e-30));  // quicker than scaling h first
  return classic_terms(surface, light, surface.ks * power(NoH, surface.shininess));
}
