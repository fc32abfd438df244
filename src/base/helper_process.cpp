#include "base/helper_process.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "base/input_file.hpp"

namespace headlight {
namespace {

// Each message on the socket is a header and then `size` bytes.
struct Job {
  std::uint64_t size;
  DecoderLimits limits;
};
struct Answer {
  std::uint64_t size;
  std::uint64_t status;  // an ExitStatus; unless it is `done`, the bytes are the error's message
};

constexpr int helper_socket = STDIN_FILENO;

// A helper ends when one of its workers does not answer. Its exit status then tells why.
constexpr int exit_disconnected = 100;
constexpr int exit_out_of_memory = 101;
constexpr int exit_signal_base = 128;

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

bool receive_all(int socket, void* destination, std::size_t size) {
  for (std::size_t received = 0; received < size;) {
    const ssize_t count = recv(socket, static_cast<char*>(destination) + received, size - received, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) received += count;
  }
  return true;
}

/// Waits for a child to end. Returns its status as a shell would give it.
int wait_for_exit(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? exit_signal_base + WTERMSIG(status) : WEXITSTATUS(status);
}

/// A helper gets only the variables for loading libraries and for sanitizers. The others may hold secrets.
std::vector<char*> helper_environment() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("LD_") || text.contains("SAN_OPTIONS=")) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

/// The main process's end of one helper.
class Helper {
 public:
  explicit Helper(const char* decoder) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw cannot_start(errno);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], helper_socket);
    posix_spawn_file_actions_addclosefrom_np(&files, helper_socket + 1);  // a dying decoder prints nothing
    // In a group of its own it misses the terminal's Ctrl-C, which would look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands the program's path over as a number
    const char* started_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
    const char* program = access("/proc/self/exe", X_OK) == 0 ? "/proc/self/exe" : started_as;
    const std::array<const char*, 4> arguments{"headlight", helper_option.data(), decoder, nullptr};
    const int code = posix_spawn(&process_, program, &files, &attributes,
                                 const_cast<char* const*>(arguments.data()), helper_environment().data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    socket_ = ends[0];
    if (code == 0) return;
    close(socket_);
    throw cannot_start(code);
  }
  ~Helper() { end(); }
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;

  /// Sends one job and waits for its answer. Returns false if no whole answer came.
  bool ask(std::string_view input, const DecoderLimits& limits, Answer& answer, std::string& bytes) const {
    if (!send_all(socket_, bytes_of(Job{input.size(), limits})) || !send_all(socket_, input) ||
        !receive_all(socket_, &answer, sizeof(answer)) || answer.size > limits.megabytes << 20)
      return false;
    bytes.resize(answer.size);
    return receive_all(socket_, bytes.data(), bytes.size());
  }

  [[nodiscard]] bool is_alive() const {
    siginfo_t ended{};
    return waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;
  }

  /// Closes the socket, which makes the helper exit, and returns its exit status.
  int end() {
    if (socket_ < 0) return 0;
    close(std::exchange(socket_, -1));
    return wait_for_exit(process_);
  }

 private:
  static Error cannot_start(int code) {
    return system_failure("cannot start a process to decode it: {}", error_text(code));
  }

  pid_t process_ = 0;
  int socket_ = -1;
};

/// The helpers that wait for work, by decoder. Each ends by itself when this process does.
struct IdleHelpers {
  std::mutex mutex;
  std::multimap<std::string_view, std::unique_ptr<Helper>> helpers;

  std::unique_ptr<Helper> take(const char* decoder) {
    const std::scoped_lock lock(mutex);
    while (auto idle = helpers.extract(decoder)) {
      if (idle.mapped()->is_alive()) return std::move(idle.mapped());
    }
    return std::make_unique<Helper>(decoder);
  }

  void put_back(const char* decoder, std::unique_ptr<Helper> helper) {
    const std::scoped_lock lock(mutex);
    helpers.emplace(decoder, std::move(helper));
  }
};

