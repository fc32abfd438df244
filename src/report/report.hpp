// What a run or a comparison has to tell, and its written forms.
#pragma once

#include <algorithm>

#include "plan/plan.hpp"
#include "run/results.hpp"

namespace headlight {

/// A frame, or one thing that was compared.
struct Entry : FrameResult {
  std::string name;
  std::string image = {};                     // the file that shows it, if any
  std::string expected = {};                  // that file's reference
  std::size_t index = 0;                      // of the frame in its plan, or of the row in a comparison
  std::optional<Difference> difference = {};  // of two images that were compared

  [[nodiscard]] bool is_bad() const { return status == Status::failed || status == Status::mismatch; }
  [[nodiscard]] double ms() const { return total_ms(passes); }
};

struct Report {
  std::string title;
  std::string device;
  std::vector<Entry> entries;
  std::vector<std::string> unused_references;
  int tolerance_level = Tolerance{}.level;
  const Plan* plan = nullptr;  // whose frames the entries are; null for a comparison

  [[nodiscard]] std::ptrdiff_t count(Status status) const {
    return std::ranges::count(entries, status, &Entry::status);
  }

  /// Such as "62 ok, 2 mismatch".
  [[nodiscard]] std::string tally() const;
  [[nodiscard]] bool passed() const;

  /// "Passed", "Passed with warnings" or "Failed".
  [[nodiscard]] std::string_view verdict() const;

  /// A pair for each distinct warning: the frames that had it, such as "ks=0.4 and 2 more", and its text.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> warnings() const;

  /// Each pass's time, summed over the entries, in order of first appearance.
  [[nodiscard]] StepTimes pass_totals() const;
};

Report report_of_run(const Plan& plan, const RunResult& result);

/// By the extension: .html, .csv, .xml for JUnit, and anything else Markdown.
void write_report(const std::string& path, const Report& report);

std::string csv_report(const Report& report);
std::string html_report(const Report& report);
std::string junit_report(const Report& report);
std::string markdown_report(const Report& report);

/// For compare --json: a list with each entry's files and figures.
std::string comparison_json(const Report& report);

/// An HTML section that plots a benchmark's times against its first numeric axis; empty if it has none.
std::string plot_section(const Report& report);

/// Users' text as a cell of CSV that a spreadsheet takes as text.
std::string csv_cell(std::string_view raw);

/// For XML and HTML, in text and in quoted attributes.
std::string markup_escaped(std::string_view text);

}  // namespace headlight
