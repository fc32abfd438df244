// headlight bench
#include <utility>

#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/records.hpp"
#include "plan/guard.hpp"
#include "run/run.hpp"

namespace headlight {
namespace {

constexpr int default_runs = 20;

std::string table_of(const Plan& plan, const RunResult& result) {
  std::size_t width = 5;
  for (std::size_t i = 0; i < result.frames.size(); ++i)
    width = std::max(width, plan.frame_name(result.first_frame + i).size());
  std::string text = fmt::format("{:<{}}  {:<11} {:>10} {:>10} {:>10} {:>12} {:>12}\n", "frame", width,
                                 "pass", "min ms", "median ms", "p95 ms", "vertices", "fragments");
  for (std::size_t i = 0; i < result.frames.size(); ++i) {
    const FrameResult& frame = result.frames[i];
    if (!frame.statistics) continue;
    const BenchStatistics& statistics = *frame.statistics;
    std::string name = inert(plan.frame_name(result.first_frame + i));
    const auto add_row = [&](std::string_view pass, double min, double median, double p95) {
      text += fmt::format("{:<{}}  {:<11} {:>10.3f} {:>10.3f} {:>10.3f}", std::exchange(name, ""), width,
                          pass, min, median, p95);
      if (pass == "shade" && statistics.vertices)
        text += fmt::format(" {:>12} {:>12}", *statistics.vertices, statistics.fragments.value_or(0));
      text += '\n';
    };
    for (std::size_t pass = 0; pass < frame.passes.size(); ++pass)
      add_row(frame.passes[pass].name, statistics.min[pass].ms, frame.passes[pass].ms,
              statistics.p95[pass].ms);
    add_row("total", statistics.total_min, total_ms(frame.passes), statistics.total_p95);
  }
  return text;
}

ExitStatus bench(const Arguments& arguments, int runs) {
  Plan plan = make_plan(make_request(arguments));
  protect_from_records(plan);
  Console console(arguments.quiet);
  catch_interrupts();
  RunResult result = bench_plan(plan, runs, console.observer());
  if (result.fatal) throw Error(*result.fatal);
  console.say(fmt::format("{} runs a frame on {}, by the {} clock", runs, result.device->renderer,
                          result.gpu_clock ? "GPU's" : "wall"));
  if (plan.timings != "-" && result.count(Status::ok) > 0) print_output(table_of(plan, result));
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
