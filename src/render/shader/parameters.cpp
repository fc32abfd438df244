#include "render/shader/parameters.hpp"

#include <algorithm>
#include <cstdint>

#include "base/error.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

/// The words and single marks of GLSL that has no comments.
std::vector<std::string_view> tokens_of(std::string_view glsl) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string_view> tokens;
  while (!glsl.empty()) {
    std::size_t length = 1;
    if (std::isspace(static_cast<unsigned char>(glsl[0])) == 0) {
      length = std::max<std::size_t>(std::ranges::find_if_not(glsl, in_word) - glsl.begin(), 1);
      tokens.push_back(glsl.substr(0, length));
    }
    glsl.remove_prefix(length);
  }
  return tokens;
}

/// Its components and scalar type; none for a matrix, an array or any other type that no parameter can fill.
std::optional<std::pair<int, char>> shape_of(std::string_view type) {
  if (type == "float" || type == "int" || type == "uint" || type == "bool") return std::pair(1, type[0]);
  for (const std::string_view stem : {"vec", "ivec", "uvec", "bvec"}) {
    if (type.starts_with(stem) && type.size() == stem.size() + 1 && type.back() >= '2' && type.back() <= '4')
      return std::pair(type.back() - '0', stem == "vec" ? 'f' : stem[0]);
  }
  return std::nullopt;
}

bool fits(double number, char scalar) {
  if (scalar == 'f') return std::abs(number) <= std::numeric_limits<float>::max();
  if (number != std::floor(number)) return false;
  if (scalar == 'i') return number >= INT32_MIN && number <= INT32_MAX;
  return number >= 0 && number <= (scalar == 'u' ? UINT32_MAX : 1);
}

}  // namespace

std::string without_comments(std::string_view glsl) {
  std::string code;
  while (!glsl.empty()) {
    std::size_t length = 1;
    if (glsl.starts_with("//")) length = std::min(glsl.find('\n'), glsl.size());
    if (glsl.starts_with("/*")) length = std::min(glsl.find("*/", 2), glsl.size() - 2) + 2;
    code += length == 1 ? glsl[0] : ' ';
    glsl.remove_prefix(length);
  }
  return code;
}

DeclaredUniforms find_uniforms(std::string_view glsl) {
  const std::string code = without_comments(glsl);
  const std::vector<std::string_view> tokens = tokens_of(code);
  DeclaredUniforms uniforms;
  for (std::size_t at = 0; at + 3 < tokens.size(); ++at) {
    if (tokens[at] != "uniform") continue;
    if (tokens[at + 1] == "highp" || tokens[at + 1] == "mediump" || tokens[at + 1] == "lowp") ++at;
    const std::string type(tokens[++at]);
    // A name follows the type, and each comma that is outside an initialiser's brackets.
    int depth = 0;
    for (const std::size_t first = at; at + 2 < tokens.size() && tokens[at] != ";"; ++at) {
      depth += tokens[at] == "(" || tokens[at] == "{" ? 1 : tokens[at] == ")" || tokens[at] == "}" ? -1 : 0;
      if (at == first || (depth == 0 && tokens[at] == ","))
        uniforms[std::string(tokens[at + 1])] = tokens[at + 2] == "[" ? type + "[]" : type;
    }
  }
  return uniforms;
}

std::vector<ParameterValue> bind_parameters(const Parameters& parameters, const DeclaredUniforms& declared) {
  std::vector<ParameterValue> values;
  for (const auto& [name, given] : parameters) {
    const auto uniform = declared.find(name);
    if (uniform == declared.end()) continue;
    const std::string& type = uniform->second;
    const auto shape = shape_of(type);
    if (!shape)
      throw bad_input("parameters.{}: the model declares it as {}, but only a number or a vector can be set",
                      name, type);
    const std::vector<double>& numbers = given.items;
    ParameterValue& bound =
        values.emplace_back(ParameterValue{name, glm::dvec4(0), shape->first, shape->second});
    if (numbers.size() != 1 && std::ssize(numbers) != bound.components)
      throw bad_input("parameters.{}: the model declares it as {}, but it is given {}", name, type,
                      counted(numbers.size(), "number"));
    for (int i = 0; i < bound.components; ++i) {
      bound.value[i] = numbers[numbers.size() == 1 ? 0 : i];
      if (!fits(bound.value[i], bound.scalar))
        throw bad_input("parameters.{}: the model declares it as {}, which cannot hold {}", name, type,
                        bound.value[i]);
    }
  }
  return values;
}

}  // namespace headlight
