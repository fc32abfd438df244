#include "base/file_mapping.hpp"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <csignal>

#include "base/input_file.hpp"

namespace headlight {

/// A signal handler may take no lock, so mappings are listed in a fixed table of atomics.
struct FileMapping::Slot {
  std::atomic<char*> start;
  std::atomic<std::size_t> size;
  std::atomic<bool> lost_pages;
};

namespace {

/// There are at most 1,024 jobs, and each maps a mesh and one file that the mesh names.
std::array<FileMapping::Slot, 4096> slots;

void on_bus_error(int signal, siginfo_t* info, void* /*context*/) {
  const auto* address = static_cast<const char*>(info->si_addr);
  for (FileMapping::Slot& slot : slots) {
    char* const start = slot.start;
    const std::size_t size = slot.size;
    if (start != slot.start || address < start || address >= start + size) continue;
    slot.lost_pages = true;
    if (mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) return;
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

int install_handler() {
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  return sigaction(SIGBUS, &action, nullptr);
}

}  // namespace

FileMapping::FileMapping(int descriptor, std::size_t size, const std::string& path) {
  [[maybe_unused]] static const int installed = install_handler();
  if (size == 0) return;
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) throw bad_input("cannot read {}: {}", path, error_text(errno));
  for (std::size_t i = 0; slot_ == nullptr; i = (i + 1) % slots.size()) {
    char* vacant = nullptr;
    if (slots[i].start.compare_exchange_strong(vacant, static_cast<char*>(start))) slot_ = &slots[i];
  }
  slot_->lost_pages = false;
  slot_->size = size;
}

FileMapping::~FileMapping() {
  if (slot_ == nullptr) return;
  const std::size_t size = slot_->size.exchange(0);
  munmap(slot_->start.exchange(nullptr), size);
}

std::string_view FileMapping::bytes() const {
  return slot_ != nullptr ? std::string_view(slot_->start, slot_->size) : std::string_view();
}

bool FileMapping::lost_pages() const { return slot_ != nullptr && slot_->lost_pages; }

}  // namespace headlight
