// The options that several commands share. They are kept as typed and converted here, because CLI11
// reads 010 as 8 and lets nan through a range.
#pragma once

#include "cli/commands.hpp"
#include "plan/request.hpp"

namespace headlight {

/// Declares a command and its options. It wraps CLI11, so that only command.cpp compiles that large header.
class Command {
 public:
  /// `examples` end its help, one a line. When it is the command given, `action` becomes `chosen`.
  Command(CLI::App& app, const std::string& name, const std::string& summary,
          const std::vector<std::string>& examples, Action& chosen, Action action);

  /// The heading that the next options are listed under.
  void group(const std::string& heading) { group_ = heading; }

  void positional(const std::string& name, std::string& value, const std::string& help);
  void positionals(const std::string& name, std::vector<std::string>& values, const std::string& help);
  void option(const std::string& names, const std::string& value_name, std::string& value,
              const std::string& help);
  /// One whose value may be left out. `value` is then present, and empty.
  void optional_value(const std::string& names, const std::string& value_name,
                      std::optional<std::string>& value, const std::string& help);
  void repeatable(const std::string& names, const std::string& value_name, std::vector<std::string>& values,
                  const std::string& help);
  void flag(const std::string& names, bool& value, const std::string& help);

 private:
  CLI::App* command_;
  std::string group_ = "Options";
};

struct Arguments {
  Request request;  // the options that need no converting go straight here
  std::vector<std::string> layers, settings, sweeps, allowed;
  std::string size, up, background, views, elevations, seed, turntable, jobs, shard, tolerance, max_percent;
  std::optional<std::string> animate;
  bool quiet = false;
};

void add_file_options(Command& command, Arguments& arguments);
void add_jobs_option(Command& command, Arguments& arguments);
void add_scene_options(Command& command, Arguments& arguments);
void add_output_options(Command& command, Arguments& arguments, bool with_cells);
void add_timings_options(Command& command, Arguments& arguments);
void add_run_options(Command& command, Arguments& arguments);
void add_rerun_options(Command& command, Arguments& arguments);  // those that build on an earlier run's files
void add_tolerance_options(Command& command, Arguments& arguments);
void add_transforms_option(Command& command, Arguments& arguments);
void add_report_option(Command& command, Arguments& arguments);
void add_quiet_option(Command& command, Arguments& arguments);

/// Converts and checks the options, reads any --from list, and starts as many threads as --jobs says.
Request make_request(const Arguments& arguments);

/// Reads an option's text as a number from `min` to `max`. Empty text means that the option was not given,
/// and gives `fallback`.
double number_option(const std::string& name, const std::string& text, double fallback, double min,
                     double max);
int whole_option(const std::string& name, const std::string& text, int fallback, int min, int max);

}  // namespace headlight
