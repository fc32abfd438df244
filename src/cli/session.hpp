// What `serve` keeps from one request to the next.
#pragma once

#include "run/kept_files.hpp"
#include "run/render_workers.hpp"

namespace headlight {

struct Session {
  KeptFiles files;
  std::optional<RenderWorkers> workers;
};

}  // namespace headlight
