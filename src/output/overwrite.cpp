#include "output/overwrite.hpp"

#include <algorithm>

#include "base/output_file.hpp"
#include "format/transforms.hpp"
#include "format/write.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "image/npy.hpp"
#include "output/stamp.hpp"

namespace headlight {
namespace {

/// Whether `text` starts with the first of the pieces, and has the others after it in this order.
bool holds_in_order(std::string_view text, std::initializer_list<std::string_view> pieces) {
  std::size_t at = 0;
  for (const std::string_view piece : pieces) at = text.find(piece, at);
  return text.starts_with(*pieces.begin()) && at != std::string_view::npos;
}

/// Version 0.1.0 wrote arrays just as NumPy does. They are known by the image beside them, which has their
/// size and a stamp of that version's shorter form.
bool is_unmarked_layer(const std::string& path, std::string_view bytes) {
  const std::string stem = fs::path(path).replace_extension().replace_extension();
  const glm::ivec2 size = decode_npy(bytes, path).size;
  for (const char* extension : {".png", ".jpg", ".jpeg", ".PNG", ".JPG", ".JPEG"}) {
    const std::string image = stem + extension;
    if (read_stamp(image) && !stamp_of_image(image)) return read_image(image).image.size() == size;
  }
  return false;
}

/// Whether headlight wrote the file. Each kind is known by how it starts, so a file that has been cut short
/// still counts.
bool is_own_file(const Destination& destination, const std::string& real_path, std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 1024);
  if (destination.kind == OutputKind::timings)
    return holds_in_order(start, {"{\n  \"format\": ", "\n  \"device\": ", "\n  \"clock\": "});
  if (destination.kind == OutputKind::report) {
    return start.starts_with("## headlight: ") ||
           holds_in_order(start, {"index,input,", "status,triangles,ms"}) ||
           holds_in_order(start, {"<!doctype html>", "<title>headlight: "}) ||
           holds_in_order(start, {"<?xml", "<testsuites name=\"headlight\""});
  }
  const std::string extension = extension_of(destination.path);
  if (extension == ".npy") return has_own_npy_header(start) || is_unmarked_layer(real_path, bytes);
  if (extension == ".json" && (start.starts_with(names_opening) || start.starts_with(transforms_opening)))
    return true;
  if (extension == ".json")
    return holds_in_order(start, {"{\n  \"projection\": ", "],\n  \"fov\": ", "\n  \"zoom\": 1.0,\n",
                                  "  \"pose\": ["}) &&
           !start.contains("\"up\": [\n");
  return read_stamp(real_path).has_value();
}

/// Whether someone else's file has an extension that this kind of output may replace. A report may replace a
/// file without one, such as GitHub's step summary. Neither it nor the timings may replace a .json, which may
/// well be a scene.
bool suits_kind(const Destination& destination, const std::string& real_path) {
  const std::string extension = extension_of(real_path);
  if (destination.kind == OutputKind::frame)
    return image_format_of(real_path) || extension == extension_of(destination.path);
  constexpr std::array texts{"", ".md", ".markdown", ".txt", ".log", ".html", ".htm", ".xml", ".csv"};
  return std::ranges::contains(texts, extension);
}

Error foreign_file(const Destination& destination) {
  // There is a row for each OutputKind: the advice for a default name, and that for a name the user gave.
  constexpr std::array<std::array<std::string_view, 2>, 3> advice{{
      {"move it away, or choose another name with -o", "choose another name"},
      {"give --timings another name, or --no-timings", "does the option before it lack its value?"},
      {"", "does --report lack its value?"},
  }};
  constexpr std::array kinds{"was not made by headlight", "is not a timings file of headlight's",
                             "is not a report of headlight's"};
  const auto kind = static_cast<std::size_t>(destination.kind);
  return bad_input("{} exists and {}, so it is not overwritten; {}", destination.path, kinds[kind],
                   advice[kind][destination.named_by_user ? 1 : 0]);
}

}  // namespace

bool OverwriteGuard::is_input(const FileIdentity& file, bool thorough) {
  std::optional<std::set<FileIdentity>>& inputs = inputs_[thorough ? 1 : 0];
  if (!inputs) {
    inputs.emplace();
    for (const std::string& path : list_inputs_(thorough)) {
      if (const std::optional<FileIdentity> identity = identify_input(path)) inputs->insert(*identity);
    }
  }
  return inputs->contains(file);
}

std::optional<Error> OverwriteGuard::objection_to(const Destination& destination) {
  if (is_standard_stream(destination.path)) return std::nullopt;
  std::error_code ignored;
  const fs::path path = as_if_folders_existed(destination.path);
  const fs::file_status entry = fs::symlink_status(path, ignored);
  if (!fs::exists(entry)) return std::nullopt;
  const std::optional<FileIdentity> identity = identify_file(path);
  // The user may mean a pipe or a device. Under a default name, one would hang the run or take its output.
  if (!identity) return destination.named_by_user ? std::nullopt : std::optional(foreign_file(destination));

  const std::string real_path = fs::canonical(path, ignored);
  bool is_own = false;
  try {
    use_regular_file(real_path, [&](std::string_view bytes) {
      is_own = bytes.empty() ? destination.named_by_user || !fs::is_symlink(entry)
                             : is_own_file(destination, real_path, bytes);
    });
  } catch (const Error&) {
    is_own = false;  // what cannot be read cannot be vouched for
  }
  if (is_input(*identity, !is_own))
    return bad_input("{} is a file that this run reads, so it is not overwritten; choose another name",
                     destination.path);
  if (is_own || (destination.named_by_user && suits_kind(destination, real_path))) return std::nullopt;
  return foreign_file(destination);
}

void OverwriteGuard::require_writable(const Destination& destination) {
  if (const std::optional<Error> objection = objection_to(destination)) throw Error(*objection);
}

}  // namespace headlight
