// The commands and options as plain data, and everything that is written from it.
#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace headlight {

struct OptionInfo {
  std::vector<std::string> names;  // with their dashes; none for a positional
  std::string value;               // what its value is called; empty for a flag
  std::string help;
  std::string group;
};

struct CommandInfo {
  std::string name;
  std::string summary;
  std::string footer;
  std::vector<OptionInfo> options;
  std::vector<CommandInfo> commands;
};

CommandInfo describe(const CLI::App& app);

std::string help_text(const CommandInfo& command);
std::string man_page(const CommandInfo& program);
std::string markdown_manual(const CommandInfo& program);
std::string bash_completion(const CommandInfo& program);
std::string zsh_completion(const CommandInfo& program);
std::string fish_completion(const CommandInfo& program);

}  // namespace headlight
