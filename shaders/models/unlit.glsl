// The material's colour as it is.
#pragma headlight reads kd

Terms shade(Surface surface, Light light) {
  return Terms(vec3(0), light.everywhere ? surface.kd : vec3(0), vec3(0));
}
