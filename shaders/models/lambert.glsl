// Lambert's cosine law, with no highlight.
#include "classic.glsl"
#pragma headlight reads kd

Terms shade(Surface surface, Light light) { return classic_terms(surface, light, vec3(0)); }
