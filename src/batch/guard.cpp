#include "batch/guard.hpp"

#include <mutex>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/input_file.hpp"
#include "base/threads.hpp"
#include "image/encode.hpp"
#include "mesh/load.hpp"

namespace headlight {
namespace {

/// The timings and the reports.
std::vector<std::string> run_files(const Plan& plan) {
  std::vector<std::string> files = plan.request.reports;
  if (!plan.timings.empty()) files.push_back(plan.timings);
  return files;
}

/// The product's images as they are named in `folder`.
std::vector<std::string> namesakes_in(const std::string& folder, const Plan& plan, const Product& product) {
  std::vector<std::string> paths;
  if (folder.empty() || product.output.path.empty()) return paths;
  paths.push_back(fs::path(folder) / product.output.relative());
  for (std::size_t i = 0; i < product.count && !plan.cells.empty(); ++i) {
    if (const OutputPath* cell = plan.own_image(product, product.first + i))
      paths.push_back(fs::path(folder) / cell->relative());
  }
  return paths;
}

std::vector<std::string> files_written_for(const Plan& plan, const Product& product) {
  const ReferenceOptions& reference = plan.request.reference;
  std::vector<std::string> files = plan.files_of(product);
  for (const std::string& path : namesakes_in(reference.diff_folder, plan, product))
    files.push_back(diff_path(path));
  for (const std::string& path : namesakes_in(reference.update ? reference.folder : "", plan, product))
    files.push_back(path);
  return files;
}

std::vector<std::string> references_read_for(const Plan& plan, const Product& product) {
  const ReferenceOptions& reference = plan.request.reference;
  return namesakes_in(reference.update ? "" : reference.folder, plan, product);
}

/// Of the whole plan, not only this shard. Finding a mesh's textures means opening it.
std::set<FileIdentity> files_read(const Plan& plan) {
  std::set<std::string> named{plan.request.input_list};
  const Study* last = nullptr;
  for (const Input& input : plan.inputs) {
    named.insert(input.argument);
    if (!input.study || std::exchange(last, input.study.get()) == input.study.get()) continue;
    named.insert(input.study->files.begin(), input.study->files.end());
    named.insert(input.study->document.sources.begin(), input.study->document.sources.end());
  }
  for (const Product& product : plan.products) {
    for (const std::string& path : references_read_for(plan, product)) named.insert(path);
  }
  const std::vector<std::string> paths(named.begin(), named.end());
  std::set<FileIdentity> identities;
  std::mutex mutex;
  parallel_for(paths.size(), [&](std::size_t i) {
    std::vector<std::string> files;
    try {
      if (is_mesh_path(paths[i]) && identify_file(paths[i]))
        files = companions_of(paths[i], plan.request.allowed_folders).paths();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): loading it will fail its frames with this error
    }
    files.push_back(paths[i]);
    for (const std::string& file : files) {
      const auto identity = identify_input(file);
      const std::scoped_lock lock(mutex);
      if (identity) identities.insert(*identity);
    }
  });
  return identities;
}

}  // namespace

void refuse_shared_paths(const Plan& plan) {
  const fs::path here = fs::current_path();
  std::unordered_map<std::string, std::optional<std::size_t>> owners;  // the frame, if it is a frame's
  const auto claim = [&](const std::string& path, std::optional<std::size_t> frame) {
    const bool plain = path.find('/') == std::string::npos;
    const auto [entry, is_new] =
        owners.try_emplace(plain ? (here / path).string() : (here / path).lexically_normal().string(), frame);
    if (is_new) return;
    if (path == "-")
      throw bad_input(
          "standard output can take only one file; {}",
          frame ? "give -o a template, such as '{name}-{index}.png'" : "give --timings or --report a file");
    if (!frame || !entry->second || frame == entry->second)
      throw bad_input("{} would be written twice; give each output a name of its own", path);
    throw bad_input(
        "two frames would both be written to {} ({}, and {}); tell them apart in -o with {{name}}, {{path}}, "
        "{{index}} or an axis's name, or remove a repeated value",
        path, plan.frame_name(*entry->second), plan.frame_name(*frame));
  };
  for (const Product& product : plan.products) {
    for (const std::string& path : files_written_for(plan, product)) claim(path, product.first);
    for (const std::string& path : references_read_for(plan, product)) {
      if (!owners.try_emplace((here / path).lexically_normal().string()).second) {
        throw bad_input(
            "{} is a reference that this run reads, so it cannot be an output too; keep -o and --diff out of "
            "its folder",
            path);
      }
    }
  }
  for (const std::string& path : run_files(plan)) claim(path, std::nullopt);
}

void protect_existing_files(Plan& plan) {
  std::optional<std::set<FileIdentity>> read;  // worked out only if some output exists
  const auto danger_to = [&](const std::string& path, bool default_name) -> std::optional<Error> {
    const auto identity = identify_output(path);
    if (!identity) return std::nullopt;
    if (!read) read = files_read(plan);
    if (read->contains(*identity))
      return bad_input("{} is a file that this run reads, so it is not overwritten; choose another name",
                       path);
    if (default_name && image_format_of(path) && !read_stamp(path)) {
      return bad_input(
          "{} exists and was not made by headlight, so it is not overwritten; name the output with -o", path);
    }
    return std::nullopt;
  };
  for (Product& product : std::span(plan.products).subspan(plan.first_product, plan.share().size())) {
    const std::vector<std::string> files = files_written_for(plan, product);
    const std::size_t default_named =
        product.kind == Product::Kind::image ? plan.files_of(product).size() : 1;
    for (std::size_t i = 0; i < files.size() && !product.refusal; ++i)
      product.refusal = danger_to(files[i], product.default_name && i < default_named);
  }
  for (const std::string& path : run_files(plan)) {
    if (const auto danger = danger_to(path, false)) throw Error(*danger);
  }
}

}  // namespace headlight
