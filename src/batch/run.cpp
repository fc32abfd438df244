#include "batch/run.hpp"

#include <utility>

#include "base/heap.hpp"
#include "base/input_file.hpp"
#include "batch/crew.hpp"
#include "batch/guard.hpp"
#include "batch/resume.hpp"

namespace headlight {
namespace {

/// About what drawing and encoding an image of `frames` such frames will allocate first.
std::size_t bytes_to_draw(const Scene& scene, std::size_t frames) {
  constexpr std::size_t driver = std::size_t{8} << 20;
  const std::size_t pixels = static_cast<std::size_t>(frame_size(scene).x) * frame_size(scene).y;
  return std::min(driver + pixels * (16 + 6 * frames), 5 * driver);
}

/// Feeds the crew, and has each frame's files loaded while it waits in the queue.
class Dispatcher {
 public:
  Dispatcher(const Plan& plan, Ledger& ledger, Loader& loader, Crew& crew)
      : plan_(plan), ledger_(ledger), loader_(loader), crew_(crew), source_(plan) {}

  void dispatch(const Product& product, bool finished) {
    if (product.refusal) {
      ledger_.fail(product.first, product.count, *product.refusal);
      for (std::size_t i = 0; i < product.count; ++i) ledger_.advance();
    } else if (finished) {
      ahead_.post([&] { skip(plan_, product, loader_, ledger_); });
    } else {
      crew_.start();
      const auto assembly = std::make_shared<Assembly>(plan_, product, ledger_);
      for (std::size_t i = 0; i < product.count && !ledger_.stopping(); ++i) {
        submit(product.first + i, product.count, assembly);
        if (i == 0) assembly->prepare();
      }
    }
  }

 private:
  void submit(std::size_t index, std::size_t frames, const std::shared_ptr<Assembly>& assembly) {
    if (const std::optional<Error>& error = plan_.input_of(index).error) return assembly->fail(index, *error);
    Task frame{source_.next(index), nullptr, assembly};
    frame.loaded = loader_.request(frame.scene);
    // Once the first files are loaded, a core is usually idle until the driver is ready.
    const std::size_t fresh_bytes =
        latest_ || plan_.request.jobs == 1 ? 0 : bytes_to_draw(frame.scene, frames);
    if (std::exchange(latest_, frame.loaded) != frame.loaded) {
      ahead_.post([loaded = frame.loaded, fresh_bytes] {
        loaded->prepare();
        fault_in_heap(fresh_bytes);
      });
    }
    crew_.submit(std::move(frame));
  }

  const Plan& plan_;
  Ledger& ledger_;
  Loader& loader_;
  Crew& crew_;
  FrameSource source_;
  Shared<Loaded> latest_;  // keeps what the next frame is likely to want
  JobGroup ahead_{static_cast<std::size_t>(plan_.request.jobs) + 2};
};

std::vector<std::string> unused_references(const Plan& plan) {
  if (plan.request.reference.folder.empty()) return {};
  std::set<std::string> names = frame_files_below(plan.request.reference.folder);
  for (const Product& product : plan.products) {
    for (const OutputPath& file : plan.files_of(product))
      names.erase(fs::path(file.relative()).lexically_normal());
  }
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const std::string& name : names) paths.push_back(fs::path(plan.request.reference.folder) / name);
  return paths;
}

}  // namespace

RunResult run_plan(Plan& plan, const Observer& observer) {
  refuse_shared_paths(plan);
  Ledger ledger(plan, observer);
  Loader loader(plan.request.allowed_folders);
  Crew crew(plan, ledger);
  std::vector<std::uint8_t> finished(plan.share().size());
  if (plan.request.resume) {  // which may need no device at all
    finished = find_finished(plan);
    protect_existing_files(plan, finished);
    crew.share_cpus(finished);
  } else {
    crew.share_cpus(finished);
    if (!finished.empty()) crew.start();  // the slowest step, so it overlaps all the others
    protect_existing_files(plan);
  }
  {
    Dispatcher dispatcher(plan, ledger, loader, crew);
    for (std::size_t i = 0; i < finished.size() && !ledger.stopping(); ++i)
      dispatcher.dispatch(plan.share()[i], finished[i] != 0);
  }
  crew.finish();
  ledger.add_setup("load", loader.load_ms());
  std::vector<std::string> unused;
  try {
    unused = unused_references(plan);
  } catch (const Error& error) {
    ledger.warn(error.what());  // a reference that a frame needed there has failed that frame already
  }
  RunResult result = ledger.take();
  result.unused_references = std::move(unused);
  return result;
}

}  // namespace headlight
