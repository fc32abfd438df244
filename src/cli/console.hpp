// What is said on standard error, and printing what was asked for on standard output.
#pragma once

#include <string>

#include "base/stopwatch.hpp"
#include "run/run_log.hpp"

namespace headlight {

/// For the program's own text, and for formats that escape what they quote.
void print_output(std::string_view text);

/// For lines that may quote a file or its name. Like every message, they are made inert() first.
void print_lines(const std::vector<std::string>& lines);

/// The help, on standard error.
void print_usage(std::string_view help);
void print_error(std::string_view message);

/// Prints the heading and up to 100 lines on standard error, and counts the rest. Without lines it prints
/// nothing.
void print_list(std::string_view heading, const std::vector<std::string>& lines);

/// Returns what `command`, which must not throw, would have said on standard error.
std::string capture_messages(const std::function<void()>& command);

/// Since the process, or the latest captured command, began.
double elapsed_ms();

/// Shows progress as a bar on a terminal, as an occasional line in a log, and not at all if quiet.
class Console {
 public:
  explicit Console(bool quiet);
  ~Console() { clear_bar(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  Observer observer();

  /// Prints a line on standard error, unless quiet.
  void say(std::string_view line);

  /// What failed and why, with frames that failed alike taken together.
  void list_failures(const Plan& plan, const RunResult& result);

 private:
  void show_progress(std::size_t done, std::size_t failed, std::size_t total);
  void clear_bar();

  bool quiet_;
  bool terminal_;
  bool bar_shown_ = false;
  Stopwatch watch_;
  double next_update_ms_;
};

}  // namespace headlight
