// The lines that `serve` reads and writes.
#pragma once

#include <string>
#include <vector>

namespace headlight {

/// A JSON list. A number in it stands for its text.
std::vector<std::string> parse_request(std::string_view line);

/// `output` is left out if it is empty.
std::string answer_line(int status, const std::vector<std::string>& files, std::string_view messages,
                        const std::string& output);

}  // namespace headlight
