// The commands. Each declares its arguments, and sets what happens once they are parsed.
#pragma once

#include <functional>

#include "base/error.hpp"

namespace CLI {
class App;
}

namespace headlight {

/// Parses the arguments, and carries out the command that they give.
ExitStatus run_command_line(int argc, char** argv);

using Action = std::function<ExitStatus()>;

void add_render_commands(CLI::App& app, Action& chosen);  // render and grid
void add_bench_command(CLI::App& app, Action& chosen);
void add_compare_command(CLI::App& app, Action& chosen);
void add_check_command(CLI::App& app, Action& chosen);
void add_info_command(CLI::App& app, Action& chosen);
void add_merge_command(CLI::App& app, Action& chosen);
void add_devices_command(CLI::App& app, Action& chosen);
void add_schema_command(CLI::App& app, Action& chosen);
void add_generate_command(CLI::App& app, Action& chosen);

}  // namespace headlight
