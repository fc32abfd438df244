// Reading files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace headlight {

namespace fs = std::filesystem;

/// A whole file in memory: mapped if it is a regular file, else read. "-" is standard input.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  void* mapping_ = nullptr;
  std::string streamed_;
  std::string_view bytes_;
};

/// Throws what InputFile would if the file cannot be opened, without reading it.
void require_readable(const std::string& path);

/// What a file is, however its path is spelt or linked.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;  // device and inode

/// Empty unless `path` is an existing regular file.
std::optional<FileIdentity> identify_file(const std::string& path);

/// The file that InputFile would read, which for "-" is any that standard input comes from.
std::optional<FileIdentity> identify_input(const std::string& path);

/// The file that OutputFile would replace. It creates missing folders, so "new/../a" is "a".
std::optional<FileIdentity> identify_output(const std::string& path);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// The system's words for an errno value.
std::string error_text(int code);

}  // namespace headlight
