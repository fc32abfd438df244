#include "report/answer.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "format/json.hpp"

namespace headlight {

std::vector<std::string> parse_request(std::string_view line) {
  const Json list = parse_json(line, "the request");
  const auto is_argument = [](const Json& item) {
    return item.is_number() || (item.is_string() && !item.get_ref<const std::string&>().contains('\0'));
  };
  if (!list.is_array() || list.empty() || !std::ranges::all_of(list, is_argument))
    throw bad_input(R"(a request is a list of arguments, such as ["render", "m.ply", "-o", "a.png"])");
  std::vector<std::string> arguments;
  for (const Json& item : list)
    arguments.push_back(item.is_string() ? item.get<std::string>() : json_text(item));
  return arguments;
}

std::string answer_line(int status, const std::vector<std::string>& files, std::string_view messages,
                        const std::string& output) {
  Json answer = {{"status", status}, {"files", files}, {"messages", Json::array()}};
  for (const std::string_view line : split(messages, '\n')) {
    if (!line.empty()) answer["messages"].push_back(line);
  }
  if (!output.empty()) answer["output"] = output;
  return json_text(answer) + "\n";
}

}  // namespace headlight
