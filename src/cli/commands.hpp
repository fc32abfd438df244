// The commands. Each declares its arguments, and sets what happens once they are parsed.
#pragma once

#include <functional>
#include <vector>

#include "base/error.hpp"

namespace CLI {
class App;
}

namespace headlight {

struct Session;

/// Carries out the command that the arguments give, and says what goes wrong. `session` is serve's, or null.
ExitStatus run_command_line(std::vector<std::string> arguments, Session* session);

/// As a shell expects it: after a signal, 128 plus its number.
int exit_code(ExitStatus status);

using Action = std::function<ExitStatus()>;

void add_render_commands(CLI::App& app, Action& chosen, Session* session);  // render and grid
void add_bench_command(CLI::App& app, Action& chosen);
void add_compare_command(CLI::App& app, Action& chosen);
void add_check_command(CLI::App& app, Action& chosen);
void add_info_command(CLI::App& app, Action& chosen);
void add_serve_command(CLI::App& app, Action& chosen);
void add_merge_command(CLI::App& app, Action& chosen);
void add_devices_command(CLI::App& app, Action& chosen);
void add_schema_command(CLI::App& app, Action& chosen);
void add_generate_command(CLI::App& app, Action& chosen);

}  // namespace headlight
