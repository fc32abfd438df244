#include "plan/output_names.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"

namespace headlight {
namespace {

TEST_CASE("placeholders are filled in once, and doubled braces are braces") {
  CHECK(expand_template("{{{name}}}_{ks}.png", {{"name", "{ks}"}, {"ks", "0.5"}}).path == "{{ks}}_0.5.png");
}

TEST_CASE("a reference is named from the first folder that varies") {
  const OutputName name = expand_template("out/all/{path}/a.png", {{"path", "x/y"}});
  CHECK(name.namesake_in("golden") == "golden/x/y/a.png");
  CHECK(expand_template("out/a.png", {}).relative() == "a.png");
}

TEST_CASE("an unknown or unclosed placeholder is refused") {
  CHECK_THROWS_AS(expand_template("{nam}.png", {{"name", "a"}}), Error);
  CHECK_THROWS_AS(expand_template("{name.png", {{"name", "a"}}), Error);
}

TEST_CASE("a label stays one name, inside its folder") {
  CHECK(file_label("../a b/c") == ".._a_b_c");
  CHECK(file_label("..") == "__");
  CHECK(file_label("") == "_");
  CHECK(file_label("-1.5e+3") == "-1.5e+3");
  CHECK(file_label("größe") == "größe");
}

TEST_CASE("an input's path is counted from the root, and must be below it") {
  CHECK(path_below("/parts/./a/../b/c.d.stl", "/parts") == "b/c.d");
  CHECK_THROWS_AS(path_below("/parts-old/a.stl", "/parts"), Error);
}

}  // namespace
}  // namespace headlight
