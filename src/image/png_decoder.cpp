// Portable Network Graphics, third edition, sections 5, 9 and 11.2.
#include "image/png_decoder.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <vector>

#include "base/lanes.hpp"

namespace headlight {
namespace {

using Byte8 [[gnu::vector_size(8)]] = std::uint8_t;

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

/// Empty if the file is cut short, or has a colour that stands for transparent.
std::vector<std::string_view> data_chunks(std::string_view rest) {
  constexpr std::size_t framing = 12;  // a chunk's length, name and checksum
  std::vector<std::string_view> chunks;
  while (rest.size() >= framing && rest.size() - framing >= big_endian(rest) && rest.substr(4, 4) != "tRNS") {
    if (rest.substr(4, 4) == "IEND") return chunks;
    if (rest.substr(4, 4) == "IDAT") chunks.push_back(rest.substr(8, big_endian(rest)));
    rest.remove_prefix(framing + big_endian(rest));
  }
  return {};
}

/// A pixel at a time, with a lane for each channel. Each row has eight bytes to spare.
template <class Predict>
void unfilter(const std::uint8_t* filtered, const std::uint8_t* above, std::uint8_t* row, std::size_t bytes,
              std::size_t channels, const Predict& predict) {
  const auto load = [](const std::uint8_t* from) {
    Byte8 lanes{};
    std::memcpy(&lanes, from, sizeof(lanes));
    return __builtin_convertvector(lanes, Short8);
  };
  Short8 left{};
  Short8 corner{};
  for (std::size_t at = 0; at < bytes; at += channels) {
    const Short8 up = load(above + at);
    left = (load(filtered + at) + predict(left, up, corner)) & 255;
    corner = up;
    const auto lanes = __builtin_convertvector(left, Byte8);
    std::memcpy(row + at, &lanes, 4);
  }
}

/// `filtered` starts with its filter's number. Returns whether that is known.
bool unfilter_row(const std::uint8_t* filtered, const std::uint8_t* above, std::uint8_t* row,
                  std::size_t bytes, std::size_t channels) {
  const std::uint8_t filter = *filtered++;
  const auto run = [&](const auto& predict) { unfilter(filtered, above, row, bytes, channels, predict); };
  const auto paeth = [](Short8 left, Short8 up, Short8 corner) {
    // Whichever of the three is nearest to left + up - corner. Each pixel waits for the last, so this form
    // has the fewest steps that depend on `left`.
    const Short8 limit = (3 * corner - up) - left;
    const Short8 low = left < up ? left : up;
    const Short8 high = lane_max(left, up);
    return limit > low ? (high > limit ? corner : low) : high;
  };
  if (filter == 0) std::memcpy(row, filtered, bytes);
  if (filter == 1) run([](Short8 left, Short8, Short8) { return left; });
  if (filter == 2) std::transform(filtered, filtered + bytes, above, row, std::plus<>());
  if (filter == 3) run([](Short8 left, Short8 up, Short8) { return (left + up) >> 1; });
  if (filter == 4) run(paeth);
  return filter <= 4;
}

void widen_row(const std::uint8_t* row, std::size_t channels, std::size_t width, std::uint8_t* rgba) {
  for (std::size_t x = 0; x < width; ++x) {
    std::uint32_t texel = 0;
    std::memcpy(&texel, row + channels * x, sizeof(texel));
    if (channels < 3) texel = (texel & 255) * 0x010101 | texel >> 8 << 24;
    if (channels % 2 == 1) texel |= 0xFF000000;
    std::memcpy(rgba + 4 * x, &texel, sizeof(texel));
  }
}

}  // namespace

std::optional<Image> decode_plain_png(std::string_view bytes) {
  constexpr std::string_view start("\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16);
  constexpr std::size_t header_end = 33;
  constexpr std::array<std::size_t, 7> channels_by_type{1, 0, 3, 0, 2, 0, 4};
  if (bytes.size() < header_end || !bytes.starts_with(start) || bytes[24] != 8 || bytes[28] != 0)
    return std::nullopt;
  const auto type = static_cast<std::uint8_t>(bytes[25]);
  const std::size_t channels = type < channels_by_type.size() ? channels_by_type[type] : 0;
  const std::vector<std::string_view> chunks = data_chunks(bytes.substr(header_end));
  if (channels == 0 || chunks.empty()) return std::nullopt;

  Image image({big_endian(bytes.substr(16)), big_endian(bytes.substr(20))}, 4);
  const std::size_t row_bytes = channels * image.size().x;
  const int rows_at_once = static_cast<int>((std::size_t{1} << 18) / row_bytes) + 1;
  std::vector<std::uint8_t> filtered(rows_at_once * (row_bytes + 1) + sizeof(Byte8));
  std::vector<std::uint8_t> row(row_bytes + sizeof(Byte8));
  std::vector<std::uint8_t> above = row;
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  auto chunk = chunks.begin();
  for (int y = 0; y < image.size().y; ++y) {
    if (y % rows_at_once == 0) {
      state->next_out = filtered.data();
      state->avail_out = std::min(rows_at_once, image.size().y - y) * (row_bytes + 1);
    }
    while (state->avail_out > 0) {
      if (isal_inflate(state.get()) != ISAL_DECOMP_OK) return std::nullopt;
      if (state->avail_out == 0) break;
      if (state->avail_in > 0 || chunk == chunks.end()) return std::nullopt;
      state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(chunk->data()));
      state->avail_in = (chunk++)->size();
    }
    if (!unfilter_row(&filtered[y % rows_at_once * (row_bytes + 1)], above.data(), row.data(), row_bytes,
                      channels))
      return std::nullopt;
    widen_row(row.data(), channels, image.size().x, image.at(0, y));
    std::swap(row, above);
  }
  return image;
}

}  // namespace headlight
