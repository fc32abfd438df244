// A cubic B-spline from four bilinear samples: Sigg and Hadwiger 2005, "Fast Third-Order Texture Filtering".
// `place` is in texels, with their centres at whole numbers. Returns the place of sample 0 to 3, and its weight.
vec3 b_spline_tap(vec2 place, int index) {
  bvec2 after = bvec2(index & 1, index >> 1);
  vec2 t = mix(1.0 - fract(place), fract(place), after);
  vec2 outer = t * t * t / 6.0;
  vec2 both = outer + (1.0 + 3.0 * t * (1.0 + t * (1.0 - t))) / 6.0;
  return vec3(floor(place) + mix(-outer / both, 1.0 + outer / both, after), both.x * both.y);
}
