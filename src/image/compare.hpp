// How far two pictures are apart.
#pragma once

#include <string>

#include "image/image.hpp"

namespace headlight {

struct Tolerance {
  int level = 3;              // a pixel differs when a channel is off by more than this, of 255
  double max_percent = 0.01;  // a picture fails when more than this share of its pixels differ
};

struct Difference {
  int largest = 0;
  double percent = 0;
  double psnr = 0;  // in decibels; infinite for equal pictures
  double ssim = 1;

  [[nodiscard]] bool fails(const Tolerance& tolerance) const { return percent > tolerance.max_percent; }
  [[nodiscard]] std::string text() const;
};

/// Whether two rectangles of one `size`, with their corners at `in_a` and `in_b`, hold the same bytes.
bool same_pixels(const Image& a, glm::ivec2 in_a, const Image& b, glm::ivec2 in_b, glm::ivec2 size);

/// Over a rectangle of two pictures of one size. Colours count premultiplied, and alpha as a channel.
Difference compare_images(const Image& expected, const Image& actual, int level, glm::ivec2 corner,
                          glm::ivec2 size);

/// The expected picture in dim grey, with differing pixels from red (slightly) to white (wholly).
Image heat_map(const Image& expected, const Image& actual, int level);

/// `actual` less `expected`, in whichever channel is furthest off. Colours count as in compare_images().
int signed_difference(Rgba expected, Rgba actual);

}  // namespace headlight
