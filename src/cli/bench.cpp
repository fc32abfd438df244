// headlight bench
#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/records.hpp"
#include "plan/guard.hpp"
#include "report/report.hpp"
#include "run/run.hpp"
#include "run/same_camera.hpp"

namespace headlight {
namespace {

constexpr int default_runs = 20;

/// A row a frame: its median, least and 95th percentile times, and then each pass's median.
std::string table_of(const Report& report) {
  std::size_t width = 5;
  for (const Entry& frame : report.entries) width = std::max(width, code_points(frame.name).size());
  const StepTimes passes = report.pass_totals();
  std::string text = fmt::format("{:<{}} {:>10} {:>10} {:>9} {:>9}", "frame", width, "triangles", "median ms",
                                 "min ms", "p95 ms");
  for (const StepTime& pass : passes) text += fmt::format(" {:>11}", pass.name);
  text += fmt::format(" {:>10} {:>10}\n", "vertices", "fragments");
  for (const Entry& frame : report.entries) {
    if (!frame.statistics) continue;
    const BenchStatistics& statistics = *frame.statistics;
    text += fmt::format("{:<{}} {:>10} {:>10.3f} {:>9.3f} {:>9.3f}", inert(frame.name), width,
                        frame.triangles.value_or(0), frame.ms(), statistics.total_min, statistics.total_p95);
    for (const StepTime& pass : passes) {
      const std::optional<double> ms = time_of(frame.passes, pass.name);
      text += ms ? fmt::format(" {:>11.3f}", *ms) : fmt::format(" {:>11}", "-");
    }
    const auto count = [](const std::optional<std::uint64_t>& known) {
      return known ? std::to_string(*known) : "-";
    };
    text += fmt::format(" {:>10} {:>10}\n", count(statistics.vertices), count(statistics.fragments));
  }
  return text;
}

ExitStatus bench(const Arguments& arguments, int runs) {
  Plan plan = make_framed_plan(make_request(arguments));
  protect_from_records(plan);
  Console console(arguments.quiet);
  catch_interrupts();
  RunResult result = bench_plan(plan, runs, console.observer());
  if (result.fatal) throw Error(*result.fatal);
  console.say(fmt::format("{} runs a frame on {}, by the {} clock", runs, result.device->renderer,
                          result.gpu_clock ? "GPU's" : "wall"));
  if (plan.timings != "-" && result.count(Status::ok) > 0)
    print_output(table_of(report_of_run(plan, result)));
  console.list_failures(plan, result);
  return write_records(plan, result);
}

}  // namespace

void add_bench_command(CLI::App& app, Action& chosen) {
  const auto arguments = std::make_shared<Arguments>();
  const auto runs = std::make_shared<std::string>();
  Command command(app, "bench", "Time each frame's passes over repeated full draws",
                  {"headlight bench knot --sweep shading_frequency=flat,gouraud,phong",
                   "headlight bench scene.json --runs 50 --timings new.json"},
                  chosen, [arguments, runs] {
                    return bench(*arguments, whole_option("--runs", *runs, default_runs, 1, 1'000'000));
                  });
  add_scene_options(command, *arguments);
  add_timings_options(command, *arguments);
  add_report_option(command, *arguments);
  add_run_options(command, *arguments);
  command.option("--runs", "N", *runs,
                 fmt::format("Timed draws of each frame, after a warm-up (default {})", default_runs));
}

}  // namespace headlight
