#include "base/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

Error unreadable(const std::string& path, int code) {
  return bad_input("cannot read {}: {}", path, error_text(code));
}

}  // namespace

InputFile::InputFile(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw unreadable(path, errno);
  const std::unique_ptr<const int, void (*)(const int*)> closer(&descriptor, [](const int* d) { close(*d); });

  struct stat info {};
  if (path != "-" && fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0) {
    const auto size = static_cast<std::size_t>(info.st_size);
    void* mapping = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED) throw unreadable(path, errno);
    mapping_ = mapping;
    bytes_ = {static_cast<const char*>(mapping), size};
    return;
  }
  std::array<char, 65536> buffer{};
  while (const ssize_t count = read(descriptor, buffer.data(), buffer.size())) {
    if (count < 0) throw unreadable(path, errno);
    streamed_.append(buffer.data(), static_cast<std::size_t>(count));
  }
  bytes_ = streamed_;
}

InputFile::~InputFile() {
  if (mapping_ != nullptr) munmap(mapping_, bytes_.size());
}

void require_readable(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw unreadable(path, errno);
}

std::optional<FileIdentity> identify_file(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
  return FileIdentity{info.st_dev, info.st_ino};
}

std::optional<FileIdentity> identify_input(const std::string& path) {
  return identify_file(path == "-" ? "/dev/stdin" : path);
}

std::optional<FileIdentity> identify_output(const std::string& path) {
  if (path.find("..") == std::string::npos) return path == "-" ? std::nullopt : identify_file(path);
  fs::path resolved;
  std::error_code ignored;
  for (const fs::path& step : fs::absolute(path)) resolved = fs::weakly_canonical(resolved / step, ignored);
  return identify_file(resolved);
}

std::string extension_of(const std::string& path) { return lower_case(fs::path(path).extension().string()); }

std::string error_text(int code) { return std::generic_category().message(code); }

}  // namespace headlight
