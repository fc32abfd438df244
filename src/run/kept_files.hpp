// What `serve` keeps of the files that it has loaded, from one request to the next.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace headlight {

/// It drops what was used longest ago. Each key is for values of one type.
class KeptFiles {
 public:
  /// Null unless it was kept for these very contents.
  template <class T>
  std::shared_ptr<const T> find(const std::string& key, std::uint64_t digest) {
    return std::static_pointer_cast<const T>(find_any(key, digest));
  }

  /// `bytes` is about the memory that it takes, with the device's copy.
  void keep(const std::string& key, std::uint64_t digest, std::shared_ptr<const void> value, double bytes);

 private:
  struct Entry {
    std::string key;
    std::uint64_t digest;
    std::shared_ptr<const void> value;
    double bytes;
  };

  std::shared_ptr<const void> find_any(const std::string& key, std::uint64_t digest);

  std::mutex mutex_;
  std::list<Entry> entries_;  // the latest first
};

}  // namespace headlight
