// Blends each sample's list from front to back, over the opaque picture. Bytes have straight alpha.
#include "color.glsl"
#include "fragment_lists.glsl"

layout(binding = FIRST_INPUT_UNIT) uniform sampler2D u_opaque;
uniform uint u_place;
out vec4 o_color;

const int AT_ONCE = 4;  // fragments that one walk along the list finds

// Equal depths are ordered by colour, so that the result never depends on the order of drawing.
bool is_before(uvec4 a, uvec4 b) { return a.x != b.x ? a.x > b.x : a.y != b.y ? a.y > b.y : a.z != b.z ? a.z > b.z : a.w > b.w; }

void main() {
  uint head = b_heads[sample_index()];
  if (head == 0u) discard;

  uint offset = u_place - 1u;
  vec4 sum = vec4(0);
  uvec4 last = uvec4(~0u);
  bool done = head == 0u;
  while (!done) {
    uvec4 nearest[AT_ONCE];
    for (int i = 0; i < AT_ONCE; ++i) nearest[i] = uvec4(0);
    uint next = head;
    while (next != 0u) {
      uvec4 node = b_nodes[next + offset];
      next = node.w;
      if (!is_before(last, node)) node = uvec4(0);
      for (int i = 0; i < AT_ONCE; ++i) {  // an insertion sort
        uvec4 held = nearest[i];
        bvec4 displaces = bvec4(is_before(node, held));
        nearest[i] = mix(held, node, displaces);
        node = mix(node, held, displaces);
      }
    }
    for (int i = 0; i < AT_ONCE; ++i) sum += (1.0 - sum.a) * vec4(unpackHalf2x16(nearest[i].y), unpackHalf2x16(nearest[i].z));
    last = nearest[AT_ONCE - 1];
    done = next == 0u && (last == uvec4(0) || sum.a > 0.999);
  }
  if (!done) b_unfinished = 1u;  // llvmpipe ends all loops after 65,535 turns

  vec4 opaque = texelFetch(u_opaque, ivec2(gl_FragCoord.xy), 0);
#ifdef LINEAR_LIGHT
  o_color = sum + (1.0 - sum.a) * opaque;
#else
  sum += (1.0 - sum.a) * opaque.a * vec4(unstored(opaque.rgb), 1);
  o_color = vec4(stored(sum.rgb / max(sum.a, 1e-9)), sum.a);
#endif
}
