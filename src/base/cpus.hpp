// How many CPUs this process may really use.
#pragma once

namespace headlight {

/// The smaller of the affinity mask and the cgroup CPU quota, which `docker run --cpus` sets.
int available_cpus();

}  // namespace headlight
