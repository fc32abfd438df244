#include "cli/records.hpp"

#include "cli/console.hpp"
#include "report/timings.hpp"

namespace headlight {

ExitStatus write_records(const Plan& plan, RunResult& result) {
  const auto attempt = [&](const std::function<void()>& write) {
    try {
      write();
    } catch (const Error& error) {
      print_error(error.what());
      result.status = std::max(result.status, error.status());
    }
  };
  // After a fatal error, or bad input in every frame, the timings are written only if --timings names a file.
  const bool made_nothing =
      result.fatal || (result.status == ExitStatus::bad_input &&
                       result.count(Status::failed) == result.frames.size() && plan.request.shards == 1);
  result.total_ms = elapsed_ms();
  if (!plan.timings.empty() && (!made_nothing || !plan.request.timings.empty()))
    attempt([&] { write_timings(plan.timings, plan, result); });
  if (plan.request.reports.empty()) return result.status;
  const Report report = report_of_run(plan, result);
  for (const std::string& path : plan.request.reports) attempt([&] { write_report(path, report); });
  return result.status;
}

}  // namespace headlight
