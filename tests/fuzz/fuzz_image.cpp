// Any bytes as a texture.
#include "base/error.hpp"
#include "image/decode.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace headlight;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    const glm::ivec2 extent = texture_size(bytes, "a");
    if (extent.x * extent.y <= 1 << 16) decode_texture(bytes, "a");  // more only takes longer
  } catch (const Error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
