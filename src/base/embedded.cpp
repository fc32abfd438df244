#include "base/embedded.hpp"

#include "base/error.hpp"

namespace headlight {

/// A row of the table that cmake/embed.cmake writes. The last has no name.
struct EmbeddedFile {
  const char* name;
  const char* bytes;
  std::size_t size;
};
extern "C" const EmbeddedFile embedded_files[];  // NOLINT(modernize-avoid-c-arrays): it is defined in C

std::string_view embedded_file(std::string_view name) {
  for (const EmbeddedFile* file = embedded_files; file->name != nullptr; ++file) {
    if (name == file->name) return {file->bytes, file->size};
  }
  throw bad_input("no file named {} is built in", name);
}

}  // namespace headlight
