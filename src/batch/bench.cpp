// Repeated full draws of each frame, and their statistics.
#include <algorithm>

#include "base/interrupt.hpp"
#include "batch/loader.hpp"
#include "batch/run.hpp"
#include "render/renderer.hpp"

namespace headlight {
namespace {

struct Statistics {
  double min;
  double median;
  double p95;  // by nearest rank
};

Statistics statistics_of(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const std::size_t count = samples.size();
  return {samples[0], (samples[(count - 1) / 2] + samples[count / 2]) / 2,
          samples[(count * 95 + 99) / 100 - 1]};
}

std::shared_ptr<Rendered> draw_alone(Renderer& renderer, const Scene& scene, const Assets& assets,
                                     bool count_invocations) {
  std::shared_ptr<Rendered> result;
  renderer.render(scene, assets, {std::nullopt, true, count_invocations},
                  [&](std::shared_ptr<Rendered> rendered) { result = std::move(rendered); });
  renderer.finish();
  return result;
}

/// Returns the passes' medians.
StepTimes measure(Renderer& renderer, const Scene& scene, const Assets& assets, Spread& spread) {
  const Invocations invocations = draw_alone(renderer, scene, assets, true)->invocations;  // also the warm-up
  spread.vertices = invocations.vertices;
  spread.fragments = invocations.fragments;
  std::vector<StepTimes> runs;
  std::vector<double> totals;
  for (int run = 0; run < spread.runs; ++run) {
    if (interrupting_signal() != 0) throw Interrupted();
    runs.push_back(draw_alone(renderer, scene, assets, false)->times.passes);
    totals.push_back(total_ms(runs.back()));
  }
  StepTimes medians;
  for (std::size_t pass = 0; pass < runs[0].size(); ++pass) {
    std::vector<double> samples(runs.size());
    std::transform(runs.begin(), runs.end(), samples.begin(),
                   [&](const StepTimes& run) { return run.at(pass).ms; });
    const Statistics statistics = statistics_of(samples);
    medians.push_back({runs[0][pass].name, statistics.median});
    spread.min.push_back({runs[0][pass].name, statistics.min});
    spread.p95.push_back({runs[0][pass].name, statistics.p95});
  }
  // A frame's time is the sum of its passes' medians, which the runs' own totals need not enclose.
  spread.total_min = std::min(statistics_of(totals).min, total_ms(medians));
  spread.total_p95 = std::max(statistics_of(totals).p95, total_ms(medians));
  return medians;
}

}  // namespace

RunResult bench_plan(const Plan& plan, int runs, const Observer& observer) {
  Ledger ledger(plan, observer);
  configure_driver(plan.request.jobs);
  const Stopwatch watch;
  const OpenDevice device = open_device(plan.request.device);
  ledger.add_setup("context", watch.ms());
  if (!device.warning.empty()) ledger.warn(device.warning);
  Renderer renderer(device.info.software);
  ledger.set_device(device.info, renderer.uses_gpu_clock());
  Loader loader(plan.request.allowed_folders);
  Shared<Loaded> loaded;
  std::map<std::size_t, std::shared_ptr<Spread>> spreads;
  for (const Product& product : plan.share()) {
    for (std::size_t frame = product.first; frame < product.first + product.count && !ledger.stopping();
         ++frame) {
      try {
        const Scene scene = plan.scene(frame);
        loaded = loader.request(scene);
        ledger.warn_of_frame(frame, build_stage(scene, loaded->get().assets).warnings);
        const auto spread = std::make_shared<Spread>();
        spread->runs = runs;
        ledger.add_times(frame, measure(renderer, scene, loaded->get().assets, *spread), {});
        ledger.mark(frame, 1, Status::ok);
        spreads[frame] = spread;
      } catch (const Interrupted&) {
        break;
      } catch (...) {
        ledger.fail(frame, 1, current_error());
      }
      ledger.advance();
    }
  }
  ledger.add_setup("load", loader.load_ms());
  ledger.add_setup("compile", renderer.compile_ms());
  RunResult result = ledger.take();
  for (const auto& [frame, spread] : spreads) result.frames[frame - result.first_frame].spread = spread;
  return result;
}

}  // namespace headlight
