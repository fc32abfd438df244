#include "render/occlusion/shared_occlusion.hpp"

#include "base/stopwatch.hpp"

namespace headlight {

SharedOcclusion::SharedOcclusion(OcclusionJob wanted)
    : job(std::move(wanted)), result([this] {
        const Stopwatch watch;
        Occlusion found = find_occlusion(job);
        unbilled_ms = watch.ms();
        return found;
      }) {}

std::shared_ptr<SharedOcclusion> share_occlusion(const Scene& scene, const World& world) {
  if (!scene.ambient_occlusion && scene.ground_shadow == 0) return nullptr;
  OcclusionJob job(scene, world);
  static std::mutex mutex;
  static std::vector<std::weak_ptr<SharedOcclusion>> held;
  const std::scoped_lock lock(mutex);
  std::erase_if(held, [](const auto& each) { return each.expired(); });
  for (const std::weak_ptr<SharedOcclusion>& each : held) {
    if (std::shared_ptr<SharedOcclusion> found = each.lock(); found && found->job == job) return found;
  }
  auto made = std::make_shared<SharedOcclusion>(std::move(job));
  held.push_back(made);
  return made;
}

}  // namespace headlight
