#include "mesh/companions.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

/// With every link followed, as far as the path exists. Empty if that fails, as in a loop of links.
fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

/// The name in `folder` that `path` is or lies below; empty if it is elsewhere.
std::string first_step_below(const fs::path& folder, const fs::path& path) {
  const auto [in_folder, in_path] = std::ranges::mismatch(folder, path);
  return !folder.empty() && in_folder == folder.end() && in_path != path.end() ? in_path->string() : "";
}

/// Where downloads and exporters keep the images of the file `owner`, whatever path it gives for them.
std::array<std::string, 5> texture_folders(const std::string& owner) {
  return {"textures", fs::path(owner).stem().string() + ".fbm", "../textures", "materials/textures",
          "../materials/textures"};
}

}  // namespace

Companions::Companions(const std::string& mesh_path, std::vector<fs::path> allowed)
    : own_folder_(resolved(mesh_path).parent_path()), allowed_(std::move(allowed)) {
  allowed_.push_back(own_folder_);
}

// Downloads often keep the mesh in source/ or meshes/, and its images in a folder beside that.
bool Companions::is_within_reach(const fs::path& real) const {
  const std::string sibling = lower_case(first_step_below(own_folder_.parent_path(), real.parent_path()));
  return sibling == "textures" || sibling == "materials" ||
         std::ranges::any_of(allowed_,
                             [&](const fs::path& folder) { return !first_step_below(folder, real).empty(); });
}

std::optional<fs::path> Companions::entry_in_any_case(const fs::path& folder, std::string_view name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  const auto [listing, is_new] = listings_.try_emplace(resolved(folder / "."));
  if (is_new) {
    for (const auto& entry : fs::directory_iterator(listing->first, error)) {
      const std::string own_name = entry.path().filename();
      std::string& kept = listing->second[lower_case(own_name)];
      if (kept.empty() || own_name < kept) kept = own_name;
    }
  }
  const auto found = listing->second.find(lower_case(name));
  return found != listing->second.end() ? std::optional(folder / found->second) : std::nullopt;
}

Companions::Found Companions::find(const std::string& owner, std::string_view name) {
  Found found = search(owner, name);
  lookups_.try_emplace({owner, std::string(name)}, found.path);
  return found;
}

bool Companions::finds_again(const Lookups& earlier) {
  return std::ranges::all_of(earlier, [&](const auto& lookup) {
    return search(lookup.first.first, lookup.first.second).path == lookup.second;
  });
}

Companions::Found Companions::search(const std::string& owner, std::string_view name) {
  if (name.size() > 1 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
  std::string typed(name.substr(0, name.find('\0')));
  std::ranges::replace(typed, '\\', '/');
  const std::vector<std::string_view> steps = split(typed, '/');

  // The reason never tells whether a file out of reach exists.
  std::string_view reason = "is missing";
  const auto accept = [&](const fs::path& path) {
    const fs::path real = resolved(path);
    std::error_code error;
    if (!real.empty() && !is_within_reach(real)) {
      reason = "leads outside the mesh's folder; if you trust the mesh, give --allow with that file's folder";
    } else if (!real.empty() && fs::is_regular_file(path, error)) {
      if (digests_.try_emplace(path).second) paths_.push_back(path);
      return true;
    } else if (!real.empty() && fs::exists(path, error)) {
      reason = "is not a regular file";
    }
    return false;
  };
  for (const fs::path& folder : {fs::path(owner).parent_path(), resolved(owner).parent_path()}) {
    if (accept(folder / typed)) return {folder / typed, ""};
    const auto follow = [&](std::optional<fs::path> path, std::span<const std::string_view> names) {
      for (std::size_t i = 0; path && i < names.size(); ++i) path = entry_in_any_case(*path, names[i]);
      return path && accept(*path) ? path : std::nullopt;
    };
    constexpr std::size_t deepest = 16;
    for (std::size_t count = std::min(steps.size(), deepest); count > 0; --count) {
      if (const auto path = follow(folder, std::span(steps).last(count))) return {*path, ""};
    }
    for (const std::string& usual : texture_folders(owner)) {
      std::vector<std::string_view> names = split(usual, '/');
      names.push_back(steps.back());
      if (const auto path = follow(folder, names)) return {*path, ""};
    }
  }
  const std::string shown = valid_utf8(name.substr(0, 300));
  if (valid_utf8(name) != name && reason == "is missing")
    reason = "is missing, and its name is not UTF-8; save the file that names it as UTF-8";
  if (typed.contains("://")) reason = "is no file, and nothing is fetched from a network";
  return {"", fmt::format("\"{}\" {}", shown, reason)};
}

Map Companions::find_map(const std::string& owner, std::string_view name) {
  Found found = find(owner, name);
  Map map;
  map.path = std::move(found.path);
  map.problem = std::move(found.problem);
  return map;
}

std::string Companions::read(const std::string& path) {
  std::string bytes = read_regular_file(path);
  digests_.at(path) = digest_of(bytes);
  return bytes;
}

CompanionDigests Companions::digests() const {
  CompanionDigests digests;
  for (const std::string& path : paths_) {
    std::optional<std::uint64_t> digest = digests_.at(path);
    try {
      if (!digest) use_regular_file(path, [&](std::string_view bytes) { digest = digest_of(bytes); });
    } catch (const Error&) {
      digest = 0;  // it is a texture, so loading it will give a warning
    }
    digests.emplace_back(path, *digest);
  }
  return digests;
}

Map embedded_map(const std::string& owner, std::size_t number, std::string bytes) {
  Map map;
  map.path = fmt::format("{} (image {})", owner, number);
  map.embedded = std::make_shared<std::string>(std::move(bytes));
  return map;
}

}  // namespace headlight
