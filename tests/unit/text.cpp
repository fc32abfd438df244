#include "base/text.hpp"

#include <doctest/doctest.h>

namespace headlight {
namespace {

TEST_CASE("a number has at most one sign") {
  CHECK(parse_number("+5") == 5);
  CHECK(parse_number("-5") == -5);
  CHECK_FALSE(parse_number("+-5"));
}

TEST_CASE("an excerpt ends between two characters") {
  for (const std::size_t before : {57, 58, 59}) {
    const std::string start(before, 'a');
    CHECK(excerpt(start + "\U0001F600 and more") == '"' + start + "...\"");
  }
}

}  // namespace
}  // namespace headlight
