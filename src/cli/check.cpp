// headlight check
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "format/write.hpp"
#include "run/run.hpp"
#include "run/same_camera.hpp"

namespace headlight {
namespace {

std::vector<std::string> files_to_write(const Plan& plan) {
  std::vector<std::string> paths;
  for (const PlannedImage& planned : plan.shard_images()) {
    for (OutputName& file : plan.files_of(planned)) paths.push_back(std::move(file.path));
  }
  for (const PlannedImage& planned : plan.shard_images()) {
    if (!planned.transforms.empty()) paths.push_back(planned.transforms);
  }
  if (!plan.timings.empty()) paths.push_back(plan.timings);
  return paths;
}

ExitStatus check(const Arguments& arguments, bool print) {
  Plan plan = make_framed_plan(make_request(arguments));
  if (print && plan.inputs.size() > 1) throw bad_input("--print takes one input, since it prints one scene");
  if (print && plan.request.same_camera)
    throw bad_input("--print cannot hold --same-camera; give that to render instead");
  Console console(arguments.quiet);
  const RunResult result = check_plan(plan, !print, console.observer());
  console.list_failures(plan, result);
  if (result.status != ExitStatus::done) return result.status;
  if (print) {
    print_output(document_text(plan.inputs[0].document()));
  } else {
    print_lines(files_to_write(plan));
  }
  return ExitStatus::done;
}

}  // namespace

void add_check_command(CLI::App& app, Action& chosen) {
  const auto arguments = std::make_shared<Arguments>();
  const auto print = std::make_shared<bool>();
  Command command(app, "check",
                  "Validate inputs and list the files that a render would write; needs no device",
                  {"headlight check scene.json --turntable 8 -o 'views/{index}.png'",
                   "headlight check bunny.obj --print > scene.json"},
                  chosen, [arguments, print] { return check(*arguments, *print); });
  command.flag("--print", *print, "Print the resolved scene instead, which \"render -\" takes back");
  command.flag("--grid", arguments->request.grid, "Check as the grid command would plan it");
  add_scene_options(command, *arguments);
  add_output_options(command, *arguments, true);
  add_transforms_option(command, *arguments);
  add_run_options(command, *arguments);
  add_rerun_options(command, *arguments);
}

}  // namespace headlight
