#include "base/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <random>
#include <utility>

#include "base/error.hpp"
#include "base/input_file.hpp"

namespace headlight {
namespace {

std::mutex committed_mutex;
std::optional<std::vector<std::string>> committed;  // not kept until take_committed_files() is called

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// The name is random, because runs in different containers can share both a folder and a process id.
std::string temporary_beside(const std::string& path) {
  thread_local std::mt19937_64 random(std::random_device{}());
  return folder_of(path) / fmt::format(".headlight-{:016x}.tmp", random());
}

/// The descriptor that `path` stands for when it is one of our own output streams, else -1.
int standard_stream(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  return path == "/dev/stderr" ? STDERR_FILENO : -1;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat info{};
  if (const int stream = standard_stream(path_); stream >= 0) {
    descriptor_ = dup(stream);
  } else if (stat(path_.c_str(), &info) == 0 && !S_ISREG(info.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    std::error_code error;
    destination_ = fs::is_symlink(path_, error) ? fs::weakly_canonical(path_, error).string() : path_;
    const fs::path folder = folder_of(destination_);
    fs::create_directories(folder, error);
    if (error) fail(error.value());
    // A file with no name leaves nothing behind even after SIGKILL, but NFS has none, and naming
    // one needs /proc.
    static const bool has_proc = access("/proc/self/fd", X_OK) == 0;
    if (has_proc) descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
      temporary_ = temporary_beside(destination_);
      descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
  }
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) fail(errno);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void OutputFile::rewrite_start(std::string_view bytes) {
  if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) < 0) fail(errno);
}

void OutputFile::commit() {
  if (!destination_.empty() && temporary_.empty()) {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    const auto link_as = [&](const std::string& name) {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (!link_as(destination_)) {  // a link cannot replace a file; a rename can
      temporary_ = temporary_beside(destination_);
      if (!link_as(temporary_)) fail(errno);
    }
  }
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (!temporary_.empty() && rename(temporary_.c_str(), destination_.c_str()) != 0) fail(errno);
  temporary_.clear();
  const std::scoped_lock lock(committed_mutex);
  if (committed && !destination_.empty()) committed->push_back(path_);
}

std::vector<std::string> take_committed_files() {
  const std::scoped_lock lock(committed_mutex);
  std::vector<std::string> paths =
      std::exchange(committed, std::vector<std::string>()).value_or(std::vector<std::string>());
  std::ranges::sort(paths);
  return paths;
}

void OutputFile::fail(int code) const {
  const bool hopeless = code == ENOSPC || code == EDQUOT || code == EFBIG || code == EROFS;
  throw Error(
      ExitStatus::system_failure,
      fmt::format("cannot write {}: {}", path_ == "-" ? "to standard output" : path_, error_text(code)),
      hopeless);
}

bool is_standard_stream(const std::string& path) { return standard_stream(path) >= 0; }

std::string as_if_folders_existed(const std::string& path) {
  if (!path.contains("..")) return path;
  fs::path folder;
  std::error_code ignored;
  for (const fs::path& step : fs::absolute(path).parent_path())
    folder = fs::weakly_canonical(folder / step, ignored);
  return folder / fs::path(path).filename();
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace headlight
