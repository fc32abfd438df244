// headlight devices
#include <algorithm>

#include "cli/arguments.hpp"
#include "cli/console.hpp"

namespace headlight {
namespace {

ExitStatus list_devices() {
  configure_driver(1);
  const std::vector<DeviceTrial> trials = try_all_devices();
  std::string text;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const DeviceTrial& trial = trials[i];
    const std::string found = fmt::format("{}, OpenGL {}, {}", trial.info.renderer, trial.info.version,
                                          trial.info.software ? "software" : "gpu");
    text += fmt::format("{}: {}: {}\n", i, trial.name,
                        trial.problem.empty() ? found : "cannot be used: " + trial.problem);
  }
  print_output(text);
  if (std::ranges::none_of(trials, [](const DeviceTrial& trial) { return trial.problem.empty(); }))
    open_device("auto");  // its error says what to install
  return ExitStatus::done;
}

}  // namespace

void add_devices_command(CLI::App& app, Action& chosen) {
  const Command command(app, "devices", "List the EGL devices, and why any cannot be used",
                        {"headlight devices", "headlight grid --device 0"}, chosen, list_devices);
}

}  // namespace headlight
