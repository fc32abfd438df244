// A ZIP archive of XML and other parts, as 3MF uses: the Open Packaging Conventions, ECMA-376 part 2.
#pragma once

#include <functional>

#include "mesh/readers/plain_xml.hpp"
#include "mesh/readers/readers.hpp"

struct zip;

namespace headlight {

/// A start tag. Names have no namespace prefix, since writers choose their own.
struct XmlElement {
  std::string_view name;
  std::span<const XmlAttribute> attributes;

  /// Empty if there is no such attribute.
  [[nodiscard]] std::string_view operator[](std::string_view attribute) const {
    for (const XmlAttribute& each : attributes) {
      if (each.name == attribute) return each.value;
    }
    return {};
  }
};

class Package {
 public:
  explicit Package(const MeshFile& file);

  /// The one spelling of a part's name: they ignore case, a leading slash and percent escapes.
  static std::string normal_name(std::string_view part);

  [[nodiscard]] bool has(std::string_view part) const;
  std::string read(std::string_view part);

  /// Calls `visit` with each element in turn, without holding the document. An Error from it gets the place.
  void read_xml(std::string_view part, const std::function<void(const XmlElement&)>& visit);

 private:
  struct Member {
    std::uint64_t index;
    std::uint64_t size;  // once unpacked
  };

  void stream(std::string_view part, const std::function<void(std::string_view)>& take);

  const MeshFile& file_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::map<std::string, Member> members_;  // by normal name
  double unpacked_bytes_ = 0;
};

}  // namespace headlight
