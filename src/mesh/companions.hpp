// The other files that a mesh file names: material libraries, buffers and textures. Readers reach them only
// through this class, which decides what a mesh file may open.
#pragma once

#include <map>
#include <optional>

#include "base/input_file.hpp"
#include "scene/material.hpp"

namespace headlight {

/// A companion's path, and a hash of its contents.
using CompanionDigests = std::vector<std::pair<std::string, std::uint64_t>>;

class Companions {
 public:
  /// `allowed` are the folders from --allow, with their links resolved.
  Companions(const std::string& mesh_path, std::vector<fs::path> allowed);

  struct Found {
    std::string path;     // empty if there is no such file that may be opened
    std::string problem;  // and then why not, starting with the name
  };

  /// Finds a file as `owner` names it, which may be as it was typed on another machine. It looks from
  /// `owner`'s folder, ignoring backslashes and letter case, and then for ever shorter tails of the path,
  /// since exporters often write the artist's absolute one. Last it looks for the bare name in folders such
  /// as textures/.
  Found find(const std::string& owner, std::string_view name);

  /// A map for the image that `owner` names. If it is not found, the map says why.
  Map find_map(const std::string& owner, std::string_view name);

  /// The bytes of a file that find() gave.
  std::string read(const std::string& path);

  /// Every file that has been found, in order.
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

  /// A hash of every file that has been found. For one that was read, it is of the very bytes that read()
  /// gave.
  [[nodiscard]] CompanionDigests digests() const;

  /// The path that find() gave, by owner and name.
  using Lookups = std::map<std::pair<std::string, std::string>, std::string>;
  [[nodiscard]] const Lookups& lookups() const { return lookups_; }

  /// Whether each name still leads to the same path.
  bool finds_again(const Lookups& earlier);

 private:
  Found search(const std::string& owner, std::string_view name);
  [[nodiscard]] bool is_within_reach(const fs::path& real) const;
  std::optional<fs::path> entry_in_any_case(const fs::path& folder, std::string_view name);

  fs::path own_folder_;  // of the mesh file itself, if its path is a link
  std::vector<fs::path> allowed_;
  std::vector<std::string> paths_;
  Lookups lookups_;
  std::map<std::string, std::optional<std::uint64_t>> digests_;
  std::map<std::string, std::map<std::string, std::string>> listings_;  // by folder, then by lower-case name
};

/// A map for an encoded image inside `owner`.
Map embedded_map(const std::string& owner, std::size_t number, std::string bytes);

}  // namespace headlight
