#include "scene/walk.hpp"

#include "scene/fields.hpp"

namespace headlight {
namespace {

/// Calls `visit` with each plain value, and with each size and choice that gives the tree its shape.
template <class T, class Visit>
void walk(const T& value, const Visit& visit) {
  if constexpr (std::is_same_v<T, Output>) {
    walk(std::tie(value.size.value, value.background, value.antialias, value.layers), visit);
  } else if constexpr (std::is_same_v<T, Grid>) {
    return;
  } else if constexpr (Tabled<T>) {
    for_each_field<T>([&](const auto& row) { walk(value.*row.member, visit); });
  } else if constexpr (is_a<T, std::optional>) {
    visit(value.has_value());
    if (value) walk(*value, visit);
  } else if constexpr (is_a<T, Given>) {
    walk(std::tie(value.given, value.value), visit);
  } else if constexpr (std::is_same_v<T, Color>) {
    walk(std::tie(value.hex, value.value), visit);
  } else if constexpr (is_a<T, OneOrMany>) {
    walk(value.items, visit);
  } else if constexpr (is_a<T, std::vector> || is_a<T, std::map>) {
    visit(value.size());
    for (const auto& item : value) walk(item, visit);
  } else if constexpr (is_a<T, std::variant>) {
    visit(value.index());
    std::visit([&](const auto& held) { walk(held, visit); }, value);
  } else if constexpr (is_a<T, std::tuple> || is_a<T, std::pair>) {
    std::apply([&](const auto&... parts) { (walk(parts, visit), ...); }, value);
  } else {
    visit(value);
  }
}

}  // namespace

std::vector<std::string> files_named_in(const Scene& scene) {
  std::vector<std::string> files;
  walk(scene, [&]<class T>(const T& value) {
    if constexpr (std::is_base_of_v<FilePath, T>) files.push_back(value.path);
  });
  return files;
}

void add_to_hash(Hash& hash, const Scene& scene) {
  std::string bytes;  // hashing them in one go is several times as fast
  walk(scene, [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      bytes.append(bytes_of(value.size())).append(value);
    } else if constexpr (!std::is_base_of_v<FilePath, T>) {
      bytes.append(bytes_of(value));
    }
  });
  hash.add(bytes);
}

}  // namespace headlight
