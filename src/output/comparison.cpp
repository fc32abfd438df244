#include "output/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "format/json.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "image/npy.hpp"
#include "output/layers.hpp"

namespace headlight {
namespace {

/// Each cell is held to the tolerance by itself, so that one wrong cell cannot hide among many.
std::vector<std::string> problems_by_cell(const Image& expected, const Image& actual,
                                          const SheetLayout& layout, std::size_t cells,
                                          const Tolerance& tolerance) {
  std::vector<std::string> problems(cells);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const Difference difference =
        compare_images(expected, actual, tolerance.level, layout.corner(cell), layout.cell);
    if (difference.fails(tolerance)) problems[cell] = difference.text();
  }
  return problems;
}

std::size_t count_problems(const std::vector<std::string>& problems) {
  return problems.size() - static_cast<std::size_t>(std::ranges::count(problems, ""));
}

void judge_sheet(const Image& expected, const Image& actual, const FilePair& pair, const Tolerance& tolerance,
                 Comparison& comparison) {
  std::vector<std::string> problems = problems_by_cell(expected, actual, *pair.layout, pair.cells, tolerance);
  if (const std::size_t failed = count_problems(problems); failed > 0) {
    comparison.problem = fmt::format("{} of {} differ", failed, counted(pair.cells, "cell"));
    comparison.cell_problems = std::move(problems);
  } else if (!comparison.problem.empty()) {
    comparison.problem.insert(0, "the labels or margins differ: ");
  }
}

void judge_animation(const ImageFile& expected, const Image& actual, const FilePair& pair,
                     const Tolerance& tolerance, Comparison& comparison) {
  const SheetLayout stack{.cell = expected.frame_size(), .pitch = expected.frame_size(), .labels = {}};
  std::vector<std::string> problems =
      problems_by_cell(expected.image, actual, stack, expected.frames(), tolerance);
  const auto first = std::ranges::find_if(problems, [](const std::string& each) { return !each.empty(); });
  if (first == problems.end()) return;
  comparison.problem = fmt::format("{} of {} differ, first frame {}: {}", count_problems(problems),
                                   counted(problems.size(), "frame"), first - problems.begin(), *first);
  if (problems.size() == pair.cells) comparison.cell_problems = std::move(problems);
}

/// Why the two cannot be compared pixel by pixel; empty if they can.
std::string shape_mismatch(const ImageFile& expected, glm::ivec2 size, const ImageFile& actual) {
  if (expected.frames() != actual.frames())
    return fmt::format("it has {}, but the reference has {}", counted(actual.frames(), "frame"),
                       expected.frames());
  if (expected.frame_size() != size) {
    return fmt::format("its size is {} x {}, but the reference's is {} x {}", size.x, size.y,
                       expected.frame_size().x, expected.frame_size().y);
  }
  if (expected.frames() > 1 && expected.durations != actual.durations)
    return "it plays at another speed than the reference";
  return "";
}

void write_heat_map(const FilePair& pair, const ReferenceOptions& options, const Image& map) {
  const std::string path =
      options.diff_file.empty() ? diff_path(fs::path(options.diff_folder) / pair.name) : options.diff_file;
  write_file(path, encode_image(map, image_format_of(path).value_or(ImageFormat::png), "diff"));
}

/// What float32 arithmetic may differ by between two processors, as a share of the value.
constexpr double rounding = 2e-6;

/// The distance from the nearest to the furthest depth, leaving out the background.
double depth_range(const NpyArray& depths) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (std::size_t i = 0; i < depths.values.size() / sizeof(float); ++i) {
    if (depths[i] == 0) continue;
    low = std::min(low, depths[i]);
    high = std::max(high, depths[i]);
  }
  return std::max(high - low, 0.0);
}

