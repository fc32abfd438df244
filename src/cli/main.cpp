#include <csignal>

#include "base/heap.hpp"
#include "cli/commands.hpp"
#include "image/tiff_decoder.hpp"
#include "mesh/decoders/decoders.hpp"

int main(int argc, char** argv) {
  using namespace headlight;
  for (const Decoder& decoder : {assimp_decoder, draco_decoder, tiff_decoder}) {
    if (argc == 3 && argv[1] == helper_option && std::string_view(argv[2]) == decoder.name)
      serve_as_helper(decoder);
  }
  prepare_heap();
  // A closed pipe or a file size limit is a failed write, with a message and a status like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  return exit_code(run_command_line({argv + 1, argv + argc}, nullptr));
}
