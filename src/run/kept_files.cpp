#include "run/kept_files.hpp"

#include <algorithm>

namespace headlight {

std::shared_ptr<const void> KeptFiles::find_any(const std::string& key, std::uint64_t digest) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  if (found == entries_.end() || found->digest != digest) return nullptr;
  entries_.splice(entries_.begin(), entries_, found);
  return found->value;
}

void KeptFiles::keep(const std::string& key, std::uint64_t digest, std::shared_ptr<const void> value,
                     double bytes) {
  constexpr std::size_t most_entries = 64;
  constexpr double most_bytes = 1 << 30;
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return entry.key == key; });
  std::size_t count = 1;
  double total = bytes;
  const auto is_too_much = [&](const Entry& entry) {
    return ++count > most_entries || (total += entry.bytes) > most_bytes;
  };
  entries_.erase(std::ranges::find_if(entries_, is_too_much), entries_.end());
  entries_.push_front({key, digest, std::move(value), bytes});
}

}  // namespace headlight
