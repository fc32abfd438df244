#include "plan/guard.hpp"

#include <climits>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/threads.hpp"
#include "mesh/load.hpp"
#include "output/overwrite.hpp"

namespace headlight {
namespace {

/// A run's records are its timings file and its reports.
std::vector<Destination> records_of(const Plan& plan) {
  std::vector<Destination> files;
  for (const std::string& path : plan.request.reports) files.push_back({path, OutputKind::report, true});
  if (!plan.timings.empty())
    files.push_back({plan.timings, OutputKind::timings, !plan.request.timings.empty()});
  return files;
}

/// Finished work is not written again, but it is still compared with its references.
std::vector<Destination> files_written_for(const Plan& plan, const PlannedImage& planned, bool finished) {
  const ReferenceOptions& reference = plan.request.reference;
  std::vector<Destination> files;
  if (!planned.transforms.empty()) files.push_back({planned.transforms});
  for (const OutputName& file : plan.files_of(planned)) {
    if (!finished) files.push_back({file.path, OutputKind::frame, file.named_by_user});
    if (!reference.diff_folder.empty()) files.push_back({diff_path(file.namesake_in(reference.diff_folder))});
    if (reference.update) files.push_back({file.namesake_in(reference.folder), OutputKind::frame, true});
  }
  return files;
}

std::vector<std::string> references_read_for(const Plan& plan, const PlannedImage& planned) {
  const ReferenceOptions& reference = plan.request.reference;
  std::vector<std::string> paths;
  if (reference.folder.empty() || reference.update) return paths;
  for (const OutputName& file : plan.files_of(planned)) paths.push_back(file.namesake_in(reference.folder));
  return paths;
}

/// Lists the files that making `images` reads. Finding a mesh's textures means opening it, so a shard passes
/// only its own images unless the guard asks for a thorough list.
std::vector<std::string> files_read(const Plan& plan, std::span<const PlannedImage> images) {
  std::set<std::string> named{plan.request.input_list, plan.request.against};
  const SweptScene* last = nullptr;
  for (const PlannedImage& planned : images) {
    for (const std::string& path : references_read_for(plan, planned)) named.insert(path);
    for (const Input& input : plan.inputs_of(planned)) {
      named.insert(input.argument);
      if (!input.swept || std::exchange(last, input.swept.get()) == input.swept.get()) continue;
      named.insert_range(input.swept->files);
      named.insert_range(input.swept->document.sources);
    }
  }
  std::vector<std::string> paths(named.begin(), named.end());
  std::vector<std::vector<std::string>> companions(paths.size());
  parallel_for(paths.size(), [&](std::size_t i) {
    try {
      if (is_mesh_path(paths[i]))
        companions[i] = companions_of(paths[i], plan.request.allowed_folders).paths();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): loading it will fail its frames with this error
    }
  });
  for (const std::vector<std::string>& more : companions) paths.append_range(more);
  return paths;
}

OverwriteGuard guard_for(const Plan& plan) {
  return OverwriteGuard([&plan](bool thorough) {
    return files_read(plan, thorough ? std::span(plan.images) : plan.shard_images());
  });
}

}  // namespace

void refuse_shared_paths(const Plan& plan) {
  const fs::path here = fs::current_path();
  std::unordered_map<std::string, std::optional<std::size_t>> owners;  // the frame, if it is a frame's
  const auto claim = [&](const std::string& path, std::optional<std::size_t> frame) {
    const bool plain = !path.contains('/');
    const auto [entry, is_new] =
        owners.try_emplace(plain ? (here / path).string() : (here / path).lexically_normal().string(), frame);
    if (const std::size_t length = path.size() - path.rfind('/') - 1; length > NAME_MAX)
      throw bad_input("{}: a name of {} bytes is past the limit of {}; name the files by {{index}} in -o",
                      path, length, NAME_MAX);
    if (is_new) return;
    if (path == "-")
      throw bad_input(
          "standard output can take only one file; {}",
          frame ? "give -o a template, such as '{name}-{index}.png'" : "give --timings or --report a file");
    if (frame && entry->second && frame != entry->second && path.ends_with(".json"))
      throw bad_input(
          "two inputs would both write {}; tell them apart in --transforms with {{name}} or {{path}}", path);
    if (!frame || !entry->second || frame == entry->second)
      throw bad_input("{} would be written twice; give each output a name of its own", path);
    const std::string& first = plan.input_of(*entry->second).argument;
    const std::string& second = plan.input_of(*frame).argument;
    if (first != second && fs::path(first).replace_extension() == fs::path(second).replace_extension())
      throw bad_input(
          "{} and {} would both be written to {}; tell them apart with {{ext}}, as in -o "
          "'{{path}}.{{ext}}.png'",
          first, second, path);
    throw bad_input(
        "two frames would both be written to {} ({}, and {}); tell them apart in -o with {{name}}, {{path}}, "
        "{{index}} or an axis's name, or remove a repeated value",
        path, plan.frame_name(*entry->second), plan.frame_name(*frame));
  };
  for (const PlannedImage& planned : plan.images) {
    for (const Destination& file : files_written_for(plan, planned, false)) claim(file.path, planned.first);
    for (const std::string& path : references_read_for(plan, planned)) {
      if (!owners.try_emplace((here / path).lexically_normal().string()).second) {
        throw bad_input(
            "{} is a reference that this run reads, so it cannot be an output too; keep -o and --diff out of "
            "its folder",
            path);
      }
    }
  }
  for (const Destination& file : records_of(plan)) claim(file.path, std::nullopt);
}

void protect_existing_files(Plan& plan, const std::vector<std::uint8_t>& finished) {
  OverwriteGuard guard = guard_for(plan);
  for (std::size_t i = 0; i < plan.shard_images().size(); ++i) {
    PlannedImage& planned = plan.images[plan.first_image + i];
    if (!planned.transforms.empty()) guard.require_writable({planned.transforms});
    for (const Destination& file : files_written_for(plan, planned, !finished.empty() && finished[i] != 0)) {
      if (!planned.refusal) planned.refusal = guard.objection_to(file);
    }
  }
  for (const Destination& file : records_of(plan)) guard.require_writable(file);
}

void protect_from_records(const Plan& plan) {
  OverwriteGuard guard = guard_for(plan);
  for (const Destination& file : records_of(plan)) guard.require_writable(file);
}

}  // namespace headlight
