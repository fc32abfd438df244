// What an image records about its own making, by which --resume knows that it is up to date.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace headlight {

/// What kind of warning a frame had, from the least to the most serious. A resumed run must give the same
/// warnings as the run that drew the frame.
enum class Warned : std::uint8_t {
  no,
  of_files,    // loading the files again will repeat these warnings
  of_picture,  // that nothing is visible, which only drawing it again can tell
};

struct Stamp {
  std::uint64_t inputs = 0;  // a hash of the frames' values, their files' contents and the program's version
  std::uint64_t layers = 0;  // a hash of the data layers that were written beside the image
  Warned warned = Warned::no;

  /// The text always has the same length, so an animation can write it over an earlier one.
  [[nodiscard]] std::string text() const;
};

/// Empty unless `path` is a whole image with such a stamp.
std::optional<Stamp> stamp_of_image(const std::string& path);

}  // namespace headlight
