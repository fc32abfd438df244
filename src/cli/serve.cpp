// headlight serve: each line of standard input is a command, which runs through the command line's own code.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

#include "base/cpus.hpp"
#include "base/heap.hpp"
#include "base/input_file.hpp"
#include "base/interrupt.hpp"
#include "base/output_file.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/session.hpp"
#include "gl/device.hpp"
#include "report/answer.hpp"

namespace headlight {
namespace {

constexpr std::size_t longest_request = std::size_t{16} << 20;

/// Takes standard input and output for the requests and answers. A command then finds the one empty, and what
/// it prints on the other is kept for its answer.
class Channel {
 public:
  Channel() : requests_(take(STDIN_FILENO, "r")), answers_(take(STDOUT_FILENO, "w")) {}

  /// Empty at the end of the input. What is past the limit is dropped.
  std::optional<std::string> next_line() {
    std::string line;
    for (int c = std::getc(requests_.get()); c != '\n'; c = std::getc(requests_.get())) {
      if (c == EOF) return line.empty() ? std::nullopt : std::optional(line);
      if (line.size() <= longest_request) line += static_cast<char>(c);
    }
    return line;
  }

  static std::string take_output() {
    std::string text(std::max<off_t>(lseek(STDOUT_FILENO, 0, SEEK_END), 0), '\0');
    if (!text.empty() &&
        (pread(STDOUT_FILENO, text.data(), text.size(), 0) < 0 || ftruncate(STDOUT_FILENO, 0) != 0))
      throw system_failure("cannot read back what a command printed: {}", error_text(errno));
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    return text;
  }

  void answer(const std::string& line) {
    if (std::fwrite(line.data(), 1, line.size(), answers_.get()) != line.size() ||
        std::fflush(answers_.get()) != 0)
      throw system_failure("cannot write to standard output: {}", error_text(errno));
  }

 private:
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  static Stream take(int descriptor, const char* mode) {
    Stream stream(fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), mode), std::fclose);
    const int stand_in = memfd_create("headlight", MFD_CLOEXEC);
    if (!stream || dup2(stand_in, descriptor) < 0)
      throw system_failure("cannot use standard input and output: {}", error_text(errno));
    close(stand_in);
    return stream;
  }

  Stream requests_;
  Stream answers_;
};

ExitStatus carry_out(std::string_view line, Session& session) {
  try {
    if (line.size() > longest_request) throw bad_input("the request is past the limit of 16 MiB");
    if (trimmed(line).empty()) throw bad_input("the request is a blank line");
    std::vector<std::string> arguments = parse_request(line);
    if (arguments[0] == "serve") throw bad_input("serve is already running");
    // These open the device by themselves, and close it again.
    if (arguments[0] == "bench" || arguments[0] == "devices") session.workers.reset();
    return run_command_line(std::move(arguments), &session);
  } catch (...) {
    const Error error = current_error();
    print_error(error.what());
    return error.status();
  }
}

ExitStatus serve(const Arguments& arguments) {
  const int jobs = whole_option("--jobs", arguments.jobs, available_cpus(), 1, 1024);
  configure_driver(jobs);
  start_thread_pool(jobs);
  Channel channel;
  Session session;
  take_committed_files();
  Stopwatch since_release;
  while (interrupting_signal() == 0) {
    const std::optional<std::string> line = channel.next_line();
    if (!line) break;
    ExitStatus status = ExitStatus::done;
    const std::string messages = capture_messages([&] { status = carry_out(*line, session); });
    release_interrupts();
    channel.answer(answer_line(exit_code(status), take_committed_files(), messages, Channel::take_output()));
    // Not after every request, since a quick loop would spend its time mapping the same pages again.
    if (since_release.ms() > 1000) {
      release_free_heap();
      since_release = {};
    }
  }
  return ExitStatus::done;
}

}  // namespace

void add_serve_command(CLI::App& app, Action& chosen) {
  const auto arguments = std::make_shared<Arguments>();
  Command command(
      app, "serve",
      "Run a command for each line of JSON on standard input, keeping the device, shaders and meshes",
      {R"(echo '["render", "knot", "-o", "a.png"]' | headlight serve)",
       R"(# answers each line with one: {"status":0,"files":["a.png","a.timings.json"],"messages":[...]})"},
      chosen, [arguments] { return serve(*arguments); });
  add_jobs_option(command, *arguments);
}

}  // namespace headlight
