// headlight generate
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/manual.hpp"

namespace headlight {

void add_generate_command(CLI::App& app, Action& chosen) {
  const auto kind = std::make_shared<std::string>();
  const auto generate = [&app, kind] {
    std::vector<std::string> kinds;
    for (const auto& [name, write] : {std::pair{"bash", &bash_completion},
                                      {"zsh", zsh_completion},
                                      {"fish", fish_completion},
                                      {"man", man_page},
                                      {"markdown", markdown_manual}}) {
      kinds.emplace_back(name);
      if (*kind != name) continue;
      print_output(write(describe(app)));
      return ExitStatus::done;
    }
    throw bad_input("cannot generate {}; {}", excerpt(*kind), suggestion(*kind, kinds));
  };
  Command command(app, "generate", "Print a shell's completions, or the manual",
                  {"source <(headlight generate bash)", "headlight generate man | man -l -"}, chosen,
                  generate);
  command.positional("KIND", *kind, "bash, zsh, fish, man or markdown");
}

}  // namespace headlight
