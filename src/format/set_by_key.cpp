// The walk that follows a dotted KEY down the field table.
#include <algorithm>
#include <charconv>
#include <set>
#include <span>

#include "format/read.hpp"
#include "format/read_tree.hpp"
#include "scene/validate.hpp"
#include "scene/view.hpp"

namespace headlight {
namespace {

using Words = std::span<const std::string_view>;

std::optional<std::size_t> as_index(std::string_view word) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(index) : std::nullopt;
}

template <class T>
constexpr bool is_vector = false;
template <int N, class T>
constexpr bool is_vector<glm::vec<N, T>> = true;

/// One value on its way to the place that a key names.
struct Assignment {
  Scene& scene;
  const Json& json;

  /// `words` lead from `value` to the place, and there is at least one.
  template <class T>
  void descend(T& value, Words words, const Place& place) const {
    if constexpr (Tabled<T>) {
      into_struct(value, words, place);
    } else if constexpr (is_a<T, std::optional>) {
      if (!value) value = stand_in<typename T::value_type>(words, place);
      descend(*value, words, place);
    } else if constexpr (is_a<T, Given>) {
      value.given = true;
      descend(value.value, words, place);
    } else if constexpr (is_a<T, Splat> || std::is_same_v<T, Color>) {
      descend(value.value, words, place);
    } else if constexpr (is_a<T, OneOrMany>) {
      descend(value.items, words, place);
    } else if constexpr (is_a<T, std::vector>) {
      arrive(list_item(value, words, place), words.subspan(1), place.at(words[0]));
    } else if constexpr (std::is_same_v<T, Parameters>) {
      if (words.size() == 1) return read_named(Json{{std::string(words[0]), json}}, value, place);
      descend(value[std::string(words[0])], words.subspan(1), place.at(words[0]));
    } else if constexpr (is_a<T, std::map>) {
      arrive(named_material(words, place), words.subspan(1), place.at(words[0]));
    } else if constexpr (std::is_same_v<T, MaterialUse>) {
      into_own_material(value, words, place);
    } else if constexpr (std::is_same_v<T, UpDirection>) {
      descend(value.template emplace<glm::dvec3>(up_of(scene.camera)), words, place);
    } else if constexpr (is_vector<T>) {
      const auto index = as_index(words[0]);
      if (!index || *index >= std::size_t{T::length()})
        place.at(words[0]).fail(fmt::format("expected an index from 0 to {}", T::length() - 1));
      arrive(value[static_cast<int>(*index)], words.subspan(1), place.at(words[0]));
    } else {
      place.fail(fmt::format("has no part {}; set it as a whole", excerpt(words[0])));
    }
  }

  template <class T>
  void arrive(T& value, Words words, const Place& place) const {
    if (!words.empty()) return descend(value, words, place);
    value = T{};
    read_tree(json, value, place);
  }

  template <Tabled T>
  void into_struct(T& owner, Words words, const Place& owner_place) const {
    if constexpr (std::is_same_v<T, Light>) {  // two ways to say one thing, so the later wins
      if (words[0] == "target") owner.direction = Light{}.direction;
      if (words[0] == "direction") owner.target.reset();
    }
    if constexpr (std::is_same_v<T, Camera>) {
      if (words[0] == "azimuth" || words[0] == "elevation") {
        const glm::dvec2 orbit = orbit_of(owner);
        std::tie(owner.azimuth, owner.elevation, owner.view) = std::tuple(orbit.x, orbit.y, std::nullopt);
      }
    }
    if (words.size() == 1) {
      read_member(Json(), owner, words[0], owner_place);  // the default first, so that an object replaces
      return read_member(json, owner, words[0], owner_place);
    }
    with_field<T>(words[0], owner_place, [&](const auto& row, const Place& place) {
      descend(owner.*row.member, words.subspan(1), place);
    });
  }

  /// What stands for an absent value when only a part of it is set.
  template <class T>
  static T stand_in(Words words, const Place& place) {
    if constexpr (std::is_same_v<T, MaterialUse> || std::is_same_v<T, Material>) {
      return Material{};
    } else {
      place.fail(fmt::format("is not set, so it has no part {}; set it as a whole first", excerpt(words[0])));
    }
  }

