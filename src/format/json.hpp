// JSON text to values, strictly. Only .cpp files include nlohmann/json.hpp itself, to keep builds quick.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace headlight {

using Json = nlohmann::ordered_json;

/// A value that is kept as JSON until the key that it goes to decides its type.
using RawValue = std::shared_ptr<const Json>;

/// Allows comments. Refuses repeated keys and deep nesting. Messages start with `file`.
Json parse_json(std::string_view bytes, const std::string& file);

/// A value typed on the command line: JSON, or else a string.
RawValue parse_argument(std::string_view text);

RawValue raw_number(double value);

/// Empty unless the value is a number.
std::optional<double> as_number(const Json& value);

/// Where two JSON texts first differ, in words; empty if they agree. Numbers may be off by a billionth.
std::string first_difference(std::string_view expected, const std::string& expected_file,
                             std::string_view actual, const std::string& actual_file);

/// On one line. Bytes that are not UTF-8, as a file name may hold, become U+FFFD.
std::string json_text(const Json& value);

}  // namespace headlight
