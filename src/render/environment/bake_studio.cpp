// A step of the build: bake_studio FILE. Prefiltering the studio would take as long as all the rest of a
// thumbnail, so it is done here, and the atlas is built into the program.
#include <fstream>

#include "render/environment/prefilter.hpp"
#include "render/environment/studio.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): any failure is to stop the build
int main(int argc, char** argv) {
  using namespace headlight;
  if (argc != 2) return 2;
  std::ofstream file(argv[1], std::ios::binary);
  return file << prefilter({std::make_shared<Texture>(studio_image())}, false) << std::flush ? 0 : 1;
}
