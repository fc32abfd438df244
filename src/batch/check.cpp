// Finding what would go wrong with a run, without a device.
#include <utility>

#include "base/threads.hpp"
#include "batch/guard.hpp"
#include "batch/loader.hpp"
#include "batch/run.hpp"
#include "render/stage.hpp"

namespace headlight {
namespace {

using Warnings = std::vector<std::string>;

/// Loads and stages the scene when it is first asked for.
Shared<Warnings> examination_of(const Scene& scene, const Shared<Loaded>& loaded) {
  return std::make_shared<Lazy<Warnings>>(
      [scene, loaded] { return build_stage(scene, loaded->get().assets).warnings; });
}

void record(Ledger& ledger, std::size_t frame, Lazy<Warnings>& examination) {
  try {
    ledger.warn_of_frame(frame, examination.get());
    ledger.mark(frame, 1, Status::ok);
  } catch (const Error& error) {
    ledger.fail(frame, 1, error);
  }
  ledger.advance();
}

}  // namespace

RunResult check_plan(Plan& plan, bool with_outputs, const Observer& observer) {
  if (with_outputs) {
    refuse_shared_paths(plan);
    protect_existing_files(plan);
  }
  Ledger ledger(plan, observer);
  Loader loader(plan.request.allowed_folders);
  JobGroup loading(plan.request.jobs);
  Scene examined;
  Shared<Loaded> loaded;
  Shared<Warnings> examination;
  for (const Product& product : plan.share()) {
    for (std::size_t frame = product.first; frame < product.first + product.count; ++frame) {
      if (const std::optional<Error>& error =
              product.refusal ? product.refusal : plan.input_of(frame).error) {
        ledger.fail(frame, 1, *error);
        continue;
      }
      Scene scene = plan.scene(frame);
      scene.camera = {};  // staging does not depend on it
      const Shared<Loaded> loaded_before = loaded;
      if (scene != examined) {
        examined = std::move(scene);
        loaded = loader.request(examined);
        examination = examination_of(examined, loaded);
      }
      if (loaded == loaded_before) {
        record(ledger, frame, *examination);
      } else {
        loading.post([&ledger, frame, examination] { record(ledger, frame, *examination); });
      }
    }
  }
  loading.wait();
  return ledger.take();
}

}  // namespace headlight
