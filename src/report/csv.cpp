// A row a frame, for spreadsheets (RFC 4180, in UTF-8).
#include "base/text.hpp"
#include "report/report.hpp"

namespace headlight {
namespace {

/// The inputs' axes, by name, in order of first appearance.
std::vector<std::string> axis_names(const Report& report) {
  std::vector<std::string> names;
  for (std::size_t i = 0; report.plan != nullptr && i < report.plan->inputs.size(); ++i) {
    const auto& swept = report.plan->inputs[i].swept;
    for (std::size_t axis = 0; swept && axis < swept->axes.size(); ++axis) {
      if (!std::ranges::contains(names, swept->axes[axis].name)) names.push_back(swept->axes[axis].name);
    }
  }
  return names;
}

std::string axis_cell(const std::vector<AxisPosition>& positions, const std::string& name) {
  for (const auto& [axis, step] : positions) {
    if (axis->name == name) return as_number(*step->value) ? json_text(*step->value) : csv_cell(step->label);
  }
  return "";
}

}  // namespace

// A spreadsheet runs a cell that starts like a formula, even a quoted one. An apostrophe keeps it text.
std::string csv_cell(std::string_view raw) {
  std::string text = valid_utf8(raw);
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@\t\r\n").contains(text[first])) text.insert(0, "'");
  // Some locales split cells at semicolons or tabs.
  return text.find_first_of(",;\t\"\r\n") == std::string::npos ? text
                                                               : '"' + replaced(text, "\"", "\"\"") + '"';
}

std::string csv_report(const Report& report) {
  const std::vector<std::string> axes = axis_names(report);
  const StepTimes passes = report.pass_totals();
  std::string text = "index,input,";
  for (const std::string& name : axes) text += csv_cell(name) + ',';
  text += "status,triangles,ms";
  for (const StepTime& pass : passes) text += ',' + csv_cell(fmt::format("{}_ms", pass.name));
  const bool warns = !report.warnings().empty();
  if (warns) text += ",warnings";
  for (const Entry& entry : report.entries) {
    const Plan* plan = report.plan;
    text += fmt::format("\n{},{},", entry.index,
                        csv_cell(plan != nullptr ? plan->input_of(entry.index).argument : entry.name));
    const auto positions = plan != nullptr ? plan->parameters(entry.index) : std::vector<AxisPosition>();
    for (const std::string& name : axes) text += axis_cell(positions, name) + ',';
    text += fmt::format("{},{},{}", word_for(entry.status),
                        entry.triangles ? std::to_string(*entry.triangles) : "",
                        entry.passes.empty() ? "" : fmt::format("{:.6f}", entry.ms()));
    for (const StepTime& pass : passes) {
      const std::optional<double> ms = time_of(entry.passes, pass.name);
      text += ms ? fmt::format(",{:.6f}", *ms) : ",";
    }
    if (warns) text += ',' + (entry.warnings ? csv_cell(joined(*entry.warnings, " | ")) : "");
  }
  return text + '\n';
}

}  // namespace headlight
