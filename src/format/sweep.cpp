#include "format/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "format/read.hpp"

namespace headlight {
namespace {

RawValue rounded(double value) {
  return raw_number(parse_number(fmt::format("{:.6g}", value)).value_or(value));
}

/// Splits at the commas that are outside brackets and quotes.
std::vector<std::string_view> list_items(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    const char c = i < text.size() ? text[i] : ',';
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
    if (i == text.size() || (c == ',' && depth == 0 && !quoted)) {
      items.push_back(trimmed(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  return items;
}

SweepRange parse_range(const std::vector<std::string_view>& parts, std::string_view argument) {
  const bool shaped = parts.size() == 3 || (parts.size() == 4 && parts[3] == "log");
  const double count = shaped ? parse_number(parts[2]).value_or(0) : 0;
  if (count < 1 || count != std::floor(count) || !parse_number(parts[1])) {
    throw bad_input("--sweep {}: a range is FROM:TO:COUNT or FROM:TO:COUNT:log, with a whole COUNT from 1",
                    argument);
  }
  if (count > limits::frames_per_input) {
    throw bad_input("--sweep {}: past the limit of 1,000,000 frames an input", argument);
  }
  return {parse_number(parts[0]), parse_number(parts[1]), static_cast<int>(count), parts.size() == 4};
}

/// The key's last word, where an index is no word: "position" for lights.0.position.1.
std::string name_of(const Sweep& sweep) {
  if (!sweep.name.empty()) return sweep.name;
  if (!sweep.key || sweep.key->items.empty()) return "case";
  std::vector<std::string_view> words = split(sweep.key->items[0], '.');
  while (words.size() > 1 && parse_number(words.back())) words.pop_back();
  return std::string(words.back());
}

/// As name_of, but "position.1", to tell apart axes on two components of one vector.
std::string indexed_name_of(const Sweep& sweep) {
  std::string name = name_of(sweep);
  if (!sweep.name.empty() || !sweep.key || sweep.key->items.empty()) return name;
  return sweep.key->items[0].substr(sweep.key->items[0].rfind(name));
}

std::size_t count_steps(const Sweep& sweep) {
  const auto require = [&](bool holds, std::string_view otherwise) {
    if (!holds) throw bad_input("{}: sweep \"{}\": {}", sweep.origin.name, name_of(sweep), otherwise);
  };
  const bool keyed = sweep.key && !sweep.key->items.empty();
  require(sweep.cases ? !sweep.key && !sweep.values && !sweep.range
                      : keyed && sweep.values.has_value() != sweep.range.has_value(),
          "give key with either values or range, or give cases alone");
  if (sweep.range) {
    const SweepRange& range = *sweep.range;
    require(range.from && range.to && range.count, "a range needs from, to and count");
    require(!range.log || std::min(*range.from, *range.to) > 0 || std::max(*range.from, *range.to) < 0,
            "a log range cannot reach or cross 0");
    return static_cast<std::size_t>(*range.count);
  }
  const std::size_t count = sweep.cases ? sweep.cases->size() : sweep.values->size();
  require(count > 0, "the list is empty");
  return count;
}

RawValue range_value(const SweepRange& range, std::size_t index) {
  const double t = *range.count > 1 ? static_cast<double>(index) / (*range.count - 1) : 0;
  if (range.log) return rounded(*range.from * std::pow(*range.to / *range.from, t));
  const double value = std::lerp(*range.from, *range.to, t);
  return rounded(std::abs(value) < std::abs(1e-12 * *range.to - 1e-12 * *range.from) ? 0 : value);
}

/// A file is labelled by its name alone, wherever it is.
std::string label_of(const Json& value) {
  if (value.is_number_float()) return json_text(*raw_number(value.get<double>()));
  return value.is_string() ? fs::path(value.get<std::string>()).filename().string() : json_text(value);
}

Step make_step(const Sweep& sweep, std::size_t index) {
  if (sweep.cases) {
    const SweepCase& each = (*sweep.cases)[index];
    const std::string label = each.label.empty() ? std::to_string(index) : each.label;
    return {label, std::make_shared<Json>(label), each.set};
  }
  const RawValue value = sweep.range ? range_value(*sweep.range, index) : (*sweep.values)[index];
  Step step{label_of(*value), value, {}};
  for (const std::string& key : sweep.key->items) step.settings.pairs.emplace_back(key, value);
  return step;
}

/// Where files in different folders share a name, their labels keep the folders.
void separate_file_labels(std::vector<Step>& steps) {
  std::map<std::string, int> uses;
  for (const Step& step : steps) {
    if (step.value->is_string()) ++uses[step.label];
  }
  for (Step& step : steps) {
    if (step.value->is_string() && uses[step.label] > 1) step.label = step.value->get<std::string>();
  }
}

/// Numbers the steps if any label, such as a matrix, is too long for a file's name or a caption. A string,
/// which may itself be a file's name, is allowed more room.
void number_long_labels(std::vector<Step>& steps) {
  if (std::ranges::none_of(
          steps, [](const Step& step) { return step.label.size() > (step.value->is_string() ? 160 : 64); }))
    return;
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i].label = std::to_string(i);
}

}  // namespace

Sweep parse_sweep(std::string_view argument) {
  const std::size_t equals = argument.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == argument.size()) {
    throw bad_input("--sweep {}: expected KEY=a,b,c or KEY=FROM:TO:COUNT, such as ks=0.1,0.4,0.7", argument);
  }
  Sweep sweep;
  sweep.origin = {"--sweep", "", true};
  sweep.key = {{std::string(trimmed(argument.substr(0, equals)))}};
  const std::string_view values = argument.substr(equals + 1);
  if (const auto parts = split(values, ':'); parts.size() > 1 && parse_number(parts[0])) {
    sweep.range = parse_range(parts, argument);
    return sweep;
  }
  sweep.values.emplace();
  for (const std::string_view item : list_items(values)) sweep.values->push_back(parse_argument(item));
  return sweep;
}

Sweep turntable_sweep(int count) {
  Sweep sweep;
  sweep.origin = {"--turntable", "", true};
  sweep.key = {{"camera.azimuth"}};
  sweep.range = {0, 360.0 * (count - 1) / count, count, false};
  return sweep;
}

// Equal steps of height give equal areas of a sphere. Even views are a Fibonacci lattice.
Sweep views_sweep(int count, glm::dvec2 elevations, std::optional<std::uint64_t> seed) {
  constexpr double golden_turn = 0.3819660112501051;
  // The standard fixes this generator's numbers but not those of its distributions, so none of those is used.
  std::mt19937_64 random(seed.value_or(0));
  const auto next_random = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  const glm::dvec2 heights = glm::sin(glm::radians(elevations));
  Sweep sweep;
  sweep.origin = {"--views", "", true};
  sweep.name = "view";
  sweep.cases.emplace(count);
  for (int i = 0; i < count; ++i) {
    const double turn = seed ? next_random() : std::fmod(i * golden_turn, 1.0);
    const double height = std::lerp(heights.y, heights.x, seed ? next_random() : (i + 0.5) / count);
    (*sweep.cases)[i].set.pairs = {{"camera.azimuth", rounded(360 * turn)},
                                   {"camera.elevation", rounded(glm::degrees(std::asin(height)))}};
  }
  return sweep;
}

void add_sweep(std::vector<Sweep>& sweeps, const Sweep& sweep) {
  for (Sweep& existing : sweeps) {
    if (sweep.key && existing.key == sweep.key && !existing.origin.command_line) {
      const std::string name = existing.name;
      existing = sweep;
      existing.name = name;
      return;
    }
  }
  sweeps.push_back(sweep);
}

std::vector<Axis> expand(const std::vector<Sweep>& sweeps) {
  double frames = 1;
  for (const Sweep& sweep : sweeps) {
    frames *= static_cast<double>(count_steps(sweep));
    if (frames > limits::frames_per_input) {
      throw bad_input("{}: the sweep is past the limit of 1,000,000 frames an input", sweep.origin.name);
    }
  }
  std::vector<Axis> axes;
  for (const Sweep& sweep : sweeps) {
    Axis axis{indexed_name_of(sweep), {}, sweep.origin};
    if (std::ranges::count(axes, axis.name, &Axis::name) > 0) {
      throw bad_input("{}: two axes are named \"{}\"; remove one, or give one a name in the scene's sweep",
                      sweep.origin.name, axis.name);
    }
    const std::size_t count = count_steps(sweep);
    axis.steps.reserve(count);
    for (std::size_t i = 0; i < count; ++i) axis.steps.push_back(make_step(sweep, i));
    separate_file_labels(axis.steps);
    number_long_labels(axis.steps);
    axes.push_back(std::move(axis));
  }
  return axes;
}

void apply_step(Scene& scene, const Axis& axis, std::size_t step) {
  for (const auto& [key, value] : axis.steps[step].settings.pairs)
    set_by_key(scene, key, *value, axis.origin);
}

}  // namespace headlight
