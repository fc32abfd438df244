#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "base/input_file.hpp"
#include "run/run.hpp"

namespace headlight {
namespace {

struct Sheet {
  std::string bytes;
  double compile_ms = 0;
};

/// The default grid of a shape. The test's working directory is a scratch folder.
Sheet draw_grid(const std::string& shape, RenderWorkers& workers, KeptFiles& kept) {
  Request request;
  request.grid = request.no_timings = true;
  request.inputs = {shape};
  request.output = "unit-test-grid.png";
  Plan plan = make_plan(request);
  const RunResult result = run_plan(plan, workers, &kept, {[](auto&&) {}, [](auto&&...) {}});
  REQUIRE(result.count(Status::ok) == plan.frames);
  Sheet sheet{read_regular_file(request.output)};
  fs::remove(request.output);
  for (const StepTime& step : result.setup) sheet.compile_ms += step.name == "compile" ? step.ms : 0;
  return sheet;
}

TEST_CASE("workers keep their shaders for the next plan, and nothing that would change its picture") {
  RenderWorkers workers("auto");
  KeptFiles kept;
  const Sheet first = draw_grid("sphere", workers, kept);
  const Sheet other = draw_grid("torus", workers, kept);
  const Sheet again = draw_grid("sphere", workers, kept);
  CHECK((first.bytes == again.bytes));
  CHECK((first.bytes != other.bytes));
  CHECK(first.compile_ms > 0);
  CHECK(again.compile_ms == 0);
}

}  // namespace
}  // namespace headlight