/// Compares two .npy files of depths or of ids. Ids must be equal, and depths have an allowance.
void compare_arrays(const FilePair& pair, const ReferenceOptions& options, Comparison& comparison) {
  const Tolerance& tolerance = options.tolerance;
  const std::string expected_bytes = read_regular_file(pair.expected);
  const std::string actual_bytes = read_regular_file(pair.actual);
  const NpyArray expected = decode_npy(expected_bytes, pair.expected);
  const NpyArray actual = decode_npy(actual_bytes, pair.actual);
  if (expected.type != actual.type || expected.size != actual.size) {
    comparison.problem =
        fmt::format("it is {} x {} of {}, but the reference is {} x {} of {}", actual.size.x, actual.size.y,
                    actual.type, expected.size.x, expected.size.y, expected.type);
    return;
  }
  const bool is_depth = expected.type == npy_float;
  const double range = is_depth ? depth_range(expected) : 0;
  // The range bounds the allowance too, or a distant camera would hide any change in a small object.
  const auto allowance = [&](double depth) {
    return std::max(tolerance.level * std::min(std::abs(depth) / 10'000, range / 255),
                    rounding * std::abs(depth));
  };

  Image map(expected.size, 3);
  std::size_t pixel = 0;
  std::size_t differing = 0;
  double largest = 0;
  for (int y = 0; y < map.size().y; ++y) {
    for (int x = 0; x < map.size().x; ++x, ++pixel) {
      const double step = std::abs(actual[pixel] - expected[pixel]);
      const bool differs = !(step <= (is_depth ? allowance(expected[pixel]) : 0));  // so NaN differs
      differing += differs ? 1 : 0;
      largest = std::max(largest, step);
      map.set_pixel(x, y, differs ? Rgba(255, 64, 0, 255) : Rgba(expected[pixel] != 0 ? 56 : 0));
    }
  }
  const double percent =
      differing == 0 ? 0 : 100 * static_cast<double>(differing) / static_cast<double>(pixel);
  const bool fails = percent > tolerance.max_percent;
  (fails ? comparison.problem : comparison.figures) =
      fmt::format("{:.3g}% of values differ, largest difference {:.6g}", percent, largest);
  if (!options.diff_file.empty() || (fails && !options.diff_folder.empty()))
    write_heat_map(pair, options, map);
}

void compare_json(const FilePair& pair, Comparison& comparison) {
  comparison.problem = first_difference(read_regular_file(pair.expected), pair.expected,
                                        read_regular_file(pair.actual), pair.actual);
  if (comparison.problem.empty()) comparison.figures = "the values agree";
}

void compare_with_reference(const FilePair& pair, const ReferenceOptions& options, Comparison& comparison) {
  if (!identify_file(pair.expected)) {
    comparison.problem = fmt::format("the reference {} is missing", pair.expected);
    return;
  }
  if (extension_of(pair.actual) == ".npy" && !is_npy_picture(read_regular_file(pair.actual)))
    return compare_arrays(pair, options, comparison);
  if (extension_of(pair.actual) == ".json") return compare_json(pair, comparison);
  if (pair.actual != "-" && options.diff_file.empty() &&
      read_regular_file(pair.expected) == read_regular_file(pair.actual) &&
      !read_stamp(pair.actual).value_or("").empty()) {
    // The bytes are equal, and the stamp shows that the file is whole, so there is no need to decode it.
    comparison.difference = {0, 0, std::numeric_limits<double>::infinity(), 1};
    return;
  }
  const ImageFile reference = read_image(pair.expected);
  const ImageFile from_file = pair.pixels == nullptr ? read_image(pair.actual) : ImageFile();
  const Image& expected = reference.image;
  const Image& actual = pair.pixels != nullptr ? *pair.pixels : from_file.image;
  comparison.problem =
      shape_mismatch(reference, pair.pixels != nullptr ? actual.size() : from_file.frame_size(), from_file);
  if (!comparison.problem.empty()) return;
  const Tolerance& tolerance = options.tolerance;
  comparison.difference = compare_images(expected, actual, tolerance.level, {0, 0}, actual.size());
  if (comparison.difference->fails(tolerance)) comparison.problem = comparison.difference->text();
  if (comparison.difference->percent > 0) {
    if (pair.layout != nullptr) judge_sheet(expected, actual, pair, tolerance, comparison);
    if (reference.frames() > 1) judge_animation(reference, actual, pair, tolerance, comparison);
  }
  if (!options.diff_file.empty() || (!comparison.problem.empty() && !options.diff_folder.empty()))
    write_heat_map(pair, options, heat_map(expected, actual, tolerance.level));
}

}  // namespace

Comparison compare_files(const FilePair& pair, const ReferenceOptions& options) {
  Comparison comparison{pair.expected, pair.actual};
  try {
    compare_with_reference(pair, options, comparison);
    if (comparison.difference) comparison.figures = comparison.difference->text();
  } catch (const Error& error) {
    if (!options.update || error.status() != ExitStatus::bad_input) throw;
    comparison.problem = error.what();  // an unreadable reference is replaced too
  }
  if (!options.update || comparison.problem.empty()) return comparison;
  write_file(pair.expected, read_regular_file(pair.actual));
  return {.expected = pair.expected, .actual = pair.actual, .updated = true};
}

std::string diff_path(const std::string& name) { return extension_of(name) == ".png" ? name : name + ".png"; }

std::set<std::string> frame_files_below(const std::string& folder) {
  std::set<std::string> names;
  if (std::error_code ignored; !fs::exists(folder, ignored)) return names;
  for (const std::string& name : files_below(folder)) {
    const fs::path path = fs::path(folder) / name;
    if (image_format_of(name) || is_layer_path(name)) {
      names.insert(name);
    } else if (std::error_code ignored; !fs::exists(path, ignored)) {
      throw bad_input("{} is a link that leads nowhere, so what it held cannot be compared", path.string());
    }
  }
  return names;
}

}  // namespace headlight
