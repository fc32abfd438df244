// Setting malloc up for a short process that touches much new memory.
#pragma once

namespace headlight {

/// Keeps freed memory for reuse, and uses huge pages where they are cheap. Faulting in 4 kB pages
/// otherwise takes a quarter of a short run, most of it in the driver's buffers. Call first of all.
void prepare_heap();

}  // namespace headlight
