// Setting malloc up for a short process that touches much new memory.
#pragma once

namespace headlight {

/// Puts the start of the heap in huge pages, and keeps freed memory for reuse. Faulting in 4 kB pages
/// otherwise takes a quarter of a short run, most of it in the driver's buffers. Call first of all.
void prepare_heap();

}  // namespace headlight
