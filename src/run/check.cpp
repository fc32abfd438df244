// Finding what would go wrong with a run, without a device.
#include <utility>

#include "base/threads.hpp"
#include "plan/guard.hpp"
#include "render/world/world.hpp"
#include "run/asset_loader.hpp"
#include "run/run.hpp"

namespace headlight {
namespace {

using Warnings = std::vector<std::string>;

/// Loads the scene's files and builds its world when it is first asked for.
SharedLazy<Warnings> examination_of(const Scene& scene, const SharedLazy<LoadedFiles>& loaded) {
  return std::make_shared<Lazy<Warnings>>(
      [scene, loaded] { return build_world(scene, loaded->get().assets).warnings; });
}

void record(RunLog& log, std::size_t frame, Lazy<Warnings>& examination) {
  try {
    log.warn_of_frame(frame, examination.get());
    log.mark(frame, 1, Status::ok);
  } catch (const Error& error) {
    log.fail(frame, 1, error);
  }
  log.advance();
}

}  // namespace

RunResult check_plan(Plan& plan, bool with_outputs, const Observer& observer) {
  if (with_outputs) {
    refuse_shared_paths(plan);
    protect_existing_files(plan);
  }
  RunLog log(plan, observer);
  AssetLoader loader(plan.request.allowed_folders);
  JobGroup loading(plan.request.jobs);
  Scene examined;
  SharedLazy<LoadedFiles> loaded;
  SharedLazy<Warnings> examination;
  for (const PlannedImage& planned : plan.shard_images()) {
    for (std::size_t frame = planned.first; frame < planned.end(); ++frame) {
      if (const std::optional<Error>& error =
              planned.refusal ? planned.refusal : plan.input_of(frame).error) {
        log.fail(frame, 1, *error);
        log.advance();
        continue;
      }
      Scene scene = plan.scene(frame);
      // No other key of the camera can make a frame fail, so frames that differ only in those are examined
      // once.
      scene.camera = {.from_file = scene.camera.from_file};
      const SharedLazy<LoadedFiles> loaded_before = loaded;
      if (scene != examined) {
        examined = std::move(scene);
        loaded = loader.request(examined);
        examination = examination_of(examined, loaded);
      }
      // Only a frame with new files to load is worth handing to the pool.
      if (loaded == loaded_before) {
        record(log, frame, *examination);
      } else {
        loading.post([&log, frame, examination] { record(log, frame, *examination); });
      }
    }
  }
  loading.wait();
  return log.take();
}

}  // namespace headlight
