#include "base/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/ranges.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace headlight {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Levenshtein distance, one row at a time.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return lower(x) == lower(y); });
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> items;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    items.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  items.push_back(text);
  return items;
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::format("{}", fmt::join(items, separator));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& valid) {
  if (valid.empty()) return "there are none";
  word = word.substr(0, 64);
  const auto distance = [&](const std::string& other) {
    const std::size_t edits = edit_distance(word, other);
    return word.size() > 3 && other.starts_with(word) ? std::min<std::size_t>(edits, 2) : edits;
  };
  std::vector<std::string> nearest = valid;
  std::ranges::stable_sort(nearest, {}, distance);
  if (distance(nearest[0]) <= std::max<std::size_t>(2, word.size() / 2))
    return fmt::format("did you mean \"{}\"?", nearest[0]);
  constexpr std::size_t most_listed = 8;
  if (valid.size() <= most_listed) return "expected one of " + joined(valid, ", ");
  return fmt::format("the nearest are {}, {}, {}", nearest[0], nearest[1], nearest[2]);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string result(text.substr(0, longest));
  // A character that the cut has split is dropped whole.
  while (result.size() < text.size() && (text[result.size()] & 0xC0) == 0x80 && result.size() > longest - 3)
    result.pop_back();
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
  return fmt::format("\"{}{}\"", result, text.size() > longest ? "..." : "");
}

std::string valid_utf8(std::string_view text) { return utf8::replace_invalid(std::string(text)); }

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string decoded_uri(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ptr == &uri[i + 1] + 2;
    path += is_escape ? static_cast<char>(byte) : uri[i];
    if (is_escape) i += 2;
  }
  return path;
}

std::u32string code_points(std::string_view text) { return utf8::utf8to32(valid_utf8(text)); }

std::string inert(std::string_view text) {
  // C0, DEL and C1; the line and paragraph separators; and the marks that turn the direction of writing.
  const auto is_control = [](char32_t c) {
    return c < ' ' || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  };
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const char* next = rest.data();
    const bool is_utf8 = utf8::find_invalid(next, next + std::min<std::size_t>(rest.size(), 4)) != next;
    const char32_t character = is_utf8 ? utf8::unchecked::next(next) : static_cast<unsigned char>(*next++);
    // GitHub takes "::" as a command after nothing but blanks. It and Azure take "##[" and "##vso[" anywhere.
    const bool is_command =
        rest.starts_with("##[") || rest.starts_with("##vso[") ||
        (rest.starts_with("::") && std::ranges::none_of(result, [](char c) { return c > ' ' && c < 0x7F; }));
    if (is_control(character) || is_command) {
      result += fmt::format(fmt::runtime(character < 0x100 ? "\\x{:02x}" : "\\u{:04x}"),
                            static_cast<unsigned>(character));
    } else {
      result.append(rest.data(), next);
    }
    rest.remove_prefix(next - rest.data());
  }
  return result;
}

std::string_view utf8_text(std::string_view bytes, std::string_view file) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw bad_input("{}: the text is UTF-16; save it as UTF-8", file);
  }
  return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes;
}

}  // namespace headlight
