#include "batch/resume.hpp"

#include <algorithm>

#include "base/input_file.hpp"
#include "base/interrupt.hpp"
#include "base/threads.hpp"
#include "batch/assembly.hpp"
#include "batch/loader.hpp"
#include "batch/sheets.hpp"
#include "image/encode.hpp"

namespace headlight {
namespace {

bool is_finished(const Plan& plan, const Product& product,
                 const std::function<std::uint64_t(const std::string&)>& digest_of) {
  const std::vector<std::string> files = plan.files_of(product);
  if (product.refusal || !std::all_of(files.begin(), files.end(), [](const std::string& path) {
        return identify_file(path).has_value();
      }))
    return false;
  std::vector<std::string> stamps;
  for (std::size_t frame = product.first; frame < product.first + product.count; ++frame) {
    stamps.push_back(frame_stamp(plan.scene(frame), digest_of));
    if (!plan.cells.empty() && read_stamp(plan.cells[frame].path) != stamps.back()) return false;
  }
  return read_stamp(product.output.path) == product_stamp(plan, product, stamps);
}

}  // namespace

std::vector<std::uint8_t> find_finished(const Plan& plan) {
  std::vector<std::uint8_t> finished(plan.share().size());
  SharedCache<std::uint64_t> cache;
  std::mutex mutex;
  std::map<std::string, Shared<std::uint64_t>>
      held;  // so that a file is hashed once, however many frames read it
  const auto digest_of = [&](const std::string& path) {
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
      finished[i] = interrupting_signal() == 0 && is_finished(plan, plan.share()[i], digest_of) ? 1 : 0;
    } catch (const Error&) {
      finished[i] = 0;  // drawing it will meet the error again, and report it
    }
  });
  return finished;
}

void skip(const Plan& plan, const Product& product, Ledger& ledger) {
  ledger.mark(product.first, product.count, Status::skipped);
  try {
    std::optional<SheetLayout> layout;
    if (product.kind == Product::Kind::sheet) layout = lay_out(sheet_design(plan, product));
    check_reference(plan, ledger, product.output, product.first, product.count, nullptr,
                    layout ? &*layout : nullptr);
    for (std::size_t frame = product.first; frame < product.first + product.count; ++frame) {
      if (!plan.cells.empty()) check_reference(plan, ledger, plan.cells[frame], frame, 1, nullptr, nullptr);
      ledger.advance();
    }
  } catch (...) {
    ledger.fail(product.first, product.count, current_error());
  }
}

}  // namespace headlight
