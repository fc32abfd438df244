// headlight info
#include "report/info.hpp"

#include "base/threads.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "plan/input_list.hpp"

namespace headlight {
namespace {

struct InfoArguments : Arguments {
  bool json = false;
  bool csv = false;
};

ExitStatus info(const InfoArguments& arguments) {
  if (arguments.json && arguments.csv) throw bad_input("give either --json or --csv, not both");
  Request request = make_request(arguments);
  request.inputs = with_folders_opened(request.inputs);
  std::vector<MeshInfo> infos(request.inputs.size());
  parallel_for(infos.size(),
               [&](std::size_t i) { infos[i] = inspect_mesh(request.inputs[i], request.allowed_folders); });
  if (arguments.json || arguments.csv) {
    print_output(arguments.json ? info_json(infos) : info_csv(infos));
  } else {
    print_lines(info_table(infos));
  }
  ExitStatus status = ExitStatus::done;
  Console console(true);
  for (const MeshInfo& each : infos) {
    for (const std::string& warning : each.warnings) console.observer().warn(warning);
    if (request.strict && !each.warnings.empty()) status = std::max(status, ExitStatus::bad_input);
    if (!each.error) continue;
    print_error(each.error->what());
    status = std::max(status, each.error->status());
  }
  return status;
}

}  // namespace

void add_info_command(CLI::App& app, Action& chosen) {
  const auto arguments = std::make_shared<InfoArguments>();
  Command command(app, "info", "Tell what mesh files hold: triangles, size, unit, clips; needs no device",
                  {"headlight info bunny.obj", "headlight info parts/ --csv > parts.csv"}, chosen,
                  [arguments] { return info(*arguments); });
  command.positionals("INPUT", arguments->request.inputs, "A mesh file, a folder of them, or a shape");
  command.flag("--json", arguments->json, "Print a JSON list, instead of a table");
  command.flag("--csv", arguments->csv, "Print CSV, a row an input");
  command.flag("--strict", arguments->request.strict, "Exit with status 2 if any input gives a warning");
  add_file_options(command, *arguments);
  add_jobs_option(command, *arguments);
}

}  // namespace headlight
