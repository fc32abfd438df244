// Units of length, by the names that 3MF and COLLADA give them.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <string>

namespace headlight {

/// Each unit's name, and its length in meters.
inline constexpr auto length_units = std::to_array<std::pair<std::string_view, double>>({{"micron", 1e-6},
                                                                                         {"millimeter", 1e-3},
                                                                                         {"centimeter", 1e-2},
                                                                                         {"inch", 0.0254},
                                                                                         {"foot", 0.3048},
                                                                                         {"meter", 1}});

inline std::string unit_name(double meters) {
  for (const auto& [name, length] : length_units) {
    if (std::abs(meters / length - 1) < 1e-5) return std::string(name);
  }
  return fmt::format("{:.6g} meter", meters);
}

}  // namespace headlight
