#include "base/cpus.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

#include "base/text.hpp"

namespace headlight {
namespace {

/// CPUs allowed by one cgroup's folder, or 0 for no limit, which is "max" in v2 and -1 in v1.
int quota_in(const std::filesystem::path& folder) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<int>(std::ceil(quota / period)) : 0;
}

}  // namespace

int available_cpus() {
  cpu_set_t mask;
  int cpus = sched_getaffinity(0, sizeof(mask), &mask) == 0 ? CPU_COUNT(&mask) : 1;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split(line, ':');  // hierarchy, controllers (none in v2), path
    if (fields.size() < 3) continue;
    const auto controllers = split(fields[1], ',');
    const bool unified = fields[1].empty();
    if (!unified && !std::ranges::contains(controllers, "cpu")) continue;
    std::filesystem::path folder = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    for (const std::string_view name : split(fields[2], '/')) {  // every ancestor's quota applies too
      folder /= name;
      if (const int quota = quota_in(folder)) cpus = std::min(cpus, quota);
    }
  }
  return cpus;
}

}  // namespace headlight
