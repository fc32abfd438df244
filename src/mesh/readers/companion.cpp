#include "mesh/readers/companion.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

std::optional<fs::path> entry_in_any_case(const fs::path& folder, std::string_view name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  std::optional<fs::path> found;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    const fs::path candidate = folder / entry.path().filename();
    if (equal_ignoring_case(entry.path().filename().string(), name) && (!found || candidate < *found))
      found = candidate;
  }
  return found;
}

}  // namespace

std::optional<std::string> find_companion(const std::string& owner, std::string_view name) {
  if (name.size() > 1 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
  std::string typed(name);
  std::replace(typed.begin(), typed.end(), '\\', '/');
  const fs::path folder = fs::path(owner).parent_path();
  if (identify_file(folder / typed)) return folder / typed;

  const std::vector<std::string_view> steps = split(typed, '/');
  constexpr std::size_t deepest = 16;
  for (std::size_t first = steps.size() - std::min(steps.size(), deepest); first < steps.size(); ++first) {
    std::optional<fs::path> path = folder;
    for (std::size_t step = first; path && step < steps.size(); ++step)
      path = entry_in_any_case(*path, steps[step]);
    if (path && identify_file(*path)) return path->string();
  }
  return std::nullopt;
}

Map companion_map(const std::string& owner, std::string_view name) {
  Map map;
  map.path = find_companion(owner, name).value_or(fs::path(owner).parent_path() / name);
  return map;
}

Map embedded_map(const std::string& owner, std::size_t number, std::string bytes) {
  Map map;
  map.path = fmt::format("{} (image {})", owner, number);
  map.embedded = std::make_shared<std::string>(std::move(bytes));
  return map;
}

}  // namespace headlight
