// --help, the man page and the commands' page of the docs.
#include "cli/manual.hpp"

#include <set>
#include <utility>

#include "base/text.hpp"

namespace headlight {
namespace {

std::string spelling(const OptionInfo& option) {
  return joined(option.names, ", ") + (option.names.empty() || option.value.empty() ? "" : " ") +
         option.value;
}

std::string usage(const CommandInfo& command) {
  if (!command.commands.empty()) return "headlight COMMAND [OPTIONS]";
  std::string text = "headlight " + command.name;
  for (const OptionInfo& option : command.options) {
    if (option.names.empty()) text += " " + option.value;
  }
  return text + (command.options.size() > 1 ? " [OPTIONS]" : "");
}

/// `term`, and `help` wrapped in a column beside it.
std::string two_columns(const std::string& term, const std::string& help, std::size_t indent) {
  constexpr std::size_t width = 100;
  std::string text;
  std::string line = "  " + term;
  if (line.size() + 2 > indent) text = std::exchange(line, "") + "\n";
  line.resize(indent - 1, ' ');
  for (const std::string_view word : split(help, ' ')) {
    if (line.size() + word.size() >= width) text += std::exchange(line, std::string(indent - 1, ' ')) + "\n";
    line.append(" ").append(word);
  }
  return text + line + "\n";
}

std::string roff(std::string_view text) {
  std::string result = "\\&" + replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
  return replaced(result, "\n", "\n\\&");
}

}  // namespace

std::string help_text(const CommandInfo& command) {
  std::string text = fmt::format("{}\n\nUsage: {}\n", command.summary, usage(command));
  if (!command.commands.empty()) text += "\nCommands:\n";
  for (const CommandInfo& each : command.commands) text += two_columns(each.name, each.summary, 13);
  for (const char* group :
       {"Arguments", "Common", "Views", "Inputs", "Output", "Running", "Comparing", "Options"}) {
    std::string rows;
    for (const OptionInfo& option : command.options) {
      if (option.group == group)
        rows += two_columns(spelling(option), option.help, command.commands.empty() ? 27 : 15);
    }
    if (!rows.empty()) text += fmt::format("\n{}:\n{}", group, rows);
  }
  return text + "\n" + command.footer + "\n";
}

std::string man_page(const CommandInfo& program) {
  std::string text = fmt::format(
      ".TH HEADLIGHT 1 \"\" \"headlight {}\"\n.SH NAME\nheadlight \\- {}\n.SH SYNOPSIS\n{}\n.SH "
      "DESCRIPTION\n.nf\n{}\n.fi\n.SH COMMANDS\n",
      HEADLIGHT_VERSION, program.summary, roff(usage(program)), roff(program.footer));
  for (const CommandInfo& command : program.commands) {
    text += fmt::format(".SS \"{}\"\n{}.\n", usage(command), roff(command.summary));
    for (const OptionInfo& option : command.options)
      text += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(spelling(option)), roff(option.help));
    text += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command.footer));
  }
  return text;
}

std::string markdown_manual(const CommandInfo& program) {
  std::string text;
  std::set<std::string> listed;  // an option that commands share is explained once
  for (const CommandInfo& command : program.commands) {
    std::string rows;
    std::vector<std::string> shared;
    for (const OptionInfo& option : command.options) {
      if (option.names.size() > 1 && option.names[1] == "--help") continue;
      if (listed.insert(spelling(option) + option.help).second) {
        rows += fmt::format("| `{}` | {} |\n", replaced(spelling(option), "|", "\\|"),
                            replaced(option.help, "|", "\\|"));
      } else {
        shared.push_back("`" + (option.names.empty() ? option.value : option.names.back()) + "`");
      }
    }
    text += fmt::format("\n### {}\n\n`{}`\n\n{}.\n", command.name, usage(command), command.summary);
    if (!rows.empty()) text += "\n| Option | Meaning |\n|---|---|\n" + rows;
    if (!shared.empty()) text += "\nAs above: " + joined(shared, ", ") + ".\n";
  }
  return text;
}

}  // namespace headlight
