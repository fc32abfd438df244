#include "report/report.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"

namespace headlight {

std::string Report::tally() const {
  std::vector<std::string> parts;
  for (const Status status :
       {Status::failed, Status::mismatch, Status::pending, Status::ok, Status::skipped}) {
    if (count(status) > 0) parts.push_back(fmt::format("{} {}", count(status), word_for(status)));
  }
  return parts.empty() ? "nothing to report" : joined(parts, ", ");
}

bool Report::passed() const { return count(Status::ok) + count(Status::skipped) == std::ssize(entries); }

std::string_view Report::verdict() const {
  if (!passed()) return "Failed";
  return warnings().empty() ? "Passed" : "Passed with warnings";
}

std::vector<std::pair<std::string, std::string>> Report::warnings() const {
  std::vector<std::pair<std::string, std::string>> rows;
  std::unordered_map<std::string_view, std::size_t> frames_by_warning;
  for (const Entry& entry : entries) {
    for (std::size_t i = 0; entry.warnings && i < entry.warnings->size(); ++i) {
      const std::string& warning = (*entry.warnings)[i];
      if (frames_by_warning[warning]++ == 0) rows.emplace_back(entry.name, warning);
    }
  }
  for (auto& [frames, warning] : rows) {
    if (const std::size_t others = frames_by_warning[warning] - 1)
      frames += fmt::format(" and {} more", others);
  }
  return rows;
}

StepTimes Report::pass_totals() const {
  StepTimes totals;
  for (const Entry& entry : entries) {
    for (const auto& [name, ms] : entry.passes) add_time(totals, name, ms);
  }
  return totals;
}

Report report_of_run(const Plan& plan, const RunResult& result) {
  const Input& first = plan.inputs[0];
  Report report{first.swept ? first.swept->document.grid.title : "",
                result.device ? result.device->renderer : "",
                {},
                result.unused_references,
                plan.request.reference.tolerance.level,
                &plan};
  if (report.title.empty())
    report.title = plan.inputs.size() == 1 ? first.argument : counted(plan.inputs.size(), "input");
  for (const PlannedImage& planned : plan.shard_images()) {
    for (std::size_t index = planned.first; index < planned.end(); ++index) {
      const FrameResult& frame = result.frame(index);
      Entry& entry = report.entries.emplace_back(Entry{frame, plan.frame_name(index)});
      entry.index = index;
      if (frame.status == Status::failed || frame.status == Status::pending || frame.statistics ||
          planned.output.path == "-")
        continue;
      entry.image = planned.output.path;
      if (const auto compared = result.comparisons.find(entry.image); compared != result.comparisons.end())
        entry.expected = compared->second.expected;
    }
  }
  return report;
}

void write_report(const std::string& path, const Report& report) {
  const std::string extension = extension_of(path);
  if (extension == ".html" || extension == ".htm") return write_file(path, html_report(report));
  if (extension == ".csv") return write_file(path, csv_report(report));
  write_file(path, extension == ".xml" ? junit_report(report) : markdown_report(report));
}

std::string markup_escaped(std::string_view text) {
  std::string escaped;
  for (const char32_t c : code_points(text)) {
    const bool forbidden =
        (c < ' ' && c != '\n' && c != '\t') || c == 0xFFFE || c == 0xFFFF;  // by XML 1.0, even as references
    if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\'' || c < ' ' || c > '~') {
      escaped += c == '<'   ? "&lt;"
                 : c == '>' ? "&gt;"
                 : c == '&' ? "&amp;"
                            : fmt::format("&#{};", forbidden ? 0xFFFDU : static_cast<unsigned>(c));
    } else {
      escaped += static_cast<char>(c);
    }
  }
  return escaped;
}

}  // namespace headlight
