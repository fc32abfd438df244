#include "mesh/readers/package.hpp"

#include <expat.h>
#include <zip.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"

namespace headlight {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

// Newer versions of expat deprecate these functions for 64-bit ones, which Debian 12 lacks.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
std::size_t current_line(XML_Parser parser) { return XML_GetCurrentLineNumber(parser); }
std::size_t end_of_event(XML_Parser parser) {
  return XML_GetCurrentByteIndex(parser) + XML_GetCurrentByteCount(parser);
}
#pragma GCC diagnostic pop

class XmlReader {
 public:
  using Visit = std::function<void(const XmlElement&)>;

  explicit XmlReader(const Visit& visit) : visit_(visit) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), start,
                          [](void* self, const char*) { --static_cast<XmlReader*>(self)->depth_; });
  }

  /// expat is given the first vertex or triangle of a run. If it reports a start tag that ends just there,
  /// then that was no part of a comment, and PlainElements can take over.
  void read(std::string_view piece) {
    while (!piece.empty()) {
      const std::size_t found = find_run(piece);
      const std::size_t end = std::min(piece.find('>', found), piece.size() - 1) + 1;
      parse(piece.substr(0, end));
      const std::string_view start =
          piece.substr(std::min(found, end)).starts_with(vertex) ? vertex : triangle;
      piece.remove_prefix(end);
      if (piece.empty()) return;
      if (end_of_latest_tag_ != parsed_) return parse(piece);
      PlainElements run(piece, start);
      const std::size_t lines_before = plain_lines_;
      for (auto attributes = run.next(); !attributes.empty(); attributes = run.next()) {
        plain_lines_ = lines_before + run.lines();
        visit_({start.substr(1, start.size() - 2), attributes});
      }
      piece.remove_prefix(run.used());
    }
  }

  /// Gives `bytes` to expat. An empty `bytes` tells it that the document has ended.
  void parse(std::string_view bytes) {
    parsed_ += bytes.size();
    if (XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), bytes.empty() ? 1 : 0) !=
        XML_STATUS_OK)
      throw Error(error_.value_or(bad_input("{}", XML_ErrorString(XML_GetErrorCode(parser_.get())))));
  }

  [[nodiscard]] std::size_t line() const { return current_line(parser_.get()) + plain_lines_; }

 private:
  static constexpr std::string_view vertex = "<vertex ";
  static constexpr std::string_view triangle = "<triangle ";

  static std::size_t find_run(std::string_view text) {
    std::size_t at = text.find('<');
    while (at != std::string_view::npos && !text.substr(at).starts_with(vertex) &&
           !text.substr(at).starts_with(triangle))
      at = text.find('<', at + 1);
    return at;
  }

  /// An exception must not pass through expat, which is C, so it is kept until expat has returned.
  static void start(void* user, const char* name, const char** pairs) {
    auto& self = *static_cast<XmlReader*>(user);
    self.end_of_latest_tag_ = end_of_event(self.parser_.get());
    try {
      if (++self.depth_ > limits::nesting)
        throw bad_input("the XML is nested past the limit of {} deep", limits::nesting);
      self.attributes_.clear();
      for (; *pairs != nullptr; pairs += 2)
        self.attributes_.push_back({local_name(pairs[0]), trimmed(pairs[1])});
      self.visit_({local_name(name), self.attributes_});
    } catch (...) {
      self.error_ = current_error();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  const Visit& visit_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  std::vector<XmlAttribute> attributes_;
  std::optional<Error> error_;
  int depth_ = 0;
  std::size_t parsed_ = 0;  // the bytes that expat has been given
  std::size_t end_of_latest_tag_ = 0;
  std::size_t plain_lines_ = 0;  // that expat has not seen
};

}  // namespace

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
  std::uint64_t total = 0;
  const auto inflate = [&](std::string& piece) {
    piece.resize(std::min<std::size_t>(member.size + 1, std::size_t{1} << 20));
    const zip_int64_t count = stream ? zip_fread(stream.get(), piece.data(), piece.size()) : -1;
    total += count;
    if (count < 0 || total > member.size || (count == 0 && total < member.size))
      file_.fail(fmt::format("its part {} is damaged or encrypted", excerpt(part)));
    piece.resize(count);
  };
  std::string current;
  std::string next;
  for (inflate(current); !current.empty(); std::swap(current, next))
    parallel_for(2, [&](std::size_t job) { job == 0 ? take(current) : inflate(next); });
}

std::string Package::read(std::string_view part) {
  std::string bytes;
  stream(part, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void Package::read_xml(std::string_view part, const std::function<void(const XmlElement&)>& visit) {
  XmlReader reader(visit);
  const auto take = [&](std::string_view piece) {
    try {
      piece.empty() ? reader.parse(piece) : reader.read(piece);
    } catch (const Error& error) {
      throw Error(error.status(),
                  fmt::format("{}: {}: line {}: {}", file_.path, part, reader.line(), error.what()));
    }
  };
  stream(part, take);
  take({});
}

}  // namespace headlight
