// From light to what a pass writes. With LINEAR_LIGHT that is exposed light, which develop.frag tone maps once all
// surfaces are blended. Otherwise it is the picture's bytes.

#ifdef TONE_MAPPED
// The Khronos PBR Neutral tone mapper.
const float TONE_TOE = 0.04, TONE_KNEE = 0.76, TONE_DESATURATION = 0.15;

vec3 tone_mapped(vec3 light) {
  float least = max(min(light.r, min(light.g, light.b)), 0.0);
  light -= least < 2.0 * TONE_TOE ? least - least * least / (4.0 * TONE_TOE) : TONE_TOE;
  float peak = max(max(light.r, TONE_KNEE), max(light.g, light.b));
  float rolled = 1.0 - (1.0 - TONE_KNEE) * (1.0 - TONE_KNEE) / (peak + 1.0 - 2.0 * TONE_KNEE);
  return mix(vec3(rolled), light * (rolled / peak), 1.0 / (TONE_DESATURATION * (peak - rolled) + 1.0));
}

// Its inverse, as far as there is one: white would take endless light, and bright pure colours less than none.
vec3 before_tone_mapping(vec3 color) {
  color = min(color, 0.985);
  float rolled = max(max(color.r, TONE_KNEE), max(color.g, color.b));
  float peak = (1.0 - TONE_KNEE) * (1.0 - TONE_KNEE) / (1.0 - rolled) - 1.0 + 2.0 * TONE_KNEE;
  color = max(mix(vec3(rolled), color, TONE_DESATURATION * (peak - rolled) + 1.0), 0.0) * (peak / rolled);
  float least = min(color.r, min(color.g, color.b));
  return color + (least < TONE_TOE ? sqrt(4.0 * TONE_TOE * least) - least : TONE_TOE);
}
#else
vec3 tone_mapped(vec3 light) { return light; }
vec3 before_tone_mapping(vec3 color) { return color; }
#endif

#ifdef EXPOSED
vec3 exposed_light(vec3 light) { return light * frame_exposure(); }
#else
vec3 exposed_light(vec3 light) { return light; }
#endif

// The first two give values that can be mixed: of light, and of a colour that is to be shown as it was typed.
#ifdef LINEAR_LIGHT
vec3 light_for_target(vec3 light) { return exposed_light(light); }
vec3 typed_for_target(vec3 color) { return before_tone_mapping(color); }
vec3 for_target(vec3 value) { return clamp(value, 0.0, 6e4); }  // what a half float holds
#else
vec3 light_for_target(vec3 light) { return tone_mapped(exposed_light(light)); }
vec3 typed_for_target(vec3 color) { return color; }
vec3 for_target(vec3 value) { return stored(value); }
#endif
