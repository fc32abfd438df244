// Finding and choosing an EGL device.
#pragma once

#include <string>
#include <vector>

#include "gl/context.hpp"

namespace headlight {

struct DeviceInfo {
  std::string renderer;
  std::string version;
  bool software = false;
};

/// Sets those of the driver's environment variables that the user has not, so no other thread may be at work.
/// `cpus` is how many each software context may use. With `compile_quickly` it takes a third less time to
/// compile, and a tenth or more longer to shade the same picture.
void configure_driver(int cpus, bool compile_quickly = false);

/// Whether Mesa is about to start a shader cache, as in a fresh container. Ask after configure_driver(), and
/// before a device is opened.
bool shader_cache_is_new();

/// One way to reach a driver, and what came of trying it.
struct DeviceTrial {
  std::string name;
  DeviceInfo info;
  std::string problem;  // empty if it works
};

/// Tries every device. Their order gives the numbers that --device takes.
std::vector<DeviceTrial> try_all_devices();

struct OpenDevice {
  std::unique_ptr<Context> context;  // current on the calling thread
  DeviceInfo info;
  std::vector<void*> spare_displays;  // for more contexts in software; each may turn out to be another device
  std::string warning;                // set if `auto` fell back to software although a GPU is visible
};

/// `choice` is auto, gpu, software or a number. The error lists what was tried and what to install.
OpenDevice open_device(const std::string& choice);

}  // namespace headlight
