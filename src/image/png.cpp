// PNG through stb_image_write, with its slow deflate and checksum replaced by ISA-L's.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "base/threads.hpp"
#include "image/encode.hpp"

namespace headlight {
namespace {

std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

/// A flush ends the piece on a byte, so pieces can be joined. The byte before it must be in the stream
/// already: with no history, ISA-L 2.30 hashes its stream's address as data, and one run in a hundred gives
/// other bytes.
std::string deflate_piece(std::span<unsigned char> piece, bool last) {
  thread_local std::vector<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
  thread_local std::vector<std::uint8_t> packed;
  thread_local const auto stream = std::make_unique<isal_zstream>();
  packed.resize(std::max(packed.size(), piece.size() + piece.size() / 16 + 1024));
  isal_deflate_init(stream.get());
  stream->level = 1;
  stream->level_buf = workspace.data();
  stream->level_buf_size = static_cast<std::uint32_t>(workspace.size());
  stream->next_in = piece.data();
  stream->avail_in = static_cast<std::uint32_t>(piece.size());
  stream->next_out = packed.data();
  stream->avail_out = static_cast<std::uint32_t>(packed.size());
  stream->end_of_stream = last ? 1 : 0;
  stream->flush = last ? NO_FLUSH : SYNC_FLUSH;
  if (isal_deflate_set_dict(stream.get(), piece.data() - 1, 1) != COMP_OK ||
      isal_deflate(stream.get()) != COMP_OK ||
      stream->internal_state.state != (last ? ZSTATE_END : ZSTATE_NEW_HDR)) {
    throw system_failure("cannot compress a PNG");
  }
  return {reinterpret_cast<const char*>(packed.data()), stream->total_out};
}

/// A zlib stream (RFC 1950) in memory from malloc, as stb wants. Pieces have a fixed size, so the bytes
/// do not depend on the number of threads.
unsigned char* zlib_compress(unsigned char* data, int size, int* packed_size, int /*quality*/) {
  constexpr std::size_t piece_bytes = std::size_t{1} << 20;
  const std::span rest(data + 1, static_cast<std::size_t>(size) - 1);
  std::vector<std::string> pieces((rest.size() - 1) / piece_bytes + 1);
  parallel_ranges(rest.size(), piece_bytes, [&](std::size_t first, std::size_t end) {
    pieces[first / piece_bytes] = deflate_piece(rest.subspan(first, end - first), end == rest.size());
  });
  // The header, and the first byte as a stored block (RFC 1951).
  pieces.insert(pieces.begin(), std::string("\x78\x01\x00\x01\x00\xFE\xFF", 7) + static_cast<char>(data[0]));
  pieces.push_back(big_endian(isal_adler32(1, data, size)));

  std::size_t total = 0;
  for (const std::string& piece : pieces) total += piece.size();
  auto* packed = static_cast<unsigned char*>(std::malloc(total));
  unsigned char* end = packed;
  for (std::size_t i = 0; packed != nullptr && i < pieces.size(); ++i)
    end = std::copy(pieces[i].begin(), pieces[i].end(), end);
  *packed_size = static_cast<int>(total);
  return packed;
}

}  // namespace
}  // namespace headlight

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS headlight::zlib_compress
#define STBIW_CRC32(data, size) crc32_gzip_refl(0, data, size)
#include <stb_image_write.h>

namespace headlight {

std::string encode_png(const Image& image, std::string_view comment) {
  constexpr int up_filter = 2;  // nearly as small as trying all five on each row, at a fifth of the time
  [[maybe_unused]] static const int filter = stbi_write_force_png_filter = up_filter;
  int size = 0;
  const Image::Bytes data(
      stbi_write_png_to_mem(image.at(0, 0), 0, image.size().x, image.size().y, image.channels(), &size));
  if (!data) throw std::bad_alloc();

  constexpr std::size_t after_header_chunk = 33;
  const std::string_view plain(reinterpret_cast<const char*>(data.get()), static_cast<std::size_t>(size));
  const std::string chunk = fmt::format("tEXtComment{}{}", '\0', comment);
  std::string bytes(plain.substr(0, after_header_chunk));
  bytes += big_endian(static_cast<std::uint32_t>(chunk.size() - 4)) + chunk;
  bytes += big_endian(crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(chunk.data()), chunk.size()));
  return bytes.append(plain.substr(after_header_chunk));
}

}  // namespace headlight
