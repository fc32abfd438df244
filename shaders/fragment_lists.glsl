// Each sample's translucent fragments, as a linked list: Yang, Hensley, Gruen and Thibieroz 2010,
// "Real-Time Concurrent Linked List Construction on the GPU".

layout(std430, binding = 0) restrict buffer Heads {
  uint b_count;       // of the fragments offered, which may be more than there is room for
  uint b_unfinished;  // set if a list could not be followed to its end
  uint b_heads[];     // by sample: its latest node's number, from 1
};

// Depth, then the premultiplied colour as four halves, then the next node's number. In a group of frames, a
// fragment has a node for each place, one after the other, and the lists link those of the first place.
layout(std430, binding = 1) restrict buffer Nodes { uvec4 b_nodes[]; };

uniform uint u_row_length;

uint sample_index() { return uint(gl_FragCoord.y) * u_row_length + uint(gl_FragCoord.x); }
