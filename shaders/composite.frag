// Blends each sample's list from front to back, over the opaque picture. Bytes have straight alpha.
#include "rows.glsl"
#include "color.glsl"
#include "fragment_lists.glsl"

// The opaque picture of each place, and then with RELIT_FRAGMENTS the colours of each place's fragments.
layout(binding = FIRST_INPUT_UNIT) uniform sampler2D u_inputs[2 * PLACES];
out vec4 o_colors[PLACES];

const int AT_ONCE = 4;  // fragments that one walk along the list finds

// Fragments at one depth form a layer, in which each has a share in proportion to its alpha. So the result never
// depends on the order of drawing.
uint layer_depth = 0u;
float layer_clearness = 1.0;
vec4 layer_sums[PLACES];

float clearness = 1.0;  // of the finished layers
vec3 sums[PLACES];

void finish_layer_if(bool is_whole) {
  float weight = is_whole ? clearness * (1.0 - layer_clearness) / max(layer_sums[0].a, 1e-9) : 0.0;
#define ADD_LAYER(place) \
  sums[place] += weight * layer_sums[place].rgb; \
  layer_sums[place] *= float(!is_whole);
  FOR_EACH_PLACE(ADD_LAYER)
  clearness *= is_whole ? layer_clearness : 1.0;
  layer_clearness = is_whole ? 1.0 : layer_clearness;
}

// `key` is the fragment's depth and its node's number.
void add_fragment(uvec2 key) {
  finish_layer_if(key.x != layer_depth);
  layer_depth = key.x;
  uvec2 halves = b_nodes[key.y - 1u].color;
  vec4 color = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
  layer_clearness *= 1.0 - color.a;
#ifdef RELIT_FRAGMENTS
#define ADD_COLOR(place) \
  layer_sums[place] += color.a * vec4(unstored(texelFetch(u_inputs[PLACES + place], texel_of_node(key.y - 1u), 0).rgb), 1);
  FOR_EACH_PLACE(ADD_COLOR)
#else
  layer_sums[0] += color;
#endif
}

bool is_before(uvec2 a, uvec2 b) { return a.x != b.x ? a.x > b.x : a.y > b.y; }

vec4 over(vec4 opaque, vec3 sum) {
#ifdef LINEAR_LIGHT
  return vec4(sum, 1.0 - clearness) + clearness * opaque;
#else
  float alpha = 1.0 - clearness + clearness * opaque.a;
  return vec4(stored((sum + clearness * opaque.a * unstored(opaque.rgb)) / max(alpha, 1e-9)), alpha);
#endif
}

void main() {
  uint head = b_heads[sample_index()];
  if (head == 0u) discard;
#define START_SUMS(place) \
  sums[place] = vec3(0); \
  layer_sums[place] = vec4(0);
  FOR_EACH_PLACE(START_SUMS)

  uvec2 last = uvec2(~0u);
  bool done = head == 0u;
  while (!done) {
    uvec2 nearest[AT_ONCE];
    for (int i = 0; i < AT_ONCE; ++i) nearest[i] = uvec2(0);
    uint next = head;
    while (next != 0u) {
      uvec2 link = b_nodes[next - 1u].link;
      uvec2 key = is_before(last, uvec2(link.x, next)) ? uvec2(link.x, next) : uvec2(0);
      next = link.y;
      for (int i = 0; i < AT_ONCE; ++i) {  // an insertion sort
        uvec2 held = nearest[i];
        bvec2 displaces = bvec2(is_before(key, held));
        nearest[i] = mix(held, key, displaces);
        key = mix(key, held, displaces);
      }
    }
    last = nearest[AT_ONCE - 1];
    while (nearest[0].y != 0u) {
      add_fragment(nearest[0]);
      for (int i = 1; i < AT_ONCE; ++i) nearest[i - 1] = nearest[i];
      nearest[AT_ONCE - 1] = uvec2(0);
    }
    done = next == 0u && (last.y == 0u || clearness < 0.001);
  }
  if (!done) b_unfinished = 1u;  // llvmpipe ends all loops after 65,535 turns

  finish_layer_if(true);
#define WRITE_COLOR(place) o_colors[place] = over(texelFetch(u_inputs[place], ivec2(gl_FragCoord.xy), 0), sums[place]);
  FOR_EACH_PLACE(WRITE_COLOR)
}
