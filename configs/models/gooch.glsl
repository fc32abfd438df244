// Cool to warm instead of dark to light: Gooch, Gooch, Shirley and Cohen 1998, "A Non-Photorealistic
// Lighting Model for Automatic Technical Illustration".
uniform vec3 cool = vec3(0, 0, 0.55);
uniform vec3 warm = vec3(0.45, 0.45, 0);
uniform float hatches = 0.0;  // how many lines to draw along the mesh's u, where it faces away from the light

Terms shade(Surface surface, Light light) {
  float warmth = 0.5 + 0.5 * dot(surface.n, light.l);
  vec3 tone = mix(cool + 0.25 * surface.kd, warm + 0.6 * surface.kd, warmth);
  if (fract(hatches * surface.uv.x) > 0.2 + warmth) tone *= 0.4;
  float gleam = power(dot(reflect(-light.l, surface.n), surface.v), surface.shininess);
  return Terms(vec3(0), tone * light.diffuse, surface.ks * light.specular * gleam);
}
