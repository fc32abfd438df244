#include "base/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdint>
#include <cstdlib>
#include <initializer_list>

namespace headlight {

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
  if (block != nullptr) {
    madvise(block + (huge_page - reinterpret_cast<std::uintptr_t>(block) % huge_page), reserved - huge_page,
            MADV_HUGEPAGE);
  }
  std::free(block);
  mallopt(M_MMAP_MAX, default_mappings);
#endif
}

}  // namespace headlight
