// headlight schema
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "format/write.hpp"

namespace headlight {

void add_schema_command(CLI::App& app, Action& chosen) {
  const Command command(app, "schema",
                        "Print the scene format as a JSON Schema, with every key's meaning and default",
                        {"headlight schema > scene.schema.json"}, chosen, [] {
                          print_output(schema_text());
                          return ExitStatus::done;
                        });
}

}  // namespace headlight
