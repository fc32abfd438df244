// Running a decoder that a bad file can crash, in a process of its own.
//
// The helper is this same program started again, so it is found wherever the program is. (It cannot be a
// fork, which Mesa does not survive.) It is kept across files, and loads its library once. It forks a worker
// for each file, so that what one file does to memory cannot reach the next.
#pragma once

#include <string>

#include "base/packing.hpp"

namespace headlight {

/// The program's first argument when it is started as a helper. The second is the decoder's name.
constexpr std::string_view helper_option = "--decoder-process";

using DecodeFunction = std::string (*)(std::string_view input);

struct Decoder {
  const char* name;
  /// Runs once in the helper, and returns the function that its workers call. A worker can open no file.
  DecodeFunction (*load)();
};

struct DecoderLimits {
  std::uint64_t megabytes = 0;
  std::uint64_t cpu_seconds = 0;  // unlike wall time, this does not depend on how busy the machine is
};

/// Throws an Error if the decoder throws one, crashes or passes a limit. Safe on any thread.
std::string run_in_helper(const Decoder& decoder, std::string_view input, const DecoderLimits& limits);

/// As run_in_helper(), for a decoder that packs a T. Errors start with `file`.
template <class T>
T decode_in_helper(const Decoder& decoder, std::string_view input, const DecoderLimits& limits,
                   const std::string& file) {
  try {
    const std::string answer = run_in_helper(decoder, input, limits);
    std::string_view unread = answer;
    T value;
    unpack(unread, value);
    return value;
  } catch (const Error& error) {
    throw Error(error.status(), file + ": " + error.what());
  }
}

/// The helper's main function.
[[noreturn]] void serve_as_helper(const Decoder& decoder);

}  // namespace headlight
