#include "run/transforms_file.hpp"

#include <algorithm>
#include "base/output_file.hpp"
#include "format/transforms.hpp"
#include "output/layers.hpp"
#include "render/world/bounds.hpp"

namespace headlight {

void write_transforms(const Plan& plan, const PlannedImage& planned, AssetLoader& loader, RunLog& log) {
  try {
    std::vector<TakenView> views;
    WorldBounds bounds;
    SharedLazy<LoadedFiles> loaded;  // held, so that the next frame finds the files in memory
    for (const PlannedImage& each : std::span(&planned, plan.input_of(planned.first).frames)) {
      if (log.stopping()) return;
      const Scene scene = plan.scene(each.first);
      loaded = loader.request(scene);
      const World world = build_world(scene, loaded->get().assets);
      bounds.update(world);
      const View view = bounds.view(with_files_own(scene, world));
      if (view.orthographic)
        throw bad_input("{}: --transforms needs a perspective camera", plan.frame_name(each.first));
      const bool has_depth = std::ranges::count(scene.output.layers, Layer::depth) > 0;
      Scene only_depth;
      only_depth.output.layers = {Layer::depth};
      views.push_back({each.output.path, has_depth ? layer_paths(each.output.path, only_depth)[0] : "", view,
                       frame_size(scene), world.first_file_to_world});
    }
    write_file(planned.transforms, transforms_text(planned.transforms, views));
  } catch (...) {
    log.fail(planned.first, 1, current_error());
  }
}

}  // namespace headlight