Error cause_of_death(int status, const char* decoder, const DecoderLimits& limits) {
  if (status == exit_out_of_memory)
    return bad_input("{} ran out of memory on it; the limit for this file is {} MB", decoder,
                     limits.megabytes);
  if (status == exit_signal_base + SIGXCPU)
    return bad_input("{} took too long over it; the limit for this file is {} s", decoder,
                     limits.cpu_seconds);
  return bad_input(
      "{} crashed on it{}; the file may be damaged, so export it again", decoder,
      status > exit_signal_base ? fmt::format(" ({})", strsignal(status - exit_signal_base)) : "");
}

void lower_limit(int resource, rlim_t soft, rlim_t hard) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit = {std::min(limit.rlim_cur, soft), std::min(limit.rlim_max, hard)};
  setrlimit(resource, &limit);
}

void exit_when_out_of_memory() {
  const std::new_handler handler = [] { _exit(exit_out_of_memory); };
  std::set_new_handler(handler);
  // assimp allocates through the system's libstdc++, and this program through a copy of its own.
  if (void* library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD))
    reinterpret_cast<decltype(&std::set_new_handler)>(dlsym(library, "_ZSt15set_new_handlerPFvvE"))(handler);
}

[[noreturn]] void serve_one_job(const std::function<std::string(std::string_view)>& decode) {
  rlim_t mapped_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages;
  exit_when_out_of_memory();
  Job job{};
  if (!receive_all(helper_socket, &job, sizeof(job))) _exit(exit_disconnected);
  const rlim_t address_space = mapped_pages * getpagesize() + (job.limits.megabytes << 20);
  lower_limit(RLIMIT_AS, address_space, address_space);
  lower_limit(RLIMIT_CPU, job.limits.cpu_seconds, job.limits.cpu_seconds + 1);
  for (const int resource : {RLIMIT_NOFILE, RLIMIT_NPROC, RLIMIT_CORE}) lower_limit(resource, 0, 0);
  std::string bytes(job.size, '\0');
  if (!receive_all(helper_socket, bytes.data(), bytes.size())) _exit(exit_disconnected);

  ExitStatus status = ExitStatus::done;
  try {
    bytes = decode(bytes);
  } catch (const Error& error) {
    status = error.status();
    bytes = error.what();
  }
  const Answer answer{bytes.size(), static_cast<std::uint64_t>(status)};
  _exit(send_all(helper_socket, bytes_of(answer)) && send_all(helper_socket, bytes) ? 0 : exit_disconnected);
}

}  // namespace

std::string run_in_helper(const Decoder& decoder, std::string_view input, const DecoderLimits& limits) {
  static IdleHelpers& idle = *new IdleHelpers;  // never destroyed, so that leaving waits for none of them
  std::unique_ptr<Helper> helper = idle.take(decoder.name);
  Answer answer{};
  std::string bytes;
  if (!helper->ask(input, limits, answer, bytes)) throw cause_of_death(helper->end(), decoder.name, limits);
  idle.put_back(decoder.name, std::move(helper));
  if (answer.status == static_cast<std::uint64_t>(ExitStatus::done)) return bytes;
  const bool is_system_failure = answer.status == static_cast<std::uint64_t>(ExitStatus::system_failure);
  throw Error(is_system_failure ? ExitStatus::system_failure : ExitStatus::bad_input, bytes.substr(0, 500));
}

void serve_as_helper(const Decoder& decoder) {
  // Slurm signals every process of a job. The main process then finishes its frames, so its helpers must live
  // on.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  for (const int signal : {SIGCHLD, SIGXCPU}) std::signal(signal, SIG_DFL);
  std::function<std::string(std::string_view)> decode;
  try {
    decode = decoder.load();
  } catch (const Error& error) {
    decode = [error](std::string_view) -> std::string { throw Error(error); };
  }
  while (true) {
    const pid_t worker = fork();
    if (worker == 0) serve_one_job(decode);
    if (const int status = worker > 0 ? wait_for_exit(worker) : exit_disconnected) _exit(status);
  }
}

}  // namespace headlight
