#include "run/transforms_file.hpp"

#include "base/output_file.hpp"
#include "format/transforms.hpp"
#include "render/world/framing.hpp"

namespace headlight {

void write_transforms(const Plan& plan, const PlannedImage& planned, AssetLoader& loader, RunLog& log) {
  try {
    std::vector<TakenView> views;
    WorldBounds bounds;
    SharedLazy<LoadedFiles> loaded;  // held, so that the next frame finds the files in memory
    for (const PlannedImage& each : std::span(&planned, plan.input_of(planned.first).frames)) {
      const Scene scene = plan.scene(each.first);
      loaded = loader.request(scene);
      const World world = build_world(scene, loaded->get().assets);
      bounds.update(world);
      const View view = frame_view(with_files_own(scene, world).camera, world.framed, bounds.framed(),
                                   bounds.all(), frame_size(scene));
      if (view.orthographic)
        throw bad_input("{}: --transforms needs a perspective camera", plan.frame_name(each.first));
      views.push_back({each.output.path, view, frame_size(scene), world.first_file_to_world});
    }
    write_file(planned.transforms, transforms_text(planned.transforms, views));
  } catch (...) {
    log.fail(planned.first, 1, current_error());
  }
}

}  // namespace headlight
