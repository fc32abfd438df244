#include "gl/device.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace headlight {
namespace {

constexpr std::string_view software_advice =
    "For software rendering, install Mesa: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri";
constexpr std::string_view gpu_advice =
    "For an NVIDIA GPU, install the driver's EGL libraries; in Docker, pass --gpus all and set "
    "NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility. For AMD or Intel, give access to /dev/dri";

struct Candidate {
  std::string name;
  EGLenum platform = EGL_PLATFORM_DEVICE_EXT;
  EGLDeviceEXT device = nullptr;
  bool software = false;
  int rank = 0;         // `auto` tries the lowest first
  bool hidden = false;  // by CUDA_VISIBLE_DEVICES
};

template <class Function>
Function egl_function(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

constexpr int last_rank = 1 << 20;

Candidate describe(EGLDeviceEXT device) {
  const auto query_string = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  const auto text = [&](EGLint name) {
    const char* value = query_string(device, name);
    return std::string(value != nullptr ? value : "");
  };
  const auto has = [extensions = text(EGL_EXTENSIONS)](const char* name) {
    return extensions.contains(name);
  };
  Candidate candidate{"GPU", EGL_PLATFORM_DEVICE_EXT, device};
  if (has("EGL_MESA_device_software")) {
    candidate = {"Mesa software", EGL_PLATFORM_DEVICE_EXT, device, true, last_rank - 1};
  } else if (has("EGL_NV_device_cuda")) {
    // EGL lists every GPU, in its own order, but only those that CUDA may see have a CUDA number.
    EGLAttrib number = -1;
    const auto query = egl_function<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
    if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {  // asking starts CUDA, which is slow
      const bool names_none = *visible == '\0' || *visible == '-';
      candidate.hidden = names_none || query(device, EGL_CUDA_DEVICE_NV, &number) == EGL_FALSE || number < 0;
    }
    candidate.rank = candidate.hidden ? -1 : static_cast<int>(number) - last_rank;
    candidate.name = "NVIDIA GPU";
  }
  if (has("EGL_EXT_device_drm") && !text(EGL_DRM_DEVICE_FILE_EXT).empty())
    candidate.name += " " + text(EGL_DRM_DEVICE_FILE_EXT);
  return candidate;
}

std::vector<Candidate> find_candidates() {
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (const auto query = egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT"))
    query(devices.size(), devices.data(), &count);
  std::vector<Candidate> candidates;
  candidates.reserve(count + 1);
  for (EGLint i = 0; i < count; ++i) candidates.push_back(describe(devices[i]));
  candidates.push_back(
      {"the surfaceless platform", EGL_PLATFORM_SURFACELESS_MESA, nullptr, false, last_rank});
  return candidates;
}

void* display_of(const Candidate& candidate, const EGLAttrib* attributes = nullptr) {
  return eglGetPlatformDisplay(candidate.platform, candidate.device, attributes);
}

/// EGL gives the same display for the same arguments. But llvmpipe is both a device and the surfaceless
/// platform, and Mesa takes an empty list of attributes for another than none, which makes four.
std::vector<void*> other_software_displays(const std::vector<Candidate>& candidates,
                                           const Candidate& chosen) {
  const EGLAttrib empty_list = EGL_NONE;
  std::vector<void*> displays{EGL_NO_DISPLAY, display_of(chosen)};
  for (const Candidate& candidate : candidates) {
    if (!candidate.software && candidate.platform != EGL_PLATFORM_SURFACELESS_MESA) continue;
    for (void* display : {display_of(candidate), display_of(candidate, &empty_list)}) {
      if (!std::ranges::contains(displays, display)) displays.push_back(display);
    }
  }
  return {displays.begin() + 2, displays.end()};
}

OpenDevice open(const Candidate& candidate) {
  OpenDevice opened{std::make_unique<Context>(display_of(candidate)), {}, {}, {}};
  GLint major = 0;
  GLint minor = 0;
  glGetIntegerv(GL_MAJOR_VERSION, &major);
  glGetIntegerv(GL_MINOR_VERSION, &minor);
  const std::string renderer = current_renderer();
  opened.info = {renderer, fmt::format("{}.{}", major, minor),
                 candidate.software || renderer.contains("llvmpipe")};
  return opened;
}

bool has_gpu_files() {
  return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dri/renderD128", F_OK) == 0;
}

/// The folder in which Mesa makes its shader cache. It is empty if the user has no home.
fs::path cache_home() {
  for (const char* variable : {"MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"}) {
    if (const char* folder = std::getenv(variable)) return folder;
  }
  const char* home = std::getenv("HOME");
  return home != nullptr ? fs::path(home) / ".cache" : fs::path();
}

/// Whether Mesa could make its cache folder. Where it cannot, it complains on every run.
bool can_cache_shaders() {
  const fs::path folder = cache_home();
  return access((access(folder.c_str(), F_OK) == 0 ? folder : folder.parent_path()).c_str(), W_OK) == 0;
}

}  // namespace

void configure_driver(int cpus, bool compile_quickly) {
  // llvmpipe counts the machine's CPUs, not the quota. With 0 it draws on the calling thread.
  setenv("LP_NUM_THREADS", std::to_string(cpus > 1 ? cpus : 0).c_str(), 0);
  if (compile_quickly) setenv("GALLIVM_PERF", "nopt", 0);
  setenv("EGL_LOG_LEVEL", "fatal", 0);  // a device that fails is reported in our own words
  if (std::getenv("MESA_SHADER_CACHE_DIR") == nullptr && !can_cache_shaders())
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
}

bool shader_cache_is_new() {
  const auto exists = [](const char* name) { return access((cache_home() / name).c_str(), F_OK) == 0; };
  return std::getenv("MESA_SHADER_CACHE_DISABLE") == nullptr && !exists("mesa_shader_cache") &&
         !exists("mesa_shader_cache_db");  // its name in some releases from 24.2 on
}

std::vector<DeviceTrial> try_all_devices() {
  std::vector<DeviceTrial> trials;
  for (const Candidate& candidate : find_candidates()) {
    DeviceTrial& trial = trials.emplace_back();
    trial.name = candidate.name + (candidate.hidden ? " (hidden by CUDA_VISIBLE_DEVICES)" : "");
    try {
      trial.info = open(candidate).info;
    } catch (const Error& error) {
      trial.problem = error.what();
    }
  }
  return trials;
}

OpenDevice open_device(const std::string& choice) {
  const std::vector<Candidate> candidates = find_candidates();
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (!parse_number(choice) || choice == std::to_string(i)) order.push_back(i);
  }
  if (order.empty())
    throw system_failure("there is no device {}; \"headlight devices\" lists the {} that there are", choice,
                         candidates.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return candidates[i].rank; });

