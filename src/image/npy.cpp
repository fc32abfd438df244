#include "image/npy.hpp"

#include <bit>
#include <cstring>
#include <regex>

#include "base/error.hpp"

namespace headlight {
namespace {

constexpr std::string_view magic{"\x93NUMPY\x01\x00", 8};
constexpr std::size_t text_start = magic.size() + 2;  // after the text's length

/// NumPy leaves one space before the closing brace. Three mark a file as headlight's. A comment or another
/// key would say so more plainly, but readers in other languages refuse those.
constexpr std::string_view own_ending = "),   }";

std::string with_header(std::span<const std::byte> values, std::string_view shape, std::string_view type) {
  constexpr std::size_t header_bytes = 128;
  std::string bytes =
      fmt::format("{}{}{}{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}", magic,
                  static_cast<char>(header_bytes - text_start), '\0', type, shape, own_ending);
  bytes.resize(header_bytes - 1, ' ');
  bytes += '\n';
  return bytes.append(reinterpret_cast<const char*>(values.data()), values.size());
}

std::string header_text(std::string_view bytes) {
  return std::string(is_npy(bytes) ? bytes.substr(text_start, static_cast<unsigned char>(bytes[magic.size()]))
                                   : "");
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(magic) && bytes.size() > text_start; }

std::string encode_npy(std::span<const std::byte> values, glm::ivec2 size, std::string_view type) {
  return with_header(values, fmt::format("{}, {}", size.y, size.x), type);
}

std::string encode_npy(const Image& image) {
  return with_header(std::as_bytes(image.bytes()),
                     fmt::format("{}, {}, {}", image.size().y, image.size().x, image.channels()), "|u1");
}

bool is_npy_picture(std::string_view bytes) { return header_text(bytes).starts_with("{'descr': '|u1'"); }

Image decode_npy_picture(std::string_view bytes, const std::string& name) {
  static const std::regex header(R"(.*False, 'shape': \(([1-9]\d{0,4}), ([1-9]\d{0,4}), ([34])\), *\} *\n)");
  const std::string text = header_text(bytes);
  std::smatch found;
  if (!std::regex_match(text, found, header))
    throw bad_input("{}: not a picture: an array of height x width x 3 or 4 bytes", name);
  const std::string_view values = bytes.substr(text_start + text.size());
  if (values.size() < std::stoull(found[1]) * std::stoull(found[2]) * std::stoull(found[3]))
    throw bad_input("{}: the array is corrupt (it is shorter than its header says)", name);
  Image image({std::stoi(found[2]), std::stoi(found[1])}, std::stoi(found[3]));
  std::memcpy(image.at(0, 0), values.data(), image.bytes().size());
  return image;
}

double NpyArray::operator[](std::size_t pixel) const {
  std::uint32_t bits = 0;
  std::memcpy(&bits, values.data() + pixel * sizeof(bits), sizeof(bits));
  return type == npy_float ? static_cast<double>(std::bit_cast<float>(bits)) : bits;
}

NpyArray decode_npy(std::string_view bytes, const std::string& name) {
  static const std::regex header(
      R"(\{'descr': '(<[fu]4)', 'fortran_order': False, 'shape': \((\d{1,5}), (\d{1,5})\), *\} *\n)");
  const std::string text = header_text(bytes);
  std::smatch found;
  if (!std::regex_match(text, found, header))
    throw bad_input("{}: not a two-dimensional NumPy array of float32 or uint32, as a data layer is", name);
  NpyArray array{
      found[1], {std::stoi(found[3]), std::stoi(found[2])}, bytes.substr(text_start + text.size())};
  if (array.values.size() != std::size_t{4} * array.size.x * array.size.y)
    throw bad_input("{}: the array is corrupt (it is not as long as its header says)", name);
  return array;
}

bool has_own_npy_header(std::string_view start) {
  return start.starts_with(magic) && start.substr(0, 128).contains(own_ending);
}

}  // namespace headlight
