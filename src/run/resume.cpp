#include "run/resume.hpp"

#include "base/input_file.hpp"
#include "base/interrupt.hpp"
#include "base/threads.hpp"
#include "output/layers.hpp"
#include "plan/sheet_design.hpp"
#include "run/file_digests.hpp"
#include "run/image_assembler.hpp"
#include "run/references.hpp"

namespace headlight {
namespace {

/// Whether the image has the wanted stamp. It must still be drawn again if it had a warning that only drawing
/// can repeat, or if it had any warning and --strict is on.
bool is_current(const Plan& plan, const std::string& image, const Stamp& wanted) {
  const std::optional<Stamp> found = stamp_of_image(image);
  const Warned bearable = plan.request.strict ? Warned::no : Warned::of_files;
  return found && found->inputs == wanted.inputs && found->layers == wanted.layers &&
         found->warned <= bearable;
}

std::optional<SheetLayout> layout_of(const Plan& plan, const PlannedImage& planned) {
  if (planned.kind != PlannedImage::Kind::sheet) return std::nullopt;
  return lay_out(sheet_design(plan, planned));
}

bool is_finished(const Plan& plan, const PlannedImage& planned,
                 const std::function<std::uint64_t(const std::string&)>& file_digest) {
  if (planned.refusal || !identify_file(planned.output.path)) return false;
  std::vector<Stamp> stamps;
  for (std::size_t frame = planned.first; frame < planned.end(); ++frame) {
    const Scene scene = plan.scene(frame);
    const OutputName* own = plan.own_image(planned, frame);
    stamps.push_back(
        {hash_of_inputs(scene, file_digest), own != nullptr ? hash_of_layers(own->path, scene) : 0});
    if (own != nullptr && !is_current(plan, own->path, stamps.back())) return false;
  }
  return planned.kind == PlannedImage::Kind::image ||
         is_current(plan, planned.output.path,
                    combined_stamp(plan, planned, layout_of(plan, planned), stamps));
}

void repeat_warnings(const Plan& plan, const PlannedImage& planned, AssetLoader& loader, RunLog& log) {
  SharedLazy<LoadedFiles> loaded;  // held, so that the next frame finds the files in memory
  for (std::size_t frame = planned.first; frame < planned.end(); ++frame) {
    const Scene scene = plan.scene(frame);
    loaded = loader.request(scene);
    log.warn_of_frame(frame, build_world(scene, loaded->get().assets).warnings);
  }
}

}  // namespace

std::vector<std::uint8_t> find_finished(const Plan& plan) {
  std::vector<std::uint8_t> finished(plan.shard_images().size());
  if (!plan.request.resume || plan.against) return finished;  // the closest cell is found only by drawing
  SharedCache<std::uint64_t> cache;
  std::mutex mutex;
  // The latest digests are held, so that a file is hashed once however many frames read it.
  std::map<std::string, SharedLazy<std::uint64_t>> held;
  const auto file_digest = [&](const std::string& path) {
    const SharedLazy<std::uint64_t> digest =
        cache.find(path, [&plan, path] { return digest_of_file(path, plan.request.allowed_folders); });
    {
      const std::scoped_lock lock(mutex);
      if (held.size() > 4096) held.clear();
      held[path] = digest;
    }
    return digest->get();
  };
  parallel_for(finished.size(), [&](std::size_t i) {
    try {
      finished[i] =
          interrupting_signal() == 0 && is_finished(plan, plan.shard_images()[i], file_digest) ? 1 : 0;
    } catch (const Error&) {
      finished[i] = 0;  // drawing it will meet the error again, and report it
    }
  });
  return finished;
}

void skip(const Plan& plan, const PlannedImage& planned, AssetLoader& loader, RunLog& log) {
  log.mark(planned.first, planned.count, Status::skipped);
  try {
    if (stamp_of_image(planned.output.path).value_or(Stamp()).warned != Warned::no)
      repeat_warnings(plan, planned, loader, log);
    const std::optional<SheetLayout> layout = layout_of(plan, planned);
    check_reference(plan, log, planned.output, planned.first, planned.count, nullptr,
                    layout ? &*layout : nullptr);
    for (std::size_t frame = planned.first; frame < planned.end(); ++frame) {
      if (!plan.cells.empty()) check_reference(plan, log, plan.cells[frame], frame, 1);
      for (const OutputName& layer : plan.layer_files(planned, frame))
        check_reference(plan, log, layer, frame, 1);
      log.advance();
    }
  } catch (...) {
    log.fail(planned.first, planned.count, current_error());
  }
}

}  // namespace headlight