  /// A named material is copied, so that only this object changes.
  void into_own_material(MaterialUse& use, Words words, const Place& place) const {
    if (const auto* name = std::get_if<std::string>(&use)) use = Material(existing_material(*name, place));
    descend(std::get<Material>(use), words, place);
  }

  [[nodiscard]] Material& existing_material(const std::string& name, const Place& place) const {
    if (const auto found = scene.materials.find(name); found != scene.materials.end()) return found->second;
    place.fail(unknown_material(scene, name));
  }

  [[nodiscard]] Material& named_material(Words words, const Place& place) const {
    const std::string name(words[0]);
    return words.size() == 1 ? scene.materials[name] : existing_material(name, place);
  }

  /// By name or index. Setting the whole item just past the end appends it.
  template <class T>
  static T& list_item(std::vector<T>& items, Words words, const Place& place) {
    std::vector<std::string> choices;
    if constexpr (Tabled<T>) {
      if (std::ranges::count(items, words[0], &T::name) > 1)
        place.at(words[0]).fail("several items have that name; give its index, or rename one");
      for (T& item : items) {
        if (item.name == words[0]) return item;
        if (!item.name.empty()) choices.push_back(item.name);
      }
    }
    const auto index = as_index(words[0]);
    if (index && *index < items.size()) return items[*index];
    if (index == items.size() && words.size() == 1) return items.emplace_back();
    if (index || choices.empty()) {
      place.at(words[0]).fail(
          fmt::format("no such item; the list has {}, numbered from 0", counted(items.size(), "item")));
    }
    place.at(words[0]).fail("nothing has that name; " + suggestion(words[0], choices));
  }

  /// Children with no material of their own inherit the change. Named materials that no object has yet
  /// get it too, since a later axis may choose them.
  void into_every_material(Words words, const Place& top) const {
    for (Object& object : scene.objects) {
      if (!object.material) object.material = Material{};
    }
    std::set<std::string> back_materials;
    for_each_object(scene.objects, [&](const Object& object) {
      if (const auto* name =
              object.back_material ? std::get_if<std::string>(&*object.back_material) : nullptr)
        back_materials.insert(*name);
    });
    for (auto& [name, material] : scene.materials) {
      if (!back_materials.contains(name)) descend(material, words, top);
    }
    for_each_object(scene.objects, [&](Object& object) {
      if (!object.material) return;
      const auto* name = std::get_if<std::string>(&*object.material);
      descend(name != nullptr ? existing_material(*name, top) : std::get<Material>(*object.material), words,
              top);
    });
  }
};

/// Suggests the word with the path that it needs, if it is a nested key, and otherwise the nearest bare key.
[[noreturn]] void fail_unknown(std::string_view word, const Place& top) {
  if (const auto key = key_for_word(word))
    top.at(word).fail(fmt::format("unknown key; did you mean \"{}\"?", *key));
  std::vector<std::string> keys = keys_of<Scene>();
  for (const auto& more : {keys_of<Material>(), keys_of<Object>()}) keys.append_range(more);
  top.at(word).fail("unknown key; " + suggestion(word, keys));
}

}  // namespace

template void read_tree(const Json& json, Document& value, const Place& place);

std::optional<std::string> key_for_word(std::string_view word) {
  for (const auto& [found, owner] :
       {std::pair{has_key<Scene>(word) || has_key<Material>(word) || has_key<Object>(word), ""},
        {has_key<Camera>(word), "camera."},
        {has_key<Output>(word), "output."},
        {has_key<Grid>(word), "grid."},
        {has_key<Light>(word), "lights.0."}}) {
    if (found) return fmt::format("{}{}", owner, word);
  }
  return std::nullopt;
}

void set_by_key(Scene& scene, std::string_view key, const Json& value, const Origin& origin) {
  const std::vector<std::string_view> words = split(key, '.');
  const Place top{.origin = origin, .null_resets = true};
  const Assignment assignment{scene, value};
  if (has_key<Scene>(words[0])) {
    assignment.descend(scene, words, top);
  } else if (has_key<Material>(words[0])) {
    assignment.into_every_material(words, top);
  } else if (has_key<Object>(words[0])) {
    for (Object& object : scene.objects) assignment.descend(object, words, top);
  } else {
    fail_unknown(words[0], top);
  }
}

}  // namespace headlight
