// Writing files so that each is whole or absent.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headlight {

/// Nothing appears at the path until commit(). Missing folders are created. "-" is standard output,
/// which like a device or a pipe is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  /// Replaces the first bytes that were written.
  void rewrite_start(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail(int code) const;

  std::string path_;
  std::string destination_;  // path_ with a link followed; empty when writing directly
  std::string temporary_;    // empty while the file has no name
  int descriptor_ = -1;
};

/// Whether the path stands for this process's own standard output or error.
bool is_standard_stream(const std::string& path);

/// The path of the file that an OutputFile for `path` would replace. OutputFile creates missing folders, so
/// "new/../a" leads to "a" even while "new" does not exist.
std::string as_if_folders_existed(const std::string& path);

void write_file(const std::string& path, std::string_view bytes);

/// The files that have been committed since the last call, sorted. No list is kept before the first call, so
/// that call returns none.
std::vector<std::string> take_committed_files();

}  // namespace headlight
