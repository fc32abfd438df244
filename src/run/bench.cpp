// Repeated full draws of each frame, and their statistics.
#include <algorithm>

#include "base/interrupt.hpp"
#include "output/layers.hpp"
#include "run/asset_loader.hpp"
#include "run/run.hpp"

namespace headlight {
namespace {

struct Statistics {
  double min;
  double median;
  double p95;  // by nearest rank
};

Statistics statistics_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  return {samples[0], (samples[(count - 1) / 2] + samples[count / 2]) / 2,
          samples[(count * 95 + 99) / 100 - 1]};
}

std::shared_ptr<RenderedFrame> draw_alone(Renderer& renderer, const Scene& scene, const Assets& assets,
                                          bool count_invocations) {
  std::shared_ptr<RenderedFrame> result;
  renderer.render(scene, assets, {std::nullopt, layer_buffers_for(scene), true, count_invocations},
                  [&](std::shared_ptr<RenderedFrame> rendered) { result = std::move(rendered); });
  renderer.finish();
  return result;
}

/// Draws the frame `statistics.runs` times, and fills in the rest of `statistics`. Returns each pass's median
/// time.
StepTimes measure(Renderer& renderer, const Scene& scene, const Assets& assets, BenchStatistics& statistics) {
  const Invocations invocations = draw_alone(renderer, scene, assets, true)->invocations;  // also the warm-up
  statistics.vertices = invocations.vertices;
  statistics.fragments = invocations.fragments;
  std::vector<StepTimes> runs;
  std::vector<double> totals;
  for (int run = 0; run < statistics.runs; ++run) {
    if (interrupting_signal() != 0) throw Interrupted();
    runs.push_back(draw_alone(renderer, scene, assets, false)->times.passes);
    totals.push_back(total_ms(runs.back()));
  }
  StepTimes medians;
  for (std::size_t pass = 0; pass < runs[0].size(); ++pass) {
    std::vector<double> samples(runs.size());
    std::ranges::transform(runs, samples.begin(), [&](const StepTimes& run) { return run.at(pass).ms; });
    const Statistics of_pass = statistics_of(samples);
    medians.push_back({runs[0][pass].name, of_pass.median});
    statistics.min.push_back({runs[0][pass].name, of_pass.min});
    statistics.p95.push_back({runs[0][pass].name, of_pass.p95});
  }
  // A frame's time is the sum of its passes' medians. That can lie outside the range of the runs' own totals,
  // so the range is widened to hold it.
  statistics.total_min = std::min(statistics_of(totals).min, total_ms(medians));
  statistics.total_p95 = std::max(statistics_of(totals).p95, total_ms(medians));
  return medians;
}

void measure_all(Renderer& renderer, const Plan& plan, int runs, RunLog& log) {
  AssetLoader loader(plan.request.allowed_folders);
  SharedLazy<LoadedFiles> loaded;  // held, so that the next frame finds the files in memory
  for (const PlannedImage& planned : plan.shard_images()) {
    for (std::size_t frame = planned.first; frame < planned.end() && !log.stopping(); ++frame) {
      try {
        const Scene scene = plan.scene(frame);
        loaded = loader.request(scene);
        const World world = build_world(scene, loaded->get().assets);
        log.warn_of_frame(frame, world.warnings);
        log.set_triangles(frame, world.triangles);
        const auto statistics = std::make_shared<BenchStatistics>();
        statistics->runs = runs;
        log.add_times(frame, measure(renderer, scene, loaded->get().assets, *statistics), {}, statistics);
        log.mark(frame, 1, Status::ok);
      } catch (const Interrupted&) {
        break;
      } catch (...) {
        log.fail(frame, 1, current_error());
      }
      log.advance();
    }
  }
  log.add_setup("load", loader.load_ms());
}

}  // namespace

RunResult bench_plan(const Plan& plan, int runs, const Observer& observer) {
  RunLog log(plan, observer);
  configure_driver(plan.request.jobs);
  RenderWorkers workers(plan.request.device);
  workers.begin(log, 1, 1);
  workers.submit({std::nullopt, [&](Renderer& renderer) { measure_all(renderer, plan, runs, log); }});
  workers.close();
  return log.take();
}

}  // namespace headlight
