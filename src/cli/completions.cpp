// Completion scripts for bash, zsh and fish.
#include <algorithm>

#include "base/text.hpp"
#include "cli/manual.hpp"
#include "scene/fields.hpp"

namespace headlight {
namespace {

/// "y|z" gives "y z". Empty if the value is not a choice of words.
std::string choices_of(const OptionInfo& option) {
  if (!option.value.contains('|')) return "";
  return replaced(replaced(option.value, "|N", ""), "|", " ");
}

bool takes_input(const CommandInfo& command) {
  return std::ranges::any_of(command.options,
                             [](const OptionInfo& option) { return option.value.starts_with("INPUT"); });
}

std::string shapes() { return joined(word_list<Shape>(), " "); }

/// The help's first clause, safe inside single quotes and zsh's brackets.
std::string brief(const std::string& help) {
  std::string text =
      help.substr(0, std::min({help.find(';'), help.find(". "), help.find(':'), help.find(" (")}));
  std::erase_if(text, [](char c) { return c == '\'' || c == '[' || c == ']' || c == '\\'; });
  return text;
}

}  // namespace

std::string bash_completion(const CommandInfo& program) {
  std::string names;
  std::string cases;
  for (const CommandInfo& command : program.commands) {
    names += command.name + " ";
    std::string options;
    for (const OptionInfo& option : command.options) {
      if (option.names.empty()) continue;
      options += joined(option.names, " ") + " ";
      if (option.value.empty()) continue;
      for (const std::string& name : option.names)
        cases += fmt::format("    '{} {}') words='{}' ;;\n", command.name, name, choices_of(option));
    }
    cases += fmt::format("    '{} '*) if [[ $word == -* ]]; then words='{}'; else words='{}'; fi ;;\n",
                         command.name, options, takes_input(command) ? shapes() : "");
  }
  return fmt::format(R"(# bash completion for headlight
_headlight() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words='{}--help --version'
  ((COMP_CWORD > 1)) && case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if ((COMP_CWORD > 1)) && [[ $words == sphere* ]]; then mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$word"); fi
}}
complete -o default -o filenames -F _headlight headlight
)",
                     names, cases);
}

std::string zsh_completion(const CommandInfo& program) {
  std::string names;
  std::string cases;
  for (const CommandInfo& command : program.commands) {
    names += fmt::format("\n    '{}:{}'", command.name, brief(command.summary));
    cases += fmt::format("  {}) _arguments", command.name);
    for (const OptionInfo& option : command.options) {
      const std::string action = choices_of(option).empty() ? "_files" : "(" + choices_of(option) + ")";
      for (const std::string& name : option.names) {
        cases += fmt::format(" \\\n    '*{}[{}]{}'", name, brief(option.help),
                             option.value.empty() ? "" : ":" + option.value + ":" + action);
      }
    }
    cases += takes_input(command) ? fmt::format(" \\\n    '*:input:{{_files; compadd {}}}' ;;\n", shapes())
                                  : " \\\n    '*:file:_files' ;;\n";
  }
  return fmt::format(
      "#compdef headlight\nif ((CURRENT == 2)); then\n  local -a names=({})\n  _describe command names\n  "
      "return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
      names, cases);
}

std::string fish_completion(const CommandInfo& program) {
  std::string text = "# fish completion for headlight\n";
  for (const CommandInfo& command : program.commands) {
    text += fmt::format("complete -c headlight -n __fish_use_subcommand -f -a {} -d '{}'\n", command.name,
                        brief(command.summary));
    const std::string start =
        fmt::format("complete -c headlight -n '__fish_seen_subcommand_from {}'", command.name);
    if (takes_input(command)) text += fmt::format("{} -a '{}'\n", start, shapes());
    for (const OptionInfo& option : command.options) {
      if (option.names.empty()) continue;
      text += start;
      for (const std::string& name : option.names)
        text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (!option.value.empty())
        text += choices_of(option).empty() ? " -r" : " -x -a '" + choices_of(option) + "'";
      text += fmt::format(" -d '{}'\n", brief(option.help));
    }
  }
  return text;
}

}  // namespace headlight