  const bool any_hidden = std::ranges::any_of(candidates, &Candidate::hidden);
  std::string tried;
  for (const std::size_t i : order) {
    const Candidate& candidate = candidates[i];
    if (choice == "software" && candidate.rank < last_rank - 1) continue;
    try {
      if (candidate.hidden && !parse_number(choice)) throw system_failure("hidden by CUDA_VISIBLE_DEVICES");
      if (candidate.software && choice == "gpu") throw system_failure("not a GPU");
      OpenDevice opened = open(candidate);
      if (choice == (opened.info.software ? "gpu" : "software"))
        throw system_failure("it is {}", opened.info.renderer);
      // NVIDIA's driver serves the surfaceless platform too, with whichever GPU it likes.
      if (any_hidden && candidate.device == nullptr && !opened.info.software && !parse_number(choice)) {
        throw system_failure("it may be a GPU that CUDA_VISIBLE_DEVICES hides");
      }
      if (choice == "auto" && opened.info.software && (!tried.empty() || has_gpu_files())) {
        opened.warning = fmt::format(
            "a GPU is visible but cannot be used, so this run draws in software.{} {}. "
            "--device software silences this.",
            tried, gpu_advice);
      }
      if (opened.info.software) opened.spare_displays = other_software_displays(candidates, candidate);
      return opened;
    } catch (const Error& error) {
      tried += fmt::format(" Device {}, {}: {}.", i, candidate.name, error.what());
    }
  }
  throw system_failure("no usable {} was found. Tried:{} {}", choice == "gpu" ? "GPU" : "OpenGL device",
                       tried, choice == "gpu" ? gpu_advice : software_advice);
}

}  // namespace headlight
