#include "cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <unordered_map>
#include <utility>

#include "base/output_file.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

Stopwatch since_start;
std::string* captured = nullptr;

constexpr double bar_interval_ms = 100;
constexpr double log_interval_ms = 5000;

void put(std::string_view text) {
  if (captured != nullptr) {
    captured->append(text);
  } else {
    std::fwrite(text.data(), 1, text.size(), stderr);
  }
}

void put_line(std::string_view line) { put(valid_utf8(inert(line)) + "\n"); }

std::string duration_text(double seconds) {
  const auto whole = static_cast<long>(std::ceil(seconds));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

void print_output(std::string_view text) { write_file("-", text); }

void print_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += inert(line) + "\n";
  print_output(text);
}

void print_usage(std::string_view help) { put(help); }

void print_error(std::string_view message) { put_line(fmt::format("headlight: error: {}", message)); }

void print_list(std::string_view heading, const std::vector<std::string>& lines) {
  constexpr std::size_t most = 100;
  if (lines.empty()) return;
  put_line(fmt::format("headlight: {}:", heading));
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) put_line("  " + lines[i]);
  if (lines.size() > most) put_line(fmt::format("  and {} more", lines.size() - most));
}

std::string capture_messages(const std::function<void()>& command) {
  std::string text;
  since_start = {};
  captured = &text;
  command();
  captured = nullptr;
  return text;
}

double elapsed_ms() { return since_start.ms(); }

Console::Console(bool quiet)
    : quiet_(quiet),
      terminal_(captured == nullptr && isatty(STDERR_FILENO) != 0),
      next_update_ms_(terminal_ ? bar_interval_ms : log_interval_ms) {}

Observer Console::observer() {
  return {[this](const std::string& message) {
            clear_bar();
            put_line("headlight: warning: " + message);
          },
          [this](std::size_t done, std::size_t failed, std::size_t total) {
            show_progress(done, failed, total);
          }};
}

void Console::say(std::string_view line) {
  clear_bar();
  if (!quiet_) put_line(fmt::format("headlight: {}", line));
}

void Console::show_progress(std::size_t done, std::size_t failed, std::size_t total) {
  const double ms = watch_.ms();
  if (quiet_ || captured != nullptr || ms < next_update_ms_ || done == total) return;
  next_update_ms_ = ms + (terminal_ ? bar_interval_ms : std::clamp(ms / 4, log_interval_ms, 60'000.0));
  const double rate = 1000 * static_cast<double>(done) / ms;
  const std::string figures = fmt::format("{}/{} frames, {:.1f}/s, {} left{}", done, total, rate,
                                          duration_text(static_cast<double>(total - done) / rate),
                                          failed > 0 ? fmt::format(", {} failed", failed) : "");
  if (!terminal_) return say(figures);
  winsize window{};
  const std::size_t columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const std::size_t width = std::min<std::size_t>(columns - std::min(columns, figures.size() + 4), 30);
  const std::string line = fmt::format("[{:<{}}] {}", std::string(width * done / total, '#'), width, figures);
  put("\r" + line.substr(0, columns - 1) + "\033[K");
  bar_shown_ = true;
}

void Console::clear_bar() {
  if (std::exchange(bar_shown_, false)) put("\r\033[K");
}

void Console::list_failures(const Plan& plan, const RunResult& result) {
  clear_bar();
  std::vector<std::string> errors;
  std::vector<std::string> first_inputs;  // for each error, the first input that had it
  std::unordered_map<std::string_view, std::size_t> frames_by_error;
  std::vector<std::string> mismatches;
  for (const PlannedImage& planned : plan.shard_images()) {
    const auto compared = result.comparisons.find(planned.output.path);
    const std::string problem = compared != result.comparisons.end() ? compared->second.problem : "";
    if (!problem.empty()) mismatches.push_back(fmt::format("{}: {}", planned.output.path, problem));
    for (std::size_t index = planned.first; index < planned.end(); ++index) {
      const FrameResult& frame = result.frame(index);
      if (frame.status == Status::failed && frames_by_error[frame.message]++ == 0) {
        errors.push_back(frame.message);
        first_inputs.push_back(plan.input_of(index).argument);
      }
      if (frame.status == Status::mismatch && frame.message != problem)
        mismatches.push_back(fmt::format("  {}: {}", plan.frame_name(index), frame.message));
    }
  }
  if (errors.size() == 1 && result.count(Status::failed) == result.frames.size()) {
    print_error(errors[0]);
  } else {
    for (std::size_t i = 0; i < errors.size(); ++i) {
      std::string& error = errors[i];
      if (const std::size_t count = frames_by_error[error]; count > 1)
        error += fmt::format(" ({} frames)", count);
      if (!error.contains(first_inputs[i])) error.insert(0, first_inputs[i] + ": ");
    }
    print_list(fmt::format("error: {} of {} failed", result.count(Status::failed),
                           counted(result.frames.size(), "frame")),
               errors);
  }
  print_list("not as the references are (--update-reference accepts them)", mismatches);
  if (result.fatal) print_error(result.fatal->what());
}

}  // namespace headlight
