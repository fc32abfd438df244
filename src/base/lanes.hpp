// Four numbers at once, in the vector types of GCC and Clang, for loops that they do not vectorise by
// themselves.
#pragma once

#include <cstdint>

namespace headlight {

using Float4 [[gnu::vector_size(16)]] = float;
using Int4 [[gnu::vector_size(16)]] = std::int32_t;
using Short8 [[gnu::vector_size(16)]] = std::int16_t;

template <class Lanes>
Lanes lane_max(Lanes a, Lanes b) {
  return a > b ? a : b;
}

inline Float4 lane_clamp(Float4 value, float low, float high) {
  const Float4 raised = lane_max(value, Float4{} + low);
  return raised < high ? raised : Float4{} + high;
}

inline float lane_sum(Float4 value) { return (value[0] + value[2]) + (value[1] + value[3]); }

inline Int4 truncated(Float4 value) { return __builtin_convertvector(value, Int4); }
inline Float4 as_floats(Int4 value) { return __builtin_convertvector(value, Float4); }

}  // namespace headlight
