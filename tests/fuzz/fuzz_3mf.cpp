// Any bytes as the model part of a 3MF. They are put in a sound archive, since checksums would stop most
// mutations.
#include <isa-l/crc.h>

#include "base/hash.hpp"
#include "mesh/load.hpp"

namespace {

using headlight::bytes_of;

/// A ZIP of one stored member: PKWARE's APPNOTE, section 4.3.
std::string archive_of(const std::uint8_t* data, std::uint32_t size) {
  const std::string name = "3D/3dmodel.model";
  std::string header(10, '\0');  // the version, flags, method, time and date
  header.append(bytes_of(crc32_gzip_refl(0, data, size))).append(bytes_of(size)).append(bytes_of(size));
  header.append(bytes_of(static_cast<std::uint32_t>(name.size())));
  const std::string member =
      "PK\3\4" + header + name + std::string(reinterpret_cast<const char*>(data), size);
  const std::string directory = "PK\1\2" + std::string(2, '\0') + header + std::string(14, '\0') + name;
  std::string end = "PK\5\6" + std::string("\0\0\0\0\1\0\1\0", 8);
  for (const std::size_t length : {directory.size(), member.size()})
    end += bytes_of(static_cast<std::uint32_t>(length));
  return member + directory + end + std::string(2, '\0');
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace headlight;
  const std::string path = "/nonexistent/a.3mf";
  Companions companions(path, {});
  const std::string archive = archive_of(data, static_cast<std::uint32_t>(size));
  try {
    pose_asset(read_asset({path, archive, companions}, {NormalSource::file, {40}}), nullptr, 0, nullptr);
  } catch (const Error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
