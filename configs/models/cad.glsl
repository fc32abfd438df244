// A CAD viewer's look, which needs no lights: it answers only the one call that every scene makes.
Terms shade(Surface surface, Light light) {
  float NoV = abs(dot(surface.n, surface.v));
  vec3 color = surface.kd * (0.2 + 0.7 * NoV + 0.1 * power(NoV, 7.2));
  return Terms(vec3(0), light.everywhere ? color : vec3(0), vec3(0));
}
