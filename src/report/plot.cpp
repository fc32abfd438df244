// A benchmark's times against a numeric axis, as SVG, with a line for each value of the other axes.
#include <algorithm>

#include "base/text.hpp"
#include "report/report.hpp"

namespace headlight {
namespace {

constexpr std::array line_colors{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                 "#56b4e9", "#d55e00", "#c9bd2a", "#888"};

// The edges of the plot, in a picture of 860 x 440.
constexpr double left = 70, right = 800, top = 16, bottom = 366;

/// It is logarithmic where its values span more than a factor of ten.
struct Scale {
  double low;
  double high;
  double start;  // where `low` is in the picture
  double end;

  [[nodiscard]] bool is_log() const { return low > 0 && high > 10 * low; }
  [[nodiscard]] double place(double value) const {
    return glm::mix(start, end,
                    is_log() ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low));
  }
};

struct Line {
  std::string name;
  std::map<double, double> ms;  // by the axis's value
};

struct PlotData {
  std::string axis;
  std::vector<Line> lines;
  std::map<double, std::set<std::size_t>> triangles;  // by the axis's value
  std::set<std::string> left_out;                     // the lines for which there is no colour
};

bool is_numeric(const Axis& axis) {
  return axis.steps.size() > 1 &&
         std::ranges::all_of(axis.steps, [](const Step& step) { return as_number(*step.value).has_value(); });
}

PlotData gather(const Report& report) {
  PlotData data;
  std::map<const Axis*, bool> numeric;
  for (const Entry& entry : report.entries) {
    if (!entry.statistics) continue;
    const Plan& plan = *report.plan;
    std::optional<double> value;
    std::vector<std::string> words;
    if (plan.inputs.size() > 1) words.push_back(plan.input_of(entry.index).argument);
    for (const auto& [axis, step] : plan.parameters(entry.index)) {
      if (!numeric.contains(axis)) numeric[axis] = is_numeric(*axis);
      if (data.axis.empty() && numeric[axis]) data.axis = axis->name;
      if (axis->name == data.axis && numeric[axis]) {
        value = as_number(*step->value);
      } else {
        words.push_back(axis->name + "=" + step->label);
      }
    }
    if (!value || entry.ms() <= 0) continue;
    const std::string name = joined(words, " ");
    const std::size_t line = std::ranges::find(data.lines, name, &Line::name) - data.lines.begin();
    if (line == line_colors.size()) {
      data.left_out.insert(name);
      continue;
    }
    if (line == data.lines.size()) data.lines.push_back({name, {}});
    data.lines[line].ms[*value] = entry.ms();
    data.triangles[*value].insert(entry.triangles.value_or(0));
  }
  return data;
}

/// The numbers 1, 2 and 5 times a power of ten, from the one at or below `low` to the one at or above `high`.
std::vector<double> round_numbers(double low, double high) {
  std::vector<double> numbers;
  for (int power = static_cast<int>(std::floor(std::log10(low))) - 1;
       numbers.empty() || numbers.back() < high; ++power) {
    for (const double digit : {1, 2, 5}) {
      const double number = digit * std::pow(10.0, power);
      if (number <= low) numbers.clear();
      if (numbers.empty() || numbers.back() < high) numbers.push_back(number);
    }
  }
  return numbers;
}

std::vector<double> time_ticks(const PlotData& data) {
  std::set<double> times;
  for (const Line& line : data.lines) {
    for (const auto& point : line.ms) times.insert(point.second);
  }
  const double longest = *times.rbegin();
  if (longest > 10 * *times.begin()) return round_numbers(*times.begin(), longest);
  const double step = round_numbers(longest / 6, longest / 6).back();
  std::vector<double> ticks{0};
  while (ticks.back() < longest) ticks.push_back(step * static_cast<double>(ticks.size()));
  return ticks;
}

/// A tick at each value that has room. Where the value decides the count of triangles, that stands below it.
std::string value_ticks(const PlotData& data, const Scale& x) {
  const bool decides_triangles =
      data.triangles.begin()->second != data.triangles.rbegin()->second &&
      std::ranges::all_of(data.triangles, [](const auto& each) { return each.second.size() == 1; });
  std::string svg;
  double last = -left;
  for (const auto& [value, triangles] : data.triangles) {
    if (x.place(value) - last < (decides_triangles ? 110 : 60)) continue;
    last = x.place(value);
    svg += fmt::format(
        R"(<path class=rule d="M{0:.1f} {1}V{2}"/><text x={0:.1f} y={3} text-anchor=middle>{4:g}</text>)",
        last, top, bottom, bottom + 20, value);
    if (decides_triangles)
      svg += fmt::format("<text x={:.1f} y={} text-anchor=middle font-size=11>{} triangles</text>", last,
                         bottom + 36, *triangles.begin());
  }
  return svg + fmt::format("<text x={} y={} text-anchor=middle>{}{}</text>", (left + right) / 2, bottom + 62,
                           markup_escaped(data.axis), x.is_log() ? " (log scale)" : "");
}

}  // namespace

std::string plot_section(const Report& report) {
  const PlotData data = gather(report);
  if (data.triangles.size() < 2) return "";
  const std::vector<double> ticks = time_ticks(data);
  const Scale x{data.triangles.begin()->first, data.triangles.rbegin()->first, left, right};
  const Scale y{ticks.front(), ticks.back(), bottom, top};
  std::string svg = value_ticks(data, x);
  for (const double tick : ticks) {
    svg += fmt::format(
        R"(<path class=rule d="M{0} {1:.1f}H{2}"/><text x={3} y={1:.1f} dy=4 text-anchor=end>{4:g}</text>)",
        left, y.place(tick), right, left - 10, tick);
  }
  svg += fmt::format(
      R"svg(<text transform="translate(16 {}) rotate(-90)" text-anchor=middle>median ms{}</text>)svg",
      (top + bottom) / 2, y.is_log() ? " (log scale)" : "");
  std::string legend;
  for (std::size_t i = 0; i < data.lines.size(); ++i) {
    const std::string name = markup_escaped(data.lines[i].name);
    if (!name.empty())
      legend += fmt::format(R"(<li><i style="background:{}"></i>{})", line_colors.at(i), name);
    std::string points;
    for (const auto& [value, ms] : data.lines[i].ms) {
      points += fmt::format("{:.1f},{:.1f} ", x.place(value), y.place(ms));
      svg += fmt::format(R"(<circle cx={:.1f} cy={:.1f} r=4 fill="{}"><title>{} {:.3f} ms</title></circle>)",
                         x.place(value), y.place(ms), line_colors.at(i), name, ms);
    }
    svg += fmt::format(R"(<polyline stroke="{}" points="{}"/>)", line_colors.at(i), points);
  }
  return fmt::format(
      R"(<section id=plot><h2>Time against {}</h2><ul class=legend>{}</ul><svg viewBox="0 0 860 440" role=img>{}</svg>{}</section>)",
      markup_escaped(data.axis), legend, svg,
      data.left_out.empty()
          ? ""
          : fmt::format("<p class=more>And {} more, which a CSV report holds.</p>", data.left_out.size()));
}

}  // namespace headlight
