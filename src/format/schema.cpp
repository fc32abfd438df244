// The walk that turns the field table into a JSON Schema.
#include "format/write.hpp"
#include "format/write_tree.hpp"

namespace headlight {
namespace {

Json typed(const char* type) { return {{"type", type}}; }

Json either(const Json& a, const Json& b) { return {{"anyOf", Json::array({a, b})}}; }

/// In a scene that extends another, null restores a default.
Json or_null(const Json& schema) { return either(schema, typed("null")); }

Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }

Json tuple_of(const Json& item, int count) {
  Json schema = list_of(item);
  schema["minItems"] = schema["maxItems"] = count;
  return schema;
}

Json number_in(const char* type, const Range& range) {
  Json schema = typed(type);
  if (range.min > -Range::largest)
    schema[range.open ? "exclusiveMinimum" : "minimum"] = *raw_number(range.min);
  if (range.max < Range::largest)
    schema[range.open ? "exclusiveMaximum" : "maximum"] = *raw_number(range.max);
  return schema;
}

Json color_in(const Range& range) {
  const Json channel = number_in("number", range);
  const Json hex = {{"type", "string"}, {"pattern", "^(#[0-9a-fA-F]{6}|white|black)$"}};
  return {{"title", "colour"}, {"anyOf", Json::array({channel, tuple_of(channel, 3), hex})}};
}

/// Collects each struct's schema under its name as it is first met.
struct Definitions {
  Json by_name = Json::object();

  template <Tabled T>
  Json of_struct() {
    const T defaults{};
    Json properties = Json::object();
    for_each_field<T>([&]<class Owner, class Member>(const Field<Owner, Member>& row) {
      Json schema = or_null(of<Member>(row.range));
      schema["description"] = row.meaning;
      const Json fallback = write_tree(defaults.*row.member);
      const bool plain = !fallback.is_object() && !(fallback.is_array() && fallback.size() == 1);
      if (plain && !fallback.empty() && fallback != Json("")) schema["default"] = fallback;
      properties[std::string(row.key)] = schema;
    });
    return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
  }

  template <class T>
  Json of(const Range& range) {
    if constexpr (Tabled<T>) {
      const std::string name(Table<T>::name);
      if (by_name.emplace(name, nullptr).second) {  // entered first, since objects hold objects
        const Json schema = of_struct<T>();
        by_name[name] = schema;
      }
      return {{"$ref", "#/$defs/" + name}};
    } else if constexpr (is_a<T, std::optional>) {
      return of<typename T::value_type>(range);
    } else if constexpr (is_a<T, Given>) {
      return of<decltype(T::value)>(range);
    } else if constexpr (is_a<T, Splat>) {
      return either(of<typename decltype(T::value)::value_type>(range), of<decltype(T::value)>(range));
    } else if constexpr (is_a<T, OneOrMany>) {
      return either(of<typename decltype(T::items)::value_type>(range), of<decltype(T::items)>(range));
    } else if constexpr (is_a<T, std::vector>) {
      return list_of(of<typename T::value_type>(range));
    } else if constexpr (is_a<T, std::map>) {
      return {{"type", "object"}, {"additionalProperties", or_null(of<typename T::mapped_type>(range))}};
    } else if constexpr (is_a<T, std::variant>) {
      return either(of<std::variant_alternative_t<0, T>>(range), of<std::variant_alternative_t<1, T>>(range));
    } else {
      return of_plain<T>(range);
    }
  }

  template <class T>
  static Json of_plain(const Range& range) {
    if constexpr (std::is_enum_v<T>) {
      return {{"enum", word_list<T>()}};
    } else if constexpr (std::is_same_v<T, bool>) {
      return typed("boolean");
    } else if constexpr (std::is_arithmetic_v<T>) {
      return number_in(std::is_integral_v<T> ? "integer" : "number", range);
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, PathTemplate>) {
      return typed("string");
    } else if constexpr (std::is_base_of_v<FilePath, T>) {
      return {{"title", "file"}, {"type", "string"}, {"pattern", "[./]"}};
    } else if constexpr (std::is_same_v<T, Color>) {
      return color_in(range);
    } else if constexpr (std::is_same_v<T, glm::dmat4>) {
      return tuple_of(of_plain<glm::dvec4>(range), 4);
    } else if constexpr (std::is_same_v<T, Settings>) {
      return typed("object");
    } else if constexpr (std::is_same_v<T, RawValue>) {
      return Json::object();
    } else {
      return tuple_of(of_plain<typename T::value_type>(range), T::length());
    }
  }
};

}  // namespace

std::string schema_text() {
  Definitions definitions;
  Json schema = {{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "headlight scene"}};
  schema.update(definitions.of_struct<Document>());
  schema.update(either({{"required", Json::array({"objects"})}}, {{"required", Json::array({"extends"})}}));
  schema["$defs"] = definitions.by_name;
  return readable_text(schema);
}

}  // namespace headlight
