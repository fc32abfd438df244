// Values that are made once, shared while anyone holds them, and then forgotten.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "base/error.hpp"

namespace headlight {

/// Made by whoever asks first, while the others wait. A failure is remembered too.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}

  const T& get() {
    prepare();
    if (error_) throw Error(*error_);
    return *value_;
  }

  [[nodiscard]] bool has_failed() {
    prepare();
    return error_.has_value();
  }

  /// Unlike the others, this does not make the value.
  [[nodiscard]] bool has_failed_already() {
    const std::scoped_lock lock(mutex_);
    return error_.has_value();
  }

  /// Makes the value, but keeps any error for get().
  void prepare() {
    const std::scoped_lock lock(mutex_);
    if (!make_) return;
    try {
      value_.emplace(make_());
    } catch (...) {
      error_ = current_error();
    }
    make_ = nullptr;
  }

 private:
  std::mutex mutex_;
  std::function<T()> make_;
  std::optional<T> value_;
  std::optional<Error> error_;
};

template <class T>
using SharedLazy = std::shared_ptr<Lazy<T>>;

template <class T>
class SharedCache {
 public:
  SharedLazy<T> find(const std::string& key, std::function<T()> make) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() > 2 * alive_at_last_sweep_ + 64) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      alive_at_last_sweep_ = entries_.size();
    }
    std::weak_ptr<Lazy<T>>& entry = entries_[key];
    SharedLazy<T> value = entry.lock();
    if (!value) entry = value = std::make_shared<Lazy<T>>(std::move(make));
    return value;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, std::weak_ptr<Lazy<T>>> entries_;
  std::size_t alive_at_last_sweep_ = 0;
};

}  // namespace headlight
