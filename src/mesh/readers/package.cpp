#include "mesh/readers/package.hpp"

#include <expat.h>
#include <zip.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

/// An exception must not pass through expat, which is C, so it is kept here until expat has returned.
struct XmlVisit {
  XML_Parser parser;
  const std::function<void(const XmlElement&)>& visit;
  int depth = 0;
  std::optional<Error> error = {};

  static void start(void* user, const char* name, const char** attributes) {
    auto& self = *static_cast<XmlVisit*>(user);
    try {
      if (++self.depth > limits::nesting)
        throw bad_input("the XML is nested past the limit of {} deep", limits::nesting);
      self.visit({local_name(name), attributes});
    } catch (...) {
      self.error = current_error();
      XML_StopParser(self.parser, XML_FALSE);
    }
  }
  static void end(void* user, const char* /*name*/) { --static_cast<XmlVisit*>(user)->depth; }
};

// Newer versions of expat deprecate this function for a 64-bit one, which Debian 12 lacks.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
XML_Size current_line(XML_Parser parser) { return XML_GetCurrentLineNumber(parser); }
#pragma GCC diagnostic pop

}  // namespace

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == attribute) return trimmed(pair[1]);
  }
  return {};
}

Package::Package(const MeshFile& file) : file_(file), archive_(nullptr, zip_discard) {
  zip_source_t* source = zip_source_buffer_create(file.bytes.data(), file.bytes.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!archive_) {
    zip_source_free(source);
    file.fail("it is not a whole ZIP archive, as a 3MF file must be; is it truncated?");
  }
  zip_stat_t info;
  for (zip_uint64_t index = 0; zip_stat_index(archive_.get(), index, 0, &info) == 0; ++index)
    members_.insert({normal_name(info.name), {index, info.size}});
}

std::string Package::normal_name(std::string_view part) {
  const std::string name = replaced(lower_case(decoded_uri(part)), "\\", "/");
  return name.substr(std::min(name.find_first_not_of('/'), name.size()));
}

bool Package::has(std::string_view part) const { return members_.contains(normal_name(part)); }

void Package::stream(std::string_view part, const std::function<void(std::string_view)>& take) {
  const auto found = members_.find(normal_name(part));
  if (found == members_.end()) file_.fail(fmt::format("its part {} is missing", excerpt(part)));
  const Member& member = found->second;
  unpacked_bytes_ += static_cast<double>(member.size);
  require_unpacked_size_within_limit(unpacked_bytes_, file_.path);

  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(
      zip_fopen_index(archive_.get(), member.index, 0), zip_fclose);
  std::vector<char> buffer(std::min<std::size_t>(member.size + 1, std::size_t{1} << 20));
  for (std::uint64_t total = 0;;) {
    const zip_int64_t count = stream ? zip_fread(stream.get(), buffer.data(), buffer.size()) : -1;
    if (count == 0 && total == member.size) return;
    if (count <= 0 || (total += count) > member.size)
      file_.fail(fmt::format("its part {} is damaged or encrypted", excerpt(part)));
    take({buffer.data(), static_cast<std::size_t>(count)});
  }
}

std::string Package::read(std::string_view part) {
  std::string bytes;
  stream(part, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void Package::read_xml(std::string_view part, const std::function<void(const XmlElement&)>& visit) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr),
                                                                            XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  XmlVisit state{parser.get(), visit};
  XML_SetUserData(parser.get(), &state);
  XML_SetElementHandler(parser.get(), XmlVisit::start, XmlVisit::end);
  const auto parse = [&](std::string_view piece) {
    if (XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()), piece.empty() ? 1 : 0) ==
        XML_STATUS_OK)
      return;
    const Error error =
        state.error.value_or(bad_input("{}", XML_ErrorString(XML_GetErrorCode(parser.get()))));
    throw Error(error.status(), fmt::format("{}: {}: line {}: {}", file_.path, part,
                                            current_line(parser.get()), error.what()));
  };
  stream(part, parse);
  parse({});
}

}  // namespace headlight
