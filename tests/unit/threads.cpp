#include "base/threads.hpp"

#include <doctest/doctest.h>

#include <atomic>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace headlight {
namespace {

TEST_CASE("ranges cover each item once, also when they are nested in jobs") {
  std::vector<int> visits(std::size_t{20} * 1001);
  JobGroup group(8);
  for (std::size_t job = 0; job < 20; ++job) {
    group.post([&, job] {
      parallel_ranges(1001, 64, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) ++visits[1001 * job + i];
      });
    });
  }
  group.wait();
  CHECK(visits == std::vector<int>(visits.size(), 1));
}

TEST_CASE("of several exceptions, that of the lowest index is rethrown") {
  const auto throw_from_seven = [](std::size_t index) {
    if (index == 7)
      std::this_thread::sleep_for(std::chrono::milliseconds(20));  // so that it is not the first
    if (index >= 7) throw std::runtime_error(std::to_string(index));
  };
  CHECK_THROWS_WITH(parallel_for(100, throw_from_seven), "7");
}

TEST_CASE("a group never has more unfinished jobs than its bound") {
  std::atomic<int> finished = 0;
  JobGroup group(2);
  for (int posted = 1; posted <= 30; ++posted) {
    group.post([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      ++finished;
    });
    CHECK(posted - finished <= 2);
  }
  group.wait();
  CHECK(finished == 30);
}

}  // namespace
}  // namespace headlight
