// The planes of a G-buffer. The first holds the position and the material's number, and the second the normal
// and the share of the sky, or -1 on an edge. Then come the channels of the maps, four in a plane.
// render/passes/geometry.cpp counts them in the same way.
const int FIRST_MAP_PLANE = 2;
const int SHADOW_PLANE = FIRST_MAP_PLANE + MAP_PLANES;
const int UV_PLANE = SHADOW_PLANE + min(SHADOW_COUNT, 1);  // last, so that a model with no use for it can ignore it
#ifdef MODEL_READS_UV
const int GBUFFER_PLANES = UV_PLANE + 1;
#else
const int GBUFFER_PLANES = UV_PLANE;
#endif
