// The frame's values, the lights and the material, as rows of four numbers that render/shader/packing.cpp packs.
//
// In a fragment shader, Mesa 22's llvmpipe fetches every uniform lane by lane, which takes longer than
// the lighting itself. Flat inputs cost one load. So in software the vertex shader hands on the
// material and as many lights as the varyings have room for; what goes unread is optimised away.

// How many frames a pass lights. Each has a material of its own. The places are written out, since a driver may leave
// a long loop rolled.
#ifndef FRAME_GROUP
#define PLACES 1
#define FOR_EACH_PLACE(DO) DO(0)
#elif GROUP_SIZE == 4
#define PLACES 4
#define FOR_EACH_PLACE(DO) DO(0) DO(1) DO(2) DO(3)
#endif

#define FRAME_ROWS 4
uniform vec4 u_frame[FRAME_ROWS];
uniform vec4 u_material[PLACES * MATERIAL_ROWS];
uniform vec4 u_lights[max(LIGHT_ROWS * LIGHT_COUNT, 1)];
// For each shadow: the four columns that go from the camera's space to its light's, and then its lens.
uniform vec4 u_shadows[max(5 * SHADOW_COUNT, 1)];

// A vertex shader reads each such array through ROW. llvmpipe compiles a fetch far sooner than a uniform.
#if defined(UNIFORMS_AS_TEXELS) && !defined(FRAGMENT_SHADER)
layout(binding = VERTEX_TABLE_UNIT) uniform samplerBuffer u_vertex_table;
#define ROW(array, row) texelFetch(u_vertex_table, array##_START + (row))
#else
#define ROW(array, row) array[row]
#endif
#define MATRIX(array, row) mat4(ROW(array, row), ROW(array, row + 1), ROW(array, row + 2), ROW(array, row + 3))

#if defined(ENVIRONMENT) || defined(EXPOSED)
#define CARRIED_FRAME_ROWS FRAME_ROWS
#else
#define CARRIED_FRAME_ROWS 1
#endif
#ifdef PASS_RELIGHT
#define MESH_VARYINGS 0
#else
#define MESH_VARYINGS (7 + (MAP_COUNT + 1) / 2 + 2 * SHADOW_COUNT)
#endif
#define SPARE_VARYINGS (31 - MESH_VARYINGS - CARRIED_FRAME_ROWS - PLACES * MATERIAL_ROWS)

#if defined(UNIFORMS_AS_VARYINGS) && !defined(LIT_AT_VERTICES) && SPARE_VARYINGS > 0
#define CARRIED
const int CARRIED_LIGHT_ROWS = LIGHT_ROWS * min(min(LIGHT_COUNT, SPARE_VARYINGS / LIGHT_ROWS), PLACES > 1 ? 1 : 3);
flat VARYING vec4 v_frame[CARRIED_FRAME_ROWS];
flat VARYING vec4 v_material[PLACES * MATERIAL_ROWS];
flat VARYING vec4 v_lights[max(CARRIED_LIGHT_ROWS, 1)];
flat VARYING vec4 v_lenses[max(SHADOW_COUNT, 1)];
#endif

#if defined(CARRIED) && defined(FRAGMENT_SHADER)
vec4 frame_row(int row) { return row < CARRIED_FRAME_ROWS ? v_frame[min(row, CARRIED_FRAME_ROWS - 1)] : u_frame[row]; }
vec4 light_row(int first, int row) {
  return LIGHT_ROWS * first < CARRIED_LIGHT_ROWS ? v_lights[min(row, max(CARRIED_LIGHT_ROWS - 1, 0))] : u_lights[row];
}
vec4 shadow_lens(int shadow) { return v_lenses[shadow]; }
#else
vec4 frame_row(int row) { return ROW(u_frame, row); }
vec4 light_row(int first, int row) { return ROW(u_lights, row); }
vec4 shadow_lens(int shadow) { return ROW(u_shadows, 5 * shadow + 4); }
#endif

#if defined(MANY_MATERIALS) && defined(FRAGMENT_SHADER)
layout(binding = MATERIAL_TABLE_UNIT) uniform samplerBuffer u_materials;
int g_material_number;
vec4 material_row(int row) { return texelFetch(u_materials, PLACES * MATERIAL_ROWS * g_material_number + row); }
#elif defined(CARRIED) && defined(FRAGMENT_SHADER)
vec4 material_row(int row) { return v_material[row]; }
#else
vec4 material_row(int row) { return ROW(u_material, row); }
#endif

vec3 frame_ambient() { return frame_row(0).rgb; }
float frame_unit() { return frame_row(0).w; }  // the length in the scene that is 1 here
mat3 frame_to_environment() { return mat3(frame_row(1).xyz, frame_row(2).xyz, frame_row(3).xyz); }
float frame_environment_intensity() { return frame_row(1).w; }
float frame_exposure() { return frame_row(2).w; }
float frame_environment_blur() { return frame_row(3).w; }

// `first` is the constant at which the loop over `light` starts. A carried light has a loop to itself.
vec4[LIGHT_ROWS] light_rows(int first, int light) {
  int row = LIGHT_ROWS * light;
  return vec4[](light_row(first, row), light_row(first, row + 1), light_row(first, row + 2), light_row(first, row + 3),
                light_row(first, row + 4));
}

void carry_rows() {
#if defined(CARRIED) && !defined(FRAGMENT_SHADER)
  for (int row = 0; row < CARRIED_FRAME_ROWS; ++row) v_frame[row] = frame_row(row);
  for (int row = 0; row < PLACES * MATERIAL_ROWS; ++row) v_material[row] = material_row(row);
  for (int row = 0; row < CARRIED_LIGHT_ROWS; ++row) v_lights[row] = light_row(0, row);
  for (int shadow = 0; shadow < SHADOW_COUNT; ++shadow) v_lenses[shadow] = shadow_lens(shadow);
#endif
}
