// Setting malloc up for a short process that touches much new memory.
#pragma once

#include <cstddef>

namespace headlight {

/// Keeps freed memory for reuse, and uses huge pages where they are cheap. Otherwise a short run spends much
/// of its time faulting in the driver's buffers; docs/performance.md has the gain. Call it first of all.
void prepare_heap();

/// Maps the pages that the next `bytes` of allocations will get, on whichever cores are idle.
void fault_in_heap(std::size_t bytes);

/// Gives the heap's free pages back to the system.
void release_free_heap();

}  // namespace headlight
