// Scene files to documents, and changing a scene by key.
#pragma once

#include "format/document.hpp"

namespace headlight {

/// Reads the file ("-" is standard input) and those that it extends.
Document read_document(const SceneSource& source);

/// The built-in scene called `name`, or else the file at `path`, which is the name taken as a path. A file
/// that exists wins over a built-in scene.
SceneSource scene_named(const std::string& name, const std::string& path);

/// Reads `text` over `document`, as a file that extends it would be.
void patch_document(Document& document, std::string_view text, const Origin& origin);

/// The KEY that a lone word may stand for, such as "output.layers" for "layers".
std::optional<std::string> key_for_word(std::string_view word);

/// Sets what a dotted KEY names. A bare material key goes to every object's material, and a bare object
/// key to every top-level object. null restores the default.
void set_by_key(Scene& scene, std::string_view key, const Json& value, const Origin& origin);

/// Call it before `key` is set in the document. It drops the defaults that would work against that key: the
/// entries of under_pbr with the same top-level key, and a built-in scene's view if the key places the eye.
void make_way_for(Document& document, std::string_view key, const Json& value);

}  // namespace headlight
