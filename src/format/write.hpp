// Scenes, cameras and the schema as JSON text.
#pragma once

#include "format/document.hpp"

namespace headlight {

/// The whole scene, which reads back as the same one from any folder.
std::string document_text(const Document& document);

std::string camera_text(const Camera& camera);

/// How names_text() starts. The odd space marks a file as headlight's own, which may be overwritten.
constexpr std::string_view names_opening = "[ \n  \"";
std::string names_text(const std::vector<std::string>& names);

/// The scene format as a JSON Schema.
std::string schema_text();

/// Indented, but with short lists and objects on one line, as a person would type it.
std::string readable_text(const Json& json);

}  // namespace headlight
