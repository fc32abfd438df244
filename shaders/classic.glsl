// The equation that lambert, phong and blinn-phong share. They differ only in the highlight.
#pragma headlight reads ka kd light.ambient light.diffuse

Terms classic_terms(Surface surface, Light light, vec3 highlight) {
  float NoL = dot(surface.n, light.l);
  return Terms(surface.ka * light.ambient,
               surface.kd * light.diffuse * max(NoL, 0.0),
               NoL > 0.0 ? highlight * light.specular : vec3(0));
}
