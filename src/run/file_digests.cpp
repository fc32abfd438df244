#include "run/file_digests.hpp"

#include "base/input_file.hpp"
#include "mesh/load.hpp"
#include "scene/walk.hpp"

namespace headlight {

std::uint64_t digest_with(std::uint64_t own, const CompanionDigests& companions) {
  Hash hash;
  hash.add_value(own);
  for (const auto& companion : companions) hash.add_value(companion.second);
  return hash.value();
}

std::uint64_t digest_of_bytes_in(const std::string& path) {
  std::uint64_t digest = 0;
  use_regular_file(path, [&](std::string_view bytes) { digest = digest_of(bytes); });
  return digest;
}

std::uint64_t digest_of_file(const std::string& path, const std::vector<fs::path>& allowed_folders) {
  const std::uint64_t own = digest_of_bytes_in(path);
  return digest_with(
      own, is_mesh_path(path) ? companions_of(path, allowed_folders).digests() : CompanionDigests());
}

std::uint64_t hash_of_inputs(const Scene& scene,
                             const std::function<std::uint64_t(const std::string&)>& file_digest) {
  Hash hash;
  hash.add(HEADLIGHT_VERSION);
  add_to_hash(hash, scene);
  for (const std::string& path : files_named_in(scene)) hash.add_value(file_digest(path));
  return hash.value();
}

}  // namespace headlight
