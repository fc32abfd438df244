#include "base/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "base/file_mapping.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

Error unreadable(const std::string& path, int code) {
  return bad_input("cannot read {}: {}", path, error_text(code));
}

class Descriptor {
 public:
  /// `number` is what open() or dup() returned for `path`.
  Descriptor(int number, const std::string& path) : number_(number) {
    if (number < 0) throw unreadable(path, errno);
  }
  ~Descriptor() { close(number_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }

  /// The size and the time of the last write, which together change whenever the contents do.
  [[nodiscard]] std::tuple<off_t, time_t, long> version() const {
    struct stat info{};
    fstat(number_, &info);
    return {info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec};
  }

 private:
  int number_;
};

/// Adds the files below `folder`, each with `name` as the start of its path. `ancestors` are the real paths
/// of the folders above it, and a link that leads back to one of them is not followed.
void add_files_below(const fs::path& folder, const fs::path& name, std::set<fs::path> ancestors,
                     std::set<std::string>& names) {
  std::error_code error;
  if (!ancestors.insert(fs::canonical(folder, error)).second) return;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (std::error_code ignored; entry.is_directory(ignored)) {
      add_files_below(entry.path(), name / entry.path().filename(), ancestors, names);
    } else {
      names.insert(name / entry.path().filename());
    }
  }
  if (error) throw unreadable(folder, error.value());
}

}  // namespace

std::string read_file(const std::string& path) {
  const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  std::string bytes;
  bytes.reserve(std::get<0>(file.version()));
  std::array<char, 65536> buffer{};
  while (const ssize_t count = read(file.number(), buffer.data(), buffer.size())) {
    if (count < 0) throw unreadable(path, errno);
    bytes.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

void use_regular_file(const std::string& path, const std::function<void(std::string_view)>& use) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0) throw unreadable(path, errno);
  if (!S_ISREG(info.st_mode)) throw bad_input("cannot read {}: it is not a regular file", path);
  // Without O_NONBLOCK, a FIFO that has just taken the file's place would hang the run.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
  const auto version = file.version();
  const FileMapping mapping(file.number(), std::get<0>(version), path);
  const auto require_unchanged = [&] {
    if (mapping.lost_pages() || file.version() != version) throw changed_while_read(path);
  };
  try {
    use(mapping.bytes());
  } catch (const Error&) {
    require_unchanged();  // a change is the real cause of whatever `use` found wrong
    throw;
  }
  require_unchanged();
}

std::string read_regular_file(const std::string& path) {
  std::string copy;
  use_regular_file(path, [&](std::string_view bytes) { copy = bytes; });
  return copy;
}

Error changed_while_read(const std::string& path) {
  return bad_input("{} changed while it was being read; run again once it is saved", path);
}

void require_readable(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw unreadable(path, errno);
}

std::optional<FileIdentity> identify_file(const std::string& path) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
  return FileIdentity{info.st_dev, info.st_ino};
}

std::optional<FileIdentity> identify_input(const std::string& path) {
  return identify_file(path == "-" ? "/dev/stdin" : path);
}

std::set<std::string> files_below(const std::string& folder) {
  std::set<std::string> names;
  add_files_below(folder, "", {}, names);
  return names;
}

std::string extension_of(const std::string& path) { return lower_case(fs::path(path).extension().string()); }

std::string error_text(int code) { return std::generic_category().message(code); }

}  // namespace headlight
