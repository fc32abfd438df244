#include "batch/resume.hpp"

#include "base/hash.hpp"
#include "base/input_file.hpp"
#include "base/interrupt.hpp"
#include "base/threads.hpp"
#include "batch/assembly.hpp"
#include "batch/sheets.hpp"

namespace headlight {
namespace {

/// A frame whose warning cannot be found again without drawing it, or that --strict fails, counts as not
/// done.
bool is_current(const Plan& plan, const std::string& image, const Stamp& wanted) {
  const std::optional<Stamp> found = stamp_of_image(image);
  const Warned bearable = plan.request.strict ? Warned::no : Warned::of_files;
  return found && found->inputs == wanted.inputs && found->layers == wanted.layers &&
         found->warned <= bearable;
}

bool is_finished(const Plan& plan, const Product& product,
                 const std::function<std::uint64_t(const std::string&)>& file_digest) {
  if (product.refusal || !identify_file(product.output.path)) return false;
  std::vector<Stamp> stamps;
  for (std::size_t frame = product.first; frame < product.first + product.count; ++frame) {
    Hash layers;
    for (const OutputPath& layer : plan.layer_files(product, frame))
      use_regular_file(layer.path, [&](std::string_view bytes) { layers.add(bytes); });
    stamps.push_back({hash_of_inputs(plan.scene(frame), file_digest), layers.value()});
    const OutputPath* own = plan.own_image(product, frame);
    if (own != nullptr && !is_current(plan, own->path, stamps.back())) return false;
  }
  return product.kind == Product::Kind::image ||
         is_current(plan, product.output.path, product_stamp(plan, product, stamps));
}

void repeat_warnings(const Plan& plan, const Product& product, Loader& loader, Ledger& ledger) {
  Shared<Loaded> loaded;  // held, so that the next frame finds the files in memory
  for (std::size_t frame = product.first; frame < product.first + product.count; ++frame) {
    const Scene scene = plan.scene(frame);
    loaded = loader.request(scene);
    ledger.warn_of_frame(frame, build_stage(scene, loaded->get().assets).warnings);
  }
}

}  // namespace

std::vector<std::uint8_t> find_finished(const Plan& plan) {
  std::vector<std::uint8_t> finished(plan.share().size());
  SharedCache<std::uint64_t> cache;
  std::mutex mutex;
  std::map<std::string, Shared<std::uint64_t>>
      held;  // so that a file is hashed once, however many frames read it
  const auto file_digest = [&](const std::string& path) {
    const Shared<std::uint64_t> digest =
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
      finished[i] = interrupting_signal() == 0 && is_finished(plan, plan.share()[i], file_digest) ? 1 : 0;
    } catch (const Error&) {
      finished[i] = 0;  // drawing it will meet the error again, and report it
    }
  });
  return finished;
}

void skip(const Plan& plan, const Product& product, Loader& loader, Ledger& ledger) {
  ledger.mark(product.first, product.count, Status::skipped);
  try {
    if (stamp_of_image(product.output.path).value_or(Stamp()).warned != Warned::no)
      repeat_warnings(plan, product, loader, ledger);
    std::optional<SheetLayout> layout;
    if (product.kind == Product::Kind::sheet) layout = lay_out(sheet_design(plan, product));
    check_reference(plan, ledger, product.output, product.first, product.count, nullptr,
                    layout ? &*layout : nullptr);
    for (std::size_t frame = product.first; frame < product.first + product.count; ++frame) {
      if (!plan.cells.empty()) check_reference(plan, ledger, plan.cells[frame], frame, 1, nullptr, nullptr);
      for (const OutputPath& layer : plan.layer_files(product, frame))
        check_reference(plan, ledger, layer, frame, 1, nullptr, nullptr);
      ledger.advance();
    }
  } catch (...) {
    ledger.fail(product.first, product.count, current_error());
  }
}

}  // namespace headlight
