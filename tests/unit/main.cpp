#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "base/threads.hpp"

int main(int argc, char** argv) {
  headlight::start_thread_pool(4);
  return doctest::Context(argc, argv).run();
}
