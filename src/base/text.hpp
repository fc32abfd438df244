// Small operations on text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headlight {

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& items, std::string_view separator);

/// "1 frame", "2 frames".
std::string counted(std::size_t count, std::string_view noun);

/// The whole of `text` as a finite decimal number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// The end of a message about an unknown word: the nearest valid one, or all of them if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& valid);

/// `text` in quotes, shortened and without control characters, for use in a message.
std::string excerpt(std::string_view text);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// A URI's path, with its percent escapes decoded. A % that lacks its two hexadecimal digits is kept.
std::string decoded_uri(std::string_view uri);

// In these two functions, bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(std::string_view text);
std::u32string code_points(std::string_view text);

/// `text` as part of one line that neither a terminal nor a CI service's log will act on. Control characters,
/// and the marks that start a log's commands, become escapes such as \x1b.
std::string inert(std::string_view text);

/// A text file's bytes without the UTF-8 byte-order mark. Refuses UTF-16, naming `file`.
std::string_view utf8_text(std::string_view bytes, std::string_view file);

}  // namespace headlight
