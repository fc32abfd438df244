// Each sample's translucent fragments, as a linked list: Yang, Hensley, Gruen and Thibieroz 2010,
// "Real-Time Concurrent Linked List Construction on the GPU".

layout(std430, binding = 0) restrict buffer Heads {
  uint b_count;       // of the fragments offered, which may be more than there is room for
  uint b_unfinished;  // set if a list could not be followed to its end
  uint b_heads[];     // by sample: its latest node's number, from 1
};

struct Node {
  uvec2 link;   // the depth's bits, and the next node's number
  uvec2 color;  // premultiplied, as four halves. A fragment that is stored for relighting has only the alpha
};
layout(std430, binding = 1) restrict buffer Nodes { Node b_nodes[]; };

uniform uint u_row_length;

uint sample_index() { return uint(gl_FragCoord.y) * u_row_length + uint(gl_FragCoord.x); }

// Where a stored fragment lies in its G-buffer, and then in the pictures of its colours.
ivec2 texel_of_node(uint index) { return ivec2(index % uint(FRAGMENTS_A_ROW), index / uint(FRAGMENTS_A_ROW)); }
