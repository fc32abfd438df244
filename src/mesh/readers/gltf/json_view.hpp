// A value in a glTF's JSON. One that is absent reads as its default, and one of the wrong type is an Error.
#pragma once

#include <glm/glm.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

namespace headlight {

class JsonView {
 public:
  JsonView() = default;

  /// `value` and `file` must outlive it. `key` is for messages.
  JsonView(const nlohmann::json* value, const std::string* file, std::string_view key)
      : value_(value), file_(file), key_(key) {}

  explicit operator bool() const { return value_ != nullptr; }
  JsonView operator[](std::string_view key) const;
  [[nodiscard]] JsonView extension(std::string_view name) const { return (*this)["extensions"][name]; }

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<JsonView> items() const;
  [[nodiscard]] std::vector<std::pair<std::string, JsonView>> members() const;

  /// The item of this list that `index` names, which must exist.
  [[nodiscard]] JsonView at(const JsonView& index, std::string_view kind) const;

  /// This as an index into a list of `count` things.
  [[nodiscard]] std::uint32_t index_among(std::size_t count, std::string_view kind) const;

  [[nodiscard]] bool flag(bool fallback) const;
  [[nodiscard]] double number(double fallback) const;
  [[nodiscard]] std::size_t whole(std::size_t fallback = 0) const;
  [[nodiscard]] std::string_view text(std::string_view fallback = "") const;
  [[nodiscard]] std::vector<double> numbers() const;

  /// Components that the list lacks keep their value in `fallback`.
  [[nodiscard]] glm::dvec4 vector(glm::dvec4 fallback) const;

 private:
  void require(bool holds, std::string_view what) const;

  const nlohmann::json* value_ = nullptr;
  const std::string* file_ = nullptr;
  std::string_view key_;
};

/// Refuses deep nesting. Messages start with `file`.
std::shared_ptr<const nlohmann::json> parse_gltf_json(std::string_view text, const std::string& file);

}  // namespace headlight
