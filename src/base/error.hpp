// The one exception type, which carries the exit status that it should end in.
#pragma once

#include <fmt/core.h>

#include <exception>
#include <stdexcept>
#include <string>

namespace headlight {

/// When several apply to a run, the highest wins.
enum class ExitStatus { done = 0, mismatch = 1, bad_input = 2, system_failure = 3 };

class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message, bool stops_run = false)
      : std::runtime_error(message), status_(status), stops_run_(stops_run) {}

  /// Whether later frames are bound to fail too, as on a full disk.
  [[nodiscard]] bool stops_run() const { return stops_run_; }
  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
  bool stops_run_;
};

/// The user must change a command or a file.
template <class... Args>
[[nodiscard]] Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitStatus::bad_input, fmt::format(format, std::forward<Args>(args)...)};
}

/// The fault is the machine's, such as a missing device, a lack of memory or a failed write.
template <class... Args>
[[nodiscard]] Error system_failure(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitStatus::system_failure, fmt::format(format, std::forward<Args>(args)...)};
}

/// The exception being handled, whatever its type. Call only inside a catch block.
[[nodiscard]] inline Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return system_failure("out of memory; try a smaller --size or fewer --jobs");
  } catch (const std::exception& error) {
    return system_failure("{}", error.what());
  }
}

}  // namespace headlight
