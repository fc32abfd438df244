// The one scanner of text meshes, and its counterpart for binary ones. Their errors give the place.
#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <glm/glm.hpp>
#include <string>
#include <string_view>

#include "mesh/mesh.hpp"

namespace headlight {

/// Words separated by blanks, in lines that end in LF, CRLF or CR. `#` starts a comment, and a
/// backslash at the end of a line continues it.
class Scanner {
 public:
  Scanner(std::string_view bytes, std::string_view file);

  /// A scanner of the lines that start within these byte offsets.
  [[nodiscard]] Scanner slice(std::size_t from, std::size_t to) const;

  /// Skips blank lines and comments. False at the end of the text.
  bool find_word() {
    while (at_line_end() && at_ != end_) next_line();
    return at_ != end_;
  }

  bool at_line_end() {
    skip_blanks();
    return at_ == end_ || *at_ == '\n' || *at_ == '#' || *at_ == newline_;
  }

  void next_line() {
    if (at_ != end_ && *at_ == newline_) {
      ++at_;
      return;
    }
    const void* found = std::memchr(at_, newline_, remaining());
    at_ = found != nullptr ? static_cast<const char*>(found) + 1 : end_;
  }

  /// Empty at the end of a line.
  std::string_view word() {
    if (at_line_end()) return {};
    const char* start = at_;
    do {
      ++at_;
    } while (!ends_word(at_));
    return {start, static_cast<std::size_t>(at_ - start)};
  }

  /// Without blanks at either end. A `#` in it is kept.
  std::string_view rest_of_line();

  /// The rest of the line up to a comment, which here needs a blank on both sides: "Material #25" is a name.
  std::string_view name();

  double number() {
    const char* start = start_of_value();
    double value = 0;
    const auto result = fast_float::from_chars(start, end_, value);
    if (result.ec != std::errc() || !ends_word(result.ptr) || !(std::abs(value) <= largest_coordinate)) {
      fail_expecting("a number");
    }
    at_ = result.ptr;
    return value;
  }

  /// Also takes every spelling of NaN and infinity, which scanners write where they saw nothing.
  double any_number() {
    double value = 0;
    const auto result = fast_float::from_chars(start_of_value(), end_, value);
    if (result.ec != std::errc() || !ends_word(result.ptr)) fail_expecting("a number");
    at_ = result.ptr;
    if (at_[-1] != '.' || !take('#')) return value;
    word();  // Microsoft's older C library prints "1.#QNAN" and "-1.#IND"
    return std::numeric_limits<double>::quiet_NaN();
  }

  glm::dvec3 vector() {
    const double x = any_number();
    const double y = any_number();
    return {x, y, any_number()};
  }

  /// Also stops at a slash, which separates OBJ's indices.
  std::int64_t integer() {
    const char* digit = start_of_value();
    const bool negative = digit != end_ && *digit == '-';
    if (negative) ++digit;
    const char* first = digit;
    std::uint64_t value = 0;
    for (; digit != end_ && *digit >= '0' && *digit <= '9'; ++digit) value = 10 * value + (*digit - '0');
    if (digit == first || digit - first > 18 || !(ends_word(digit) || *digit == '/'))
      fail_expecting("a whole number");
    at_ = digit;
    return negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
  }

  /// Consumes `c` if it is the very next byte.
  bool take(char c) {
    const bool found = at_ != end_ && *at_ == c;
    if (found) ++at_;
    return found;
  }

  void step_back(std::size_t bytes) { at_ -= bytes; }
  [[nodiscard]] bool at_word_end() const { return ends_word(at_); }
  [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(at_ - begin_); }
  [[nodiscard]] std::size_t remaining() const { return static_cast<std::size_t>(end_ - at_); }

  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail_expecting(std::string_view what);

 private:
  [[nodiscard]] bool ends_word(const char* c) const {
    return c == end_ || static_cast<unsigned char>(*c) <= ' ' || *c == '#' || *c == '\\';
  }

  void skip_blanks() {
    while (at_ != end_) {
      if (*at_ == ' ') {
        ++at_;
        continue;
      }
      const bool ordinary = static_cast<unsigned char>(*at_) > ' ' && *at_ != '\\' && *at_ != '\xC2';
      if (ordinary || *at_ == '\n' || !skip_unusual_blank()) return;
    }
  }
  bool skip_unusual_blank();

  const char* start_of_value() {
    skip_blanks();
    return at_ != end_ && *at_ == '+' ? at_ + 1 : at_;
  }

  [[nodiscard]] const char* line_start_from(std::size_t offset) const;

  std::string_view file_;
  const char* begin_;
  const char* at_;
  const char* end_;
  char newline_ = '\n';
};

class ByteReader {
 public:
  ByteReader(std::string_view bytes, std::size_t offset, std::endian order, std::string_view file)
      : bytes_(bytes), offset_(offset), swapped_(order != std::endian::native), file_(file) {}

  template <class T>
  [[gnu::always_inline]] T read() {
    if (remaining() < sizeof(T)) fail("the file ends early");
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), bytes_.data() + offset_, sizeof(T));
    if (swapped_) std::ranges::reverse(raw);
    offset_ += sizeof(T);
    return std::bit_cast<T>(raw);
  }

  /// Three floats.
  glm::vec3 vector() {
    const auto x = read<float>();
    const auto y = read<float>();
    return {x, y, read<float>()};
  }

  void skip(std::size_t bytes) {
    if (remaining() < bytes) fail("the file ends early");
    offset_ += bytes;
  }

  [[nodiscard]] std::size_t remaining() const { return bytes_.size() - offset_; }
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  std::string_view bytes_;
  std::size_t offset_;
  bool swapped_;
  std::string_view file_;
};

std::string index_problem(std::int64_t index, std::size_t count, std::string_view things);

/// An index from 0.
template <class Source>
std::uint32_t checked_index(std::int64_t index, std::size_t vertex_count, const Source& source) {
  if (static_cast<std::uint64_t>(index) >= vertex_count)
    source.fail(index_problem(index, vertex_count, "vertices"));
  return static_cast<std::uint32_t>(index);
}

/// Why `count` things of at least `least_bytes` each cannot be believed; empty if they can.
std::string count_problem(std::int64_t count, std::size_t least_bytes, std::size_t remaining,
                          std::string_view things);

/// Refuses a count that the rest of the file cannot hold, before anything is allocated for it.
template <class Source>
std::size_t checked_count(std::int64_t count, std::size_t least_bytes, std::string_view things,
                          const Source& source) {
  const std::string problem = count_problem(count, least_bytes, source.remaining(), things);
  if (!problem.empty()) source.fail(problem);
  return static_cast<std::size_t>(count);
}

}  // namespace headlight
