// The lights and the material, as rows of four numbers that render/shader/packing.cpp packs.
//
// In a fragment shader, Mesa 22's llvmpipe fetches every uniform lane by lane, which takes longer than
// the lighting itself. Flat inputs cost one load. So in software the vertex shader hands on the
// material and as many lights as the varyings have room for; what goes unread is optimised away.

// How many frames a pass lights. Each has a material of its own.
#ifdef FRAME_GROUP
const int PLACES = GROUP_SIZE;
#else
const int PLACES = 1;
#endif

uniform vec4 u_ambient;  // w is the length in the scene that is 1 here
uniform vec4 u_material[PLACES * MATERIAL_ROWS];
uniform vec4 u_lights[max(LIGHT_ROWS * LIGHT_COUNT, 1)];

#if defined(UNIFORMS_AS_VARYINGS) && !defined(LIT_AT_VERTICES)
#define CARRIED
const int CARRIED_LIGHT_ROWS = LIGHT_ROWS * clamp(LIGHT_COUNT, 1, PLACES > 1 ? 1 : SHADOW_COUNT > 1 ? 2 : 3);
flat VARYING vec4 v_ambient;
flat VARYING vec4 v_material[PLACES * MATERIAL_ROWS];
flat VARYING vec4 v_lights[CARRIED_LIGHT_ROWS];
#endif

#if defined(CARRIED) && defined(FRAGMENT_SHADER)
vec4 ambient_row() { return v_ambient; }
vec4 material_row(int row) { return v_material[row]; }
vec4 light_row(int first, int row) {
  return LIGHT_ROWS * first < CARRIED_LIGHT_ROWS ? v_lights[min(row, CARRIED_LIGHT_ROWS - 1)] : u_lights[row];
}
#else
vec4 ambient_row() { return u_ambient; }
vec4 material_row(int row) { return u_material[row]; }
vec4 light_row(int first, int row) { return u_lights[row]; }
#endif

vec4[MATERIAL_ROWS] material_rows(int place) {
  vec4 rows[MATERIAL_ROWS];
  for (int row = 0; row < MATERIAL_ROWS; ++row) rows[row] = material_row(MATERIAL_ROWS * place + row);
  return rows;
}

// `first` is the constant at which the loop over `light` starts. A carried light has a loop to itself.
vec4[LIGHT_ROWS] light_rows(int first, int light) {
  int row = LIGHT_ROWS * light;
  return vec4[](light_row(first, row), light_row(first, row + 1), light_row(first, row + 2), light_row(first, row + 3),
                light_row(first, row + 4));
}

void carry_rows() {
#if defined(CARRIED) && !defined(FRAGMENT_SHADER)
  v_ambient = u_ambient;
  v_material = u_material;
  for (int row = 0; row < min(CARRIED_LIGHT_ROWS, LIGHT_ROWS * LIGHT_COUNT); ++row) v_lights[row] = u_lights[row];
#endif
}
