// JUnit XML, as CI services read it: one test case for each frame.
#include "base/text.hpp"
#include "report/report.hpp"

namespace headlight {

std::string junit_report(const Report& report) {
  std::string cases;
  double seconds = 0;
  for (const Entry& entry : report.entries) {
    seconds += entry.ms() / 1000;
    cases += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.6f}">)",
                         markup_escaped(entry.image.empty() ? report.title : entry.image),
                         markup_escaped(entry.name), entry.ms() / 1000);
    if (entry.is_bad())
      cases +=
          fmt::format(R"(<{0} message="{1}">{1}</{0}>)", entry.status == Status::failed ? "error" : "failure",
                      markup_escaped(entry.message));
    if (entry.status == Status::pending) cases += R"(<skipped message="the run stopped before this frame"/>)";
    if (entry.warnings)
      cases += "<system-err>" + markup_escaped(joined(*entry.warnings, "\n")) + "</system-err>";
    cases += "</testcase>\n";
  }
  const std::string totals = fmt::format(
      R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.6f}")", report.entries.size(),
      report.count(Status::mismatch), report.count(Status::failed), report.count(Status::pending), seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"headlight\" {0}>\n  <testsuite "
      "name=\"{1}\" {0}>\n{2}  </testsuite>\n</testsuites>\n",
      totals, markup_escaped(report.title), cases);
}

}  // namespace headlight
