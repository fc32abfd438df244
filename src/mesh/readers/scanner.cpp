#include "mesh/readers/scanner.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace headlight {

Scanner::Scanner(std::string_view bytes, std::string_view file)
    : file_(file),
      begin_(bytes.data()),
      at_(utf8_text(bytes, file).data()),
      end_(bytes.data() + bytes.size()) {
  const std::size_t first_break = bytes.find_first_of("\r\n");
  if (first_break != std::string_view::npos && bytes[first_break] == '\r') {
    const std::size_t next = bytes.find_first_not_of('\r', first_break);
    if (next == std::string_view::npos || bytes[next] != '\n') newline_ = '\r';
  }
}

const char* Scanner::line_start_from(std::size_t offset) const {
  if (begin_ + offset <= at_) return at_;
  Scanner probe = *this;
  probe.at_ = begin_ + std::min(offset, static_cast<std::size_t>(end_ - begin_));
  const auto continues = [&] {
    const std::string_view before = trimmed({begin_, probe.offset()});
    return before.ends_with('\\');
  };
  do {
    probe.next_line();
  } while (probe.at_ != end_ && continues());
  return probe.at_;
}

Scanner Scanner::slice(std::size_t from, std::size_t to) const {
  Scanner part = *this;
  part.at_ = line_start_from(from);
  part.end_ = line_start_from(to);
  return part;
}

bool Scanner::skip_unusual_blank() {
  const std::string_view rest(at_, remaining());
  // These are the three ways to continue a line, and a no-break space.
  for (const std::string_view blank : {"\\\r\n", "\\\n", "\\\r", "\xC2\xA0"}) {
    if (rest.starts_with(blank)) {
      at_ += blank.size();
      return true;
    }
  }
  const bool control = static_cast<unsigned char>(*at_) < ' ' && *at_ != '\n' && *at_ != newline_;
  if (control) ++at_;
  return control;
}

std::string_view Scanner::rest_of_line() {
  const std::string_view rest(at_, remaining());
  const std::string_view line = rest.substr(0, rest.find(newline_));
  at_ += line.size();
  return trimmed(line);
}

std::string_view Scanner::name() {
  const std::string_view line = rest_of_line();
  return trimmed(line.substr(0, line.find(" # ")));
}

void Scanner::fail(std::string_view problem) const {
  throw bad_input("{}: line {}: {}", file_, std::count(begin_, at_, newline_) + 1, problem);
}

void Scanner::fail_expecting(std::string_view what) {
  const std::string_view found = word();
  if (found.empty()) fail(fmt::format("expected {}, but the {} ends", what, at_ == end_ ? "file" : "line"));
  const bool comma = found.contains(',');
  fail(fmt::format("expected {}, found {}{}", what, excerpt(found),
                   comma ? "; write decimals with a point, and separate numbers with spaces" : ""));
}

void ByteReader::fail(std::string_view problem) const {
  throw bad_input("{}: byte {}: {}", file_, offset_, problem);
}

std::string index_problem(std::int64_t index, std::size_t count, std::string_view things) {
  return fmt::format("index {} is out of range: the file has {} {}", index, count, things);
}

std::string count_problem(std::int64_t count, std::size_t least_bytes, std::size_t remaining,
                          std::string_view things) {
  if (count < 0) return fmt::format("the count of {} is negative", things);
  const auto wanted = static_cast<std::uint64_t>(count);
  const bool past_limit = wanted > (things == "vertices" ? limits::vertices : limits::triangles);
  if (least_bytes > 0 && wanted > (remaining + 1) / least_bytes) {
    return fmt::format("the file claims {} {}, more than its remaining {} bytes can hold; is it truncated?{}",
                       count, things, remaining, past_limit ? " (The limit is 100,000,000 triangles.)" : "");
  }
  return past_limit ? fmt::format("{} {} are past the limit of 100,000,000 triangles", count, things) : "";
}

}  // namespace headlight
