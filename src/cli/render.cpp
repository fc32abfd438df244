// headlight render, and headlight grid: inputs -> plan -> pictures and times -> files and reports.
#include <algorithm>
#include <span>

#include "base/interrupt.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/records.hpp"
#include "cli/session.hpp"
#include "image/difference_sheet.hpp"
#include "run/run.hpp"
#include "run/same_camera.hpp"

namespace headlight {
namespace {

void summarise(Console& console, const Plan& plan, const RunResult& result) {
  std::vector<std::string> written;
  for (const PlannedImage& planned : plan.shard_images()) {
    const std::span frames(&result.frame(planned.first), planned.count);
    const auto is_drawn = [](const FrameResult& frame) {
      return frame.status == Status::ok || (frame.status == Status::mismatch && !frame.passes.empty());
    };
    if (std::ranges::any_of(frames, is_drawn) && planned.output.path != "-")
      written.push_back(planned.output.path);
  }
  const auto compared = [&](const auto& holds) {
    return std::ranges::count_if(result.comparisons, [&](const auto& entry) { return holds(entry.second); });
  };
  std::vector<std::string> parts;
  const auto add = [&](std::size_t count, std::string_view what) {
    if (count > 0) parts.push_back(fmt::format(fmt::runtime(what), count));
  };
  if (!written.empty())
    parts.push_back(written.size() == 1
                        ? "wrote " + written[0]
                        : fmt::format("wrote {} images, from {}", written.size(), written[0]));
  add(result.count(Status::skipped), "skipped {} up to date");
  add(result.fatal ? 0 : result.count(Status::pending), "stopped with {} still to do (--resume carries on)");
  add(compared([](const Comparison& each) { return each.problem.empty() && !each.updated; }),
      "matched the reference for {}");
  add(compared([](const Comparison& each) { return each.updated; }), "updated the reference for {}");
  for (const auto& [frame, psnr] : result.closest)
    console.say(
        fmt::format("closest to {}: {} ({})", plan.request.against, plan.frame_name(frame), psnr_text(psnr)));
  if (plan.shard_images().empty()) console.say("this shard has no frames");
  if (!parts.empty())
    console.say(fmt::format("{}; took {:.2f} s{}", joined(parts, "; "), elapsed_ms() / 1000,
                            result.device ? " on " + result.device->renderer : ""));
}

ExitStatus render(const Arguments& arguments, Session* session) {
  if (!arguments.request.reference.diff_folder.empty() && arguments.request.reference.folder.empty())
    throw bad_input("--diff needs --reference DIR");
  Plan plan = make_framed_plan(make_request(arguments));
  if (session != nullptr && std::ranges::any_of(plan.shard_images(), [](const PlannedImage& image) {
        return is_standard_stream(image.output.path);
      }))
    throw bad_input("serve answers in text, so give -o a file");
  Console console(arguments.quiet);
  catch_interrupts();
  std::optional<RenderWorkers> own_workers;
  std::optional<RenderWorkers>& workers = session != nullptr ? session->workers : own_workers;
  if (!workers || workers->device_choice() != plan.request.device) workers.emplace(plan.request.device);
  RunResult result =
      run_plan(plan, *workers, session != nullptr ? &session->files : nullptr, console.observer());
  summarise(console, plan, result);
  print_list("warning: references that nothing used", result.unused_references);
  console.list_failures(plan, result);
  return write_records(plan, result);
}

void add_command(CLI::App& app, Action& chosen, Session* session, bool grid, const std::string& summary,
                 const std::vector<std::string>& examples) {
  const auto arguments = std::make_shared<Arguments>();
  arguments->request.grid = grid;
  Command command(app, grid ? "grid" : "render", summary, examples, chosen,
                  [arguments, session] { return render(*arguments, session); });
  add_scene_options(command, *arguments);
  add_output_options(command, *arguments, grid);
  if (!grid) add_transforms_option(command, *arguments);
  add_report_option(command, *arguments);
  add_run_options(command, *arguments);
  add_rerun_options(command, *arguments);
}

}  // namespace

void add_render_commands(CLI::App& app, Action& chosen, Session* session) {
  add_command(
      app, chosen, session, false, "Draw one image for each frame",
      {"headlight render bunny.obj", "headlight render knot --turntable 36 --size 320 -o knot.gif",
       "headlight render scene.json -D lighting_model=phong -o - | display",
       "headlight render shoe.glb --scene showcase --background transparent -o shoe.webp",
       "headlight render knot --scene dataset --views 100 -o '{index}.png' --transforms transforms.json",
       "headlight render parts/ --size 256 -o 'thumbs/{path}.{ext}.png' --resume"});
  add_command(app, chosen, session, true,
              "Draw the frames as a labelled sheet; by default ks x shininess on a sphere",
              {"headlight grid",
               "headlight grid bunny.obj --sweep ks=0.1,0.4,0.7 --sweep shininess=1:256:9:log -o gloss.png",
               "headlight grid sphere --sweep segments=8,16,64 --sweep shading_frequency=flat,gouraud,phong",
               "headlight grid scene.json -o out/gloss.png --reference golden --report out/report.html"});
}

}  // namespace headlight
