// The only file that needs CLI11: declaring commands, parsing, and reading the declarations back.
#include <algorithm>

#include <CLI/CLI.hpp>

#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/manual.hpp"
#include "format/read.hpp"

namespace headlight {
namespace {

constexpr const char* overview =
    R"(Exit status: 0 done; 1 a comparison failed; 2 bad usage or input; 3 no usable device, or a write
failed; 128 + the signal when interrupted. "headlight COMMAND --help" lists a command's options.

Examples:
  headlight grid
  headlight render bunny.obj
  headlight grid bunny.obj --sweep ks=0.1,0.4,0.7 --sweep shininess=1:256:9:log -o gloss.png)";

/// The first word that was not understood, and the nearest that would be.
Error unknown_word(const CLI::App& app) {
  const std::vector<CLI::App*> given = app.get_subcommands();
  const CommandInfo command = describe(given.empty() ? app : *given[0]);
  const std::vector<std::string> left = app.remaining(true);
  const std::string word = left.empty() ? "" : left[0].substr(0, left[0].find('='));
  std::vector<std::string> valid;
  for (const OptionInfo& option : command.options) valid.append_range(option.names);
  if (word.starts_with("--") && std::ranges::contains(valid, "--set")) {
    if (const auto key = key_for_word(replaced(word.substr(2), "-", "_")))
      return bad_input("unknown option {}; that is a key of the scene, so give -D {}=VALUE", excerpt(word),
                       *key);
  }
  if (word.starts_with('-'))
    return bad_input("unknown option {}; {}", excerpt(word), suggestion(word, valid));
  if (!given.empty() && !app.remaining().empty())
    return bad_input("start with the command, {}, and not with {}", command.name, excerpt(word));
  if (!given.empty())
    return bad_input("{} takes no further argument, but got {}", command.name, excerpt(word));
  if (word.contains('.')) return bad_input("give a command first, as in \"headlight render {}\"", word);
  valid.clear();
  for (const CommandInfo& each : command.commands) valid.push_back(each.name);
  return bad_input("unknown command {}; {}", excerpt(word), suggestion(word, valid));
}

/// Returns the words in reverse order, as CLI11 takes them. CLI11 honours "--" only before a command's first
/// file, so "--" is removed here, and a later word that looks like an option gets "./" in front.
std::vector<std::string> words_to_parse(std::vector<std::string> words) {
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  auto file = std::ranges::find(words, "--");
  if (file != words.end()) file = words.erase(file);
  for (; file != words.end(); ++file) {
    if (file->starts_with('-') && *file != "-") file->insert(0, "./");
  }
  return {words.rbegin(), words.rend()};
}

}  // namespace

Command::Command(CLI::App& app, const std::string& name, const std::string& summary,
                 const std::vector<std::string>& examples, Action& chosen, Action action)
    : command_(app.add_subcommand(name, summary)) {
  command_->footer("Examples:\n  " + joined(examples, "\n  "));
  command_->callback([&chosen, action = std::move(action)] { chosen = action; });
}

void Command::positional(const std::string& name, std::string& value, const std::string& help) {
  command_->add_option(name, value, help)->type_name(name)->group("Arguments")->required();
}

void Command::positionals(const std::string& name, std::vector<std::string>& values,
                          const std::string& help) {
  command_->add_option(name, values, help)->type_name(name + "...")->group("Arguments");
}

void Command::option(const std::string& names, const std::string& value_name, std::string& value,
                     const std::string& help) {
  // An empty value is usually an unset shell variable, and must not pass for the default.
  const auto store = [&value, names](const CLI::results_t& results) {
    value = results.back();
    if (value.empty()) throw bad_input("{}: its value is empty", names);
    return true;
  };
  command_->add_option(names, store, help)
      ->type_name(value_name)
      ->group(group_)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void Command::optional_value(const std::string& names, const std::string& value_name,
                             std::optional<std::string>& value, const std::string& help) {
  const auto store = [&value](const CLI::results_t& results) {
    value = results.back();
    return true;
  };
  command_->add_option(names, store, help)->type_name("[" + value_name + "]")->expected(0, 1)->group(group_);
}

void Command::repeatable(const std::string& names, const std::string& value_name,
                         std::vector<std::string>& values, const std::string& help) {
  command_->add_option(names, values, help + ". Repeatable")
      ->type_name(value_name)
      ->group(group_)
      ->allow_extra_args(false);
}

void Command::flag(const std::string& names, bool& value, const std::string& help) {
  command_->add_flag(names, value, help)->group(group_);
}

CommandInfo describe(const CLI::App& app) {
  CommandInfo command{app.get_name(), app.get_description(), std::string(trimmed(app.get_footer())), {}, {}};
  for (const CLI::Option* option : app.get_options()) {
    OptionInfo info{{},
                    option->get_items_expected_max() > 0 ? option->get_type_name() : "",
                    option->get_description(),
                    option->get_group()};
    for (const std::string& name : option->get_snames()) info.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) info.names.push_back("--" + name);
    command.options.push_back(info);
  }
  for (const CLI::App* each : app.get_subcommands(nullptr)) command.commands.push_back(describe(*each));
  return command;
}

namespace {

ExitStatus parse_and_run(std::vector<std::string> arguments, Session* session) {
  CLI::App app("Headless batch renderer for meshes and lighting studies", "headlight");
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "", "Print the version");
  app.footer(overview)->require_subcommand(0, 1);
  Action chosen;
  add_render_commands(app, chosen, session);
  // Declaring the other commands would take a twentieth of a small request to serve.
  const bool renders = !arguments.empty() && (arguments[0] == "render" || arguments[0] == "grid");
  for (const auto add :
       {add_bench_command, add_compare_command, add_check_command, add_info_command, add_serve_command,
        add_merge_command, add_devices_command, add_schema_command, add_generate_command}) {
    if (!renders) add(app, chosen);
  }
  try {
    app.parse(words_to_parse(std::move(arguments)));
  } catch (const CLI::CallForVersion&) {
    print_output("headlight " HEADLIGHT_VERSION "\n");
    return ExitStatus::done;
  } catch (const CLI::Success&) {
    print_output(help_text(describe(app.get_subcommands().empty() ? app : *app.get_subcommands()[0])));
    return ExitStatus::done;
  } catch (const CLI::ExtrasError&) {
    throw unknown_word(app);
  } catch (const CLI::ParseError& error) {
    throw bad_input("{}; see --help", error.what());
  }
  if (!chosen) {
    print_usage(help_text(describe(app)) + "\n");
    throw bad_input("give a command");
  }
  return chosen();
}

}  // namespace

int exit_code(ExitStatus status) {
  return interrupting_signal() != 0 ? 128 + interrupting_signal() : static_cast<int>(status);
}

ExitStatus run_command_line(std::vector<std::string> arguments, Session* session) {
  try {
    return parse_and_run(std::move(arguments), session);
  } catch (...) {
    const Error error = current_error();
    print_error(error.what());
    return error.status();
  }
}

}  // namespace headlight
