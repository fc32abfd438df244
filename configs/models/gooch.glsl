// Cool to warm instead of dark to light: Gooch, Gooch, Shirley and Cohen 1998, "A Non-Photorealistic
// Lighting Model for Automatic Technical Illustration".
Terms shade(Surface surface, Light light) {
  vec3 cool = vec3(0, 0, 0.55) + 0.25 * surface.kd;
  vec3 warm = vec3(0.45, 0.45, 0) + 0.6 * surface.kd;
  vec3 tone = mix(cool, warm, 0.5 + 0.5 * dot(surface.n, light.l));
  float gleam = power(dot(reflect(-light.l, surface.n), surface.v), surface.shininess);
  return Terms(vec3(0), tone * light.diffuse, surface.ks * light.specular * gleam);
}
