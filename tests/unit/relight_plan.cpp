#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "format/read.hpp"
#include "render/relight/sharing.hpp"

namespace headlight {
namespace {

Scene scene_with(std::string_view patch = "{}") {
  Document document;
  patch_document(document, R"({"objects": [{"mesh": "sphere", "material": {"ks": 0.5}}], "lights": [{}]})",
                 {});
  patch_document(document, patch, {});
  return static_cast<const Scene&>(document);
}

SharedWork after_setting(std::string_view key, const Json& value, const Scene& before = scene_with()) {
  Scene after = before;
  set_by_key(after, key, value, {});
  return work_shared_by(before, after);
}

TEST_CASE("frames that differ in material values share a lighting pass") {
  CHECK(after_setting("ks", 0.1) == SharedWork::lighting_pass);
}

TEST_CASE("frames that differ in their lights or model share a G-buffer") {
  CHECK(after_setting("lights.0.intensity", 2) == SharedWork::gbuffer);
  CHECK(after_setting("lights.0.position", {1, 2, 3}) == SharedWork::gbuffer);
  CHECK(after_setting("lighting_model", "phong") == SharedWork::gbuffer);
}

TEST_CASE("a light that casts shadows may change colour but not move") {
  const Scene shadowed = scene_with(R"({"lights": [{"type": "point", "shadow": true}]})");
  CHECK(after_setting("lights.0.color", 0.5, shadowed) == SharedWork::gbuffer);
  CHECK(after_setting("lights.0.position", {7, 2, 3}, shadowed) == SharedWork::none);
}

TEST_CASE("any other difference shares nothing") {
  CHECK(after_setting("camera.fov", 20) == SharedWork::none);
  CHECK(after_setting("segments", 9) == SharedWork::none);
  CHECK(after_setting("opacity", 0.5) == SharedWork::none);
  CHECK(after_setting("uv_scale", 2) == SharedWork::none);
}

TEST_CASE("frames that cannot be relit share a pass over the meshes, if their lights are the same") {
  for (const char* patch : {R"({"shading_frequency": "gouraud"})", R"({"output": {"size": 4000}})"}) {
    CHECK(after_setting("ks", 0.1, scene_with(patch)) == SharedWork::mesh_pass);
    CHECK(after_setting("lights.0.intensity", 2, scene_with(patch)) == SharedWork::none);
  }
}

TEST_CASE("a frame of several tiles, or with glass, is drawn alone") {
  World world;
  world.materials.resize(1);
  CHECK(suits_a_group(scene_with(), world, 0));
  CHECK_FALSE(suits_a_group(scene_with(R"({"output": {"size": [4000, 10]}})"), world, 0));
  CHECK(can_draw_in_a_group(scene_with(), world));
  world.materials[0].glass = true;
  CHECK_FALSE(can_draw_in_a_group(scene_with(), world));
}

TEST_CASE("a feature that has not opted in is drawn in full") {
  std::vector<ResolvedMaterial> materials(2);
  materials[1].alpha = AlphaMode::mask;
  CHECK(can_relight(scene_with(), materials, true, 0));
  materials[1].alpha = AlphaMode::blend;
  CHECK(can_relight(scene_with(), materials, false, 0));
  CHECK_FALSE(can_relight(scene_with(), materials, true, 0));
  materials[1].wireframe = true;
  CHECK_FALSE(can_relight(scene_with(), materials, false, 0));
}

TEST_CASE("a G-buffer holds only the maps that are present and that the model reads") {
  std::vector<ResolvedMaterial> materials(1);
  materials[0].map_set = map_named("kd_map") | map_named("ks_map") | map_named("normal_map");
  CHECK(gbuffer_maps_for(materials, load_lighting_model(BuiltInModel::phong)->inputs()) ==
        (map_named("kd_map") | map_named("ks_map")));
  CHECK(gbuffer_maps_for(materials, load_lighting_model(BuiltInModel::pbr)->inputs()) == map_named("kd_map"));
}

}  // namespace
}  // namespace headlight
