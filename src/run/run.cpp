#include "run/run.hpp"

#include <utility>

#include "base/heap.hpp"
#include "base/interrupt.hpp"
#include "base/threads.hpp"
#include "output/layers.hpp"
#include "plan/guard.hpp"
#include "run/asset_loader.hpp"
#include "run/file_digests.hpp"
#include "run/frame_sequence.hpp"
#include "run/image_assembler.hpp"
#include "run/references.hpp"
#include "run/relight_precompiler.hpp"
#include "run/resume.hpp"
#include "run/transforms_file.hpp"

namespace headlight {
namespace {

/// How many of the plan's largest frames may be in memory at one stage of the run.
std::size_t frames_that_fit(const Plan& plan) {
  constexpr std::size_t budget_pixels = std::size_t{1} << 27;
  std::size_t pixels = 1;
  for (const Input& input : plan.inputs) {
    if (input.swept)
      pixels = std::max(pixels, static_cast<std::size_t>(input.swept->largest.x) * input.swept->largest.y);
  }
  return std::max<std::size_t>(budget_pixels / pixels, 1);
}

/// Whether enough frames that share no G-buffer are left to keep every context busy. A sample of them
/// decides.
bool has_work_for_all(const Plan& plan, const std::vector<std::uint8_t>& finished, std::size_t contexts) {
  constexpr std::size_t frames_per_context = 8;
  constexpr std::size_t samples = 8;
  std::vector<std::size_t> frames;
  for (std::size_t i = 0; i < finished.size(); ++i) {
    const PlannedImage& planned = plan.shard_images()[i];
    for (std::size_t frame = planned.first; frame < planned.end() && finished[i] == 0; ++frame) {
      if (!plan.input_of(frame).error) frames.push_back(frame);
    }
  }
  if (frames.size() < frames_per_context * contexts) return false;
  FrameSequence sequence(plan);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const PlannedFrame frame = sequence.next(frames[(frames.size() - 1) * sample / (samples - 1)]);
    if (frame.sharing && frame.sharing->may_relight) return false;
  }
  return true;
}

/// Whether llvmpipe would take longer to optimise the shaders than that saves. Each physically based input is
/// likely to bring shaders of its own, which a picture of the default size does not repay.
bool is_mostly_compiling(const Plan& plan) {
  constexpr double most_pixels = 1 << 19;
  return std::ranges::all_of(plan.inputs, [](const Input& input) {
    return input.error ||
           ((input.swept->model_inputs & input_named("metallic")) != 0 &&
            static_cast<double>(input.frames) * input.swept->largest.x * input.swept->largest.y <=
                most_pixels);
  });
}

/// About what drawing and encoding an image of `frames` such frames will allocate first.
std::size_t bytes_to_draw(const Scene& scene, std::size_t frames) {
  constexpr std::size_t driver = std::size_t{8} << 20;
  const std::size_t pixels = static_cast<std::size_t>(frame_size(scene).x) * frame_size(scene).y;
  return std::min(driver + pixels * (16 + 6 * frames), 5 * driver);
}

/// Takes each frame through its three stages: loading on the pool, drawing on a worker, and writing on the
/// pool.
class Pipeline {
 public:
  Pipeline(const Plan& plan, RenderWorkers& workers, KeptFiles* kept, RunLog& log)
      : plan_(plan), workers_(workers), kept_(kept), log_(log) {
    loader_.meshes_are_drawn_once = kept == nullptr && plan.frames == plan.inputs.size();
  }
  ~Pipeline() {
    loading_.wait();
    latest_files_ = nullptr;
    kept_ != nullptr ? workers_.finish() : workers_.close();
    writing_.wait();
    log_.add_setup("load", loader_.load_ms());
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// Starts opening the device, unless every image is `finished`. No other thread may be at work yet.
  void start_workers(const std::vector<std::uint8_t>& finished) {
    if (!std::ranges::contains(finished, 0)) return;
    const std::size_t threads = std::min({jobs_, RenderWorkers::most_contexts, frames_that_fit(plan_)});
    // If there is work for every context, the CPUs are divided among them. Otherwise each may use them all.
    const std::size_t busy_contexts = has_work_for_all(plan_, finished, threads) ? threads : 1;
    configure_driver(static_cast<int>((jobs_ + busy_contexts - 1) / busy_contexts),
                     is_mostly_compiling(plan_));
    if (threads > 1 && shader_cache_is_new()) precompiler_.enable();
    workers_.begin(log_, threads, std::max<std::size_t>(jobs_ / 2, 1));
  }

  void add(const PlannedImage& planned, bool finished) {
    if (planned.refusal) {
      log_.fail(planned.first, planned.count, *planned.refusal);
      for (std::size_t i = 0; i < planned.count; ++i) log_.advance();
    } else if (finished) {
      loading_.post([&] { skip(plan_, planned, loader_, log_); });
    } else {
      const auto assembler = std::make_shared<ImageAssembler>(plan_, planned, log_);
      for (std::size_t i = 0; i < planned.count && !log_.stopping(); ++i) {
        add_frame(planned.first + i, planned.count, assembler);
        if (i > 0) continue;
        assembler->prepare_sheet();
        precompiler_.submit_to(workers_);  // last, since it waits until the device is open
      }
    }
    if (!planned.refusal && !planned.transforms.empty())
      loading_.post([&] { write_transforms(plan_, planned, loader_, log_); });
  }

 private:
  void add_frame(std::size_t index, std::size_t frames, const std::shared_ptr<ImageAssembler>& assembler) {
    if (const std::optional<Error>& error = plan_.input_of(index).error)
      return assembler->fail(index, *error);
    const auto frame = std::make_shared<PlannedFrame>(sequence_.next(index));
    const SharedLazy<LoadedFiles> files = loader_.request(frame->scene);
    // This waits for room in the queue, which keeps down the number of frames whose files are in memory.
    workers_.submit(
        {frame->sharing ? std::optional(frame->sharing->run) : std::nullopt,
         [this, frame, files, assembler](Renderer& renderer) { draw(renderer, frame, *files, assembler); }});
    precompiler_.offer(frame, files);
    // Once the first files are loaded, a core is idle until the driver is ready. It maps the memory for
    // drawing.
    const std::size_t fresh_bytes =
        latest_files_ || jobs_ == 1 || kept_ != nullptr ? 0 : bytes_to_draw(frame->scene, frames);
    if (std::exchange(latest_files_, files) != files) {
      loading_.post([files, fresh_bytes] {
        files->prepare();
        fault_in_heap(fresh_bytes);
      });
    }
  }

  void draw(Renderer& renderer, const std::shared_ptr<PlannedFrame>& frame, Lazy<LoadedFiles>& files,
            const std::shared_ptr<ImageAssembler>& assembler) {
    try {
      const LoadedFiles& loaded = files.get();
      const std::uint64_t inputs =
          hash_of_inputs(frame->scene, [&](const std::string& path) { return loaded.digests.at(path); });
      const RenderOptions options{.sharing = frame->sharing,
                                  .layers = layer_buffers_for(frame->scene),
                                  .before_compiling_relight = [this] { precompiler_.wait_or_cancel(); }};
      renderer.render(frame->scene, loaded.assets, options,
                      [this, frame, assembler, inputs](const Renderer::Result& rendered) {
                        writing_.post([=] { assembler->add(frame->index, frame->scene, *rendered, inputs); });
                      });
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the frame stays pending
    } catch (...) {
      assembler->fail(frame->index, current_error());
    }
  }

  const Plan& plan_;
  RenderWorkers& workers_;
  KeptFiles* kept_;
  RunLog& log_;
  std::size_t jobs_ = plan_.request.jobs;
  RelightPrecompiler precompiler_;
  FrameSequence sequence_{plan_};
  AssetLoader loader_{plan_.request.allowed_folders, kept_};
  SharedLazy<LoadedFiles> latest_files_;  // held, since the next frame is likely to want the same
  JobGroup loading_{jobs_ + 2};
  JobGroup writing_{std::min(2 * jobs_, frames_that_fit(plan_))};
};

}  // namespace

RunResult run_plan(Plan& plan, RenderWorkers& workers, KeptFiles* kept, const Observer& observer) {
  refuse_shared_paths(plan);
  RunLog log(plan, observer);
  const std::vector<std::uint8_t> finished = find_finished(plan);
  {
    Pipeline pipeline(plan, workers, kept, log);
    // Opening the device is the slowest step, so it starts first and overlaps all the others.
    pipeline.start_workers(finished);
    protect_existing_files(plan, finished);
    for (std::size_t i = 0; i < finished.size() && !log.stopping(); ++i)
      pipeline.add(plan.shard_images()[i], finished[i] != 0);
  }
  std::vector<std::string> unused = unused_references(plan, log);
  RunResult result = log.take();
  result.unused_references = std::move(unused);
  return result;
}

}  // namespace headlight
