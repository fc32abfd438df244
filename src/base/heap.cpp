#include "base/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "base/threads.hpp"

namespace headlight {

namespace {

/// A virtual machine that reports free pages gives its free huge pages back to the host, which then has
/// to fault each one in again. That takes six times as long as using small pages.
bool huge_pages_are_cheap() {
  constexpr unsigned huge_page_order = 9;
  unsigned smallest_reported = 0;
  return !(std::ifstream("/sys/module/page_reporting/parameters/page_reporting_order") >>
           smallest_reported) ||
         smallest_reported > huge_page_order;
}

}  // namespace

void prepare_heap() {
#ifdef __GLIBC__
  constexpr std::size_t reserved = std::size_t{512} << 20;  // of address space; only what is touched counts
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  mallopt(M_ARENA_MAX, 1);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return;
  }
  // A block that comes from the heap itself and is freed again leaves the heap that large.
  constexpr int default_mappings = 65536;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 2 * reserved);
  char* block = static_cast<char*>(std::malloc(reserved));
  if (block != nullptr && huge_pages_are_cheap()) {
    madvise(block + (huge_page - reinterpret_cast<std::uintptr_t>(block) % huge_page), reserved - huge_page,
            MADV_HUGEPAGE);
  }
  std::free(block);
  mallopt(M_MMAP_MAX, default_mappings);
#endif
}

void fault_in_heap(std::size_t bytes) {
  constexpr std::size_t step = std::size_t{1} << 18;  // another thread's mmap waits for one of these
  void* block = std::malloc(bytes);
  const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(block) / step * step + step;
  std::free(block);
  parallel_ranges(
      std::max(bytes / step, std::size_t{1}) - 1, 16, [start](std::size_t first, std::size_t end) {
        for (std::size_t piece = first; piece < end; ++piece) {
          // It changes no contents, so it does no harm if the block is in use again.
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          if (madvise(reinterpret_cast<void*>(start + piece * step), step, MADV_POPULATE_WRITE) != 0) return;
        }
      });
}

void release_free_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace headlight
