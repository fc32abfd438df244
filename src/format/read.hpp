// Scene files to documents, and changing a scene by key.
#pragma once

#include "format/document.hpp"

namespace headlight {

/// Reads the file ("-" is standard input) and those that it extends.
Document read_document(const std::string& path);

/// Reads `text` over `document`, as a file that extends it would be.
void patch_document(Document& document, std::string_view text, const Origin& origin);

/// The KEY that a lone word may stand for, such as "output.layers" for "layers".
std::optional<std::string> key_for_word(std::string_view word);

/// Sets what a dotted KEY names. A bare material key goes to every object's material, and a bare object
/// key to every top-level object. null restores the default.
void set_by_key(Scene& scene, std::string_view key, const Json& value, const Origin& origin);

/// Drops the entries of under_pbr that share their top-level key with `key`, which someone else has set.
void keep_under_pbr_off(Document& document, std::string_view key);

}  // namespace headlight
