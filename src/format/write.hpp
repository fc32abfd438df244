// Scenes, cameras and the schema as JSON text.
#pragma once

#include "format/document.hpp"

namespace headlight {

/// The whole scene, which reads back as the same one from any folder.
std::string document_text(const Document& document);

std::string camera_text(const Camera& camera);

/// The scene format as a JSON Schema.
std::string schema_text();

/// Indented, but with short lists and objects on one line, as a person would type it.
std::string readable_text(const Json& json);

}  // namespace headlight
