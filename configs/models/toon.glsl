// Bands of diffuse light and a hard-edged highlight.

uniform float bands = 3.0;

Terms shade(Surface surface, Light light) {
  float NoL = dot(surface.n, light.l);
  float band = ceil(bands * max(NoL, 0.0)) / bands;
  float gleam = step(0.5, power(dot(surface.n, unit(light.l + surface.v)), surface.shininess));
  return Terms(surface.ka * light.ambient, surface.kd * light.diffuse * band, surface.ks * light.specular * gleam);
}
