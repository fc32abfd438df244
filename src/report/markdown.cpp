// Markdown for a CI step's summary.
#include "base/text.hpp"
#include "report/report.hpp"

namespace headlight {
namespace {

constexpr std::size_t most_table_rows = 100;  // GitHub drops a summary of over 1 MB

std::string escaped(std::string_view text) {
  std::string result;
  const std::string valid = valid_utf8(inert(text.substr(0, 1000)));
  for (std::size_t i = 0; i < valid.size(); ++i) {
    const char c = valid[i];
    const bool starts_link = c == ':' && valid[i + 1] == '/';
    if (c == '<' || c == '>' || c == '&') {
      result += markup_escaped({&c, 1});
      continue;
    }
    if (std::string_view("\\`*_[]|#~$!@").contains(c) || starts_link) result += '\\';
    result += c;
  }
  return result;
}

std::string table(std::string_view heading, std::string_view columns, const std::vector<std::string>& rows) {
  if (rows.empty()) return "";
  std::string text = fmt::format("\n### {}\n\n{}\n", heading, columns);
  for (std::size_t i = 0; i < std::min(rows.size(), most_table_rows); ++i) text += rows[i] + "\n";
  if (rows.size() > most_table_rows) text += fmt::format("\nAnd {} more.\n", rows.size() - most_table_rows);
  return text;
}

}  // namespace

std::string markdown_report(const Report& report) {
  std::vector<std::string> failures;
  std::vector<std::string> frames;
  for (const Entry& entry : report.entries) {
    if (entry.is_bad()) {
      failures.push_back(fmt::format("| {} | {} | {} | {} |", escaped(entry.name), escaped(entry.image),
                                     word_for(entry.status), escaped(entry.message)));
    } else {
      frames.push_back(fmt::format("| {} | {} | {:.2f} | {} |", escaped(entry.name), word_for(entry.status),
                                   entry.ms(), escaped(entry.message)));
    }
  }
  std::vector<std::string> passes;
  for (const auto& [name, ms] : report.pass_totals())
    passes.push_back(fmt::format("| {} | {:.2f} |", escaped(name), ms));
  std::vector<std::string> warnings;
  for (const auto& [frame_names, warning] : report.warnings())
    warnings.push_back(fmt::format("| {} | {} |", escaped(frame_names), escaped(warning)));
  std::vector<std::string> unused;
  for (const std::string& path : report.unused_references)
    unused.push_back(fmt::format("| {} |", escaped(path)));

  std::string text =
      fmt::format("## headlight: {}\n\n**{}**: {}{}\n", escaped(report.title), report.verdict(),
                  report.tally(), report.device.empty() ? "" : ", on " + escaped(report.device));
  text += table("Failures", "| Frame | Image | Status | Why |\n|---|---|---|---|", failures);
  text += table("Warnings", "| Frames | Warning |\n|---|---|", warnings);
  text += table("Unused references", "| File |\n|---|", unused);
  text += table("Time per pass", "| Pass | Total ms |\n|---|---:|", passes);
  if (!frames.empty()) {
    text += fmt::format("\n<details><summary>{}</summary>\n{}\n</details>\n", counted(frames.size(), "frame"),
                        table("Frames", "| Frame | Status | ms | Note |\n|---|---|---:|---|", frames));
  }
  return text;
}

}  // namespace headlight
