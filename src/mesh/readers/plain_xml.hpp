// A quick reader for the XML that makes up nearly all of a large 3MF: runs of empty elements with plain
// attributes. It stops at anything else, and leaves that to expat.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace headlight {

struct XmlAttribute {
  std::string_view name;  // without a namespace prefix, since writers choose their own
  std::string_view value;
};

class PlainElements {
 public:
  /// `text` starts between two elements. `start` is "<", the elements' name and a space.
  PlainElements(std::string_view text, std::string_view start) : text_(text), start_(start) {}

  /// The next element's attributes. Empty if what comes next is anything else, or is cut off.
  std::span<const XmlAttribute> next() {
    const char* at = text_.data() + used_;
    const char* const end = text_.data() + text_.size();
    std::size_t breaks = 0;
    for (; at != end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'); ++at)
      breaks += *at == '\n' ? 1 : 0;
    if (!std::string_view(at, end).starts_with(start_)) return {};
    at += start_.size();
    for (std::size_t count = 0; count < attributes_.size();) {
      const char* name = at;
      while (at != end && *at > '/' && *at != '=' && *at != '>') {
        if (*at++ == ':') name = at;
      }
      if (end - at < 2 || at == name || at[0] != '=' || at[1] != '"') return {};
      const char* const value = at + 2;
      attributes_[count].name = {name, at};
      for (at = value; at != end && *at > '&' && *at != '<';) ++at;
      if (end - at < 4 || *at != '"') return {};
      attributes_[count++].value = {value, at};
      at += at[1] == ' ' ? 2 : 1;
      if (at[0] != '/' || at[1] != '>') continue;
      used_ = at + 2 - text_.data();
      lines_ += breaks;
      return {attributes_.data(), count};
    }
    return {};
  }

  /// The bytes and the line breaks that the elements so far have taken.
  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] std::size_t lines() const { return lines_; }

 private:
  std::string_view text_;
  std::string_view start_;
  std::size_t used_ = 0;
  std::size_t lines_ = 0;
  std::array<XmlAttribute, 10> attributes_;
};

}  // namespace headlight
