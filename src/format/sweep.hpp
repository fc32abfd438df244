// Sweeps: from what is typed to axes of labelled steps.
#pragma once

#include "format/document.hpp"

namespace headlight {

struct Step {
  std::string label;
  RawValue value;  // what the timings record: the swept value, or a case's label
  Settings settings;
};

struct Axis {
  std::string name;
  std::vector<Step> steps;
  Origin origin;
};

/// From --sweep's KEY=VALUES.
Sweep parse_sweep(std::string_view argument);

/// `count` azimuths round the full circle.
Sweep turntable_sweep(int count);

/// `count` views, spread evenly over the band between two elevations, or with a seed at random.
Sweep views_sweep(int count, glm::dvec2 elevations, std::optional<std::uint64_t> seed);

/// Replaces the axis on the same key, or else adds one.
void add_sweep(std::vector<Sweep>& sweeps, const Sweep& sweep);

/// Checks the sweeps' shapes, names and the limit on frames before it builds any step.
std::vector<Axis> expand(const std::vector<Sweep>& sweeps);

void apply_step(Scene& scene, const Axis& axis, std::size_t step);

}  // namespace headlight
