// A file mapped into memory, which another program may cut short without killing this one.
#pragma once

#include <string>
#include <string_view>

namespace headlight {

/// Touching a page that its file no longer has raises SIGBUS. A handler then puts zeros in the place of the
/// whole mapping, so that the reader runs to its end, and lost_pages() tells that its result is worthless.
class FileMapping {
 public:
  /// `path` is only for messages.
  FileMapping(int descriptor, std::size_t size, const std::string& path);
  ~FileMapping();
  FileMapping(const FileMapping&) = delete;
  FileMapping& operator=(const FileMapping&) = delete;

  [[nodiscard]] std::string_view bytes() const;
  [[nodiscard]] bool lost_pages() const;

  struct Slot;

 private:
  Slot* slot_ = nullptr;  // null for an empty file
};

}  // namespace headlight
