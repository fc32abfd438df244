// Digests of what a frame reads, by which a stored image is known to be up to date.
#pragma once

#include <functional>

#include "mesh/companions.hpp"
#include "scene/scene.hpp"

namespace headlight {

std::uint64_t digest_of_bytes_in(const std::string& path);

/// Combines the digest of a file's bytes with those of the files that it names, such as an OBJ's MTL.
std::uint64_t digest_with(std::uint64_t own, const CompanionDigests& companions);

/// What LoadedFiles::digests holds for a file, worked out without loading it.
std::uint64_t digest_of_file(const std::string& path, const std::vector<fs::path>& allowed_folders);

/// A hash of the frame's values, of the contents of every file that it reads, and of the program's version.
std::uint64_t hash_of_inputs(const Scene& scene,
                             const std::function<std::uint64_t(const std::string&)>& file_digest);

}  // namespace headlight
