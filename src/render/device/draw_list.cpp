#include "render/device/draw_list.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "base/hash.hpp"
#include "render/shader/packing.hpp"
#include "render/world/bounds.hpp"

namespace headlight {
namespace {

using enum Feature;

constexpr MapSet normal_map = map_named("normal_map");
constexpr MapSet coat_normal_map = map_named("clearcoat_normal_map");
constexpr MapSet alpha_maps = map_named("kd_map") | map_named("opacity_map");

bool lights_samples(Shader shader) {
  return shader == Shader::shade || shader == Shader::glass || shader == Shader::collect;
}

bool fills_gbuffer(Shader shader) { return shader == Shader::geometry || shader == Shader::store; }

bool shows_occlusion(Shader shader) { return lights_samples(shader) || fills_gbuffer(shader); }

bool is_drawn_by(Shader shader, const ResolvedMaterial& material) {
  if (!shows_occlusion(shader)) return true;
  if (material.is_translucent()) return makes_lists(shader);
  return material.glass ? shader == Shader::glass : shader == Shader::shade || shader == Shader::geometry;
}

/// The program for a primitive in a pass, with only the features and maps that the pass has a use for.
/// `wanted_maps` are those that multiply the inputs of the lighting.
ShaderVariant variant_for(const Frame& frame, const Primitive& primitive, Shader shader, MapSet wanted_maps) {
  const Scene& scene = frame.scene;
  const Mesh& mesh = *frame.world.meshes[primitive.placed].mesh;
  const ResolvedMaterial& material = frame.world.materials[primitive.material];
  const bool faces = mesh.topology == Topology::faces;
  const Frequency frequency = faces ? scene.shading_frequency : Frequency::phong;
  FeatureSet features =
      material_features(material, scene) |
      feature_if(material.vertex_colors && mesh.colors_encoded, encoded_colors) |
      feature_if(material.vertex_colors && mesh.colors_linear, linear_colors) |
      feature_if(frequency == Frequency::flat, flat) |
      feature_if(frequency != Frequency::phong && lights_samples(shader), lit_at_vertices) |
      feature_if(faces && scene.two_sided && primitive.side == Side::both, flip_back_faces) |
      feature_if(!faces, lines_or_points) |
      (mesh.topology == Topology::points ? feature_set(points, discards) : 0);
  const bool has_alpha = material.alpha != AlphaMode::ignore;
  const bool needs_normals = shader != Shader::shadow;
  const bool bumps = needs_normals && faces && frequency == Frequency::phong;
  if (fills_gbuffer(shader)) features &= ~feature_set(unlit_material, reflective);
  if (shader == Shader::layers || shader == Shader::shadow) {
    features &= feature_set(lines_or_points, points, discards, alpha_mask, alpha_blend, opacity_in_alpha) |
                feature_if(has_alpha, vertex_colors) |
                (material.wireframe ? feature_set(edges, wireframe) : 0) |
                (needs_normals ? feature_set(flat, flip_back_faces) : 0);
  }
  if (shader == Shader::shadow && (material.glass || material.faded))
    features |= feature_set(faded, discards);
  features |= feature_if((bumps && (material.map_set & (normal_map | coat_normal_map)) != 0) ||
                             (needs_normals && material.values.anisotropy),
                         tangents);
  const MapSet maps = (wanted_maps & ~(bumps ? 0 : coat_normal_map)) | (has_alpha ? alpha_maps : 0) |
                      (bumps ? normal_map : 0) |
                      ((features & feature_set(faded)) != 0 ? maps_of(fading_inputs) : 0);
  return {shader, features, 0, maps & material.map_set};
}

CornerNeeds corner_needs(const Frame& frame, const Primitive& primitive, const ShaderVariant& variant) {
  const Mesh& mesh = *frame.world.meshes[primitive.placed].mesh;
  const bool lacks_tangents = (variant.features & feature_set(tangents)) != 0 &&
                              mesh.vertices.tangents.empty() && !mesh.vertices.uv.empty() &&
                              mesh.topology == Topology::faces;
  const MeshOcclusion* sky =
      shows_occlusion(variant.shader) ? frame.occlusion.of_mesh(primitive.placed) : nullptr;
  const BoundMap* bumps =
      lacks_tangents ? frame.world.materials[primitive.material].find_map("normal_map") : nullptr;
  return {(variant.features & feature_set(flat)) != 0, (variant.features & feature_set(edges)) != 0,
          bumps != nullptr ? static_cast<int>(bumps->map.uv_set)
          : lacks_tangents ? 0
                           : -1,
          sky != nullptr && sky->by_corner};
}

MaterialBinding bind_material(ResourceCache& resources, const ResolvedMaterial& material,
                              const ShaderVariant& variant, bool srgb) {
  MaterialBinding binding{pack_material(material.values, variant.inputs, srgb), {}, {}, {}};
  Hash state;
  for (const auto& [row, texture, map] : material.maps) {
    if (!has_row(variant.maps, row)) continue;
    // Textures are stored top row first, so v is turned over.
    const glm::mat2x3 by_row = glm::transpose(map.transform);
    const std::array<glm::vec4, 2> uv_rows{{{by_row[0], map.uv_set}, {glm::vec3(0, 0, 1) - by_row[1], 0}}};
    const GLuint name =
        resources.texture({&texture, 1}, srgb && material_inputs[row].map.space == ColorSpace::srgb);
    const GLuint sampler = resources.sampler(map);
    std::uint8_t& slot = binding.slots[row];
    while (slot < binding.textures.size() &&
           (binding.textures[slot] != name || binding.samplers[slot] != sampler ||
            !std::equal(uv_rows.begin(), uv_rows.end(), &binding.uv_rows[std::size_t{2} * slot])))
      ++slot;
    if (slot < binding.textures.size()) continue;
    binding.uv_rows.append_range(uv_rows);
    binding.textures.push_back(name);
    binding.samplers.push_back(sampler);
    state.add_value(sampler).add_value(texture_state(texture->size, !texture->radiance.empty()));
  }
  binding.state = state.value();
  return binding;
}

/// In pixels. A point is about as wide as the spacing that the points would have on a surface of the mesh's
/// size.
double stroke_width(const Frame& frame, const Primitive& primitive, const glm::dmat4& to_view) {
  constexpr double all_edge =
      1e9;  // so a marker has its edges' colour all over, whatever the model and the term
  if (primitive.is_marker) return all_edge;
  const Mesh& mesh = *frame.world.meshes[primitive.placed].mesh;
  const double shorter_side = std::min(frame_size(frame.scene).x, frame_size(frame.scene).y);
  if (mesh.topology != Topology::points) return std::max(1.2, shorter_side / 600);
  if (primitive.point_size) return *primitive.point_size;
  const View& view = frame.view;
  const Mesh& cloud = mesh.without_strays ? *mesh.without_strays : mesh;
  const glm::dmat4 cloud_to_view = to_view * glm::inverse(mesh.to_file) * cloud.to_file;
  const double radius = cloud.radius * glm::length(glm::dvec3(cloud_to_view[0]));
  const double across =
      2 * radius * view.focal.y / (view.orthographic ? 1 : std::max(-cloud_to_view[3].z, radius));
  const double largest = std::max(shorter_side / 36, 3.0);
  return radius > 0 ? std::clamp(1.3 * across / std::sqrt(mesh.indices.size()), 1.5, largest) : largest;
}

DrawUniforms uniforms_for(const Frame& frame, const Primitive& primitive, Shader shader,
                          const glm::dmat4& world_to_view, int antialias) {
  const PlacedMesh& placed = frame.world.meshes[primitive.placed];
  const glm::dmat4 to_view = world_to_view * placed.to_world;
  DrawUniforms uniforms;
  uniforms.stroke = static_cast<float>(antialias * stroke_width(frame, primitive, to_view));
  if (shader == Shader::shadow) return uniforms;  // without the camera, so that a map outlasts a move of it
  uniforms.mesh_scale = static_cast<float>(mean_scale(placed.to_world) / mean_scale(placed.mesh->to_file));
  uniforms.normal_sign = primitive.side == Side::back ? -1 : 1;
  uniforms.to_view = glm::scale(glm::dmat4(1), glm::dvec3(1.0 / frame.unit)) * to_view;
  uniforms.normal_to_view = uniforms.normal_sign * glm::mat3(normal_matrix(to_view));
  uniforms.number = shader == Shader::layers ? primitive.group : static_cast<unsigned>(primitive.material);
  return uniforms;
}

}  // namespace

std::uint64_t DrawList::hash() const {
  Hash hash;
  for (const Draw& draw : draws) {
    hash.add_value(draw.program->serial())
        .add_value(draw.vertex_array)
        .add_value(draw.uniforms)
        .add_value(draw.placed->to_world);
    hash.add_value(std::array{draw.range.first, draw.range.count, draw.range.primitive->material,
                              static_cast<std::size_t>(draw.range.side)});
  }
  for (const auto& [index, material] : materials)
    hash.add_items(material.rows)
        .add_items(material.uv_rows)
        .add_items(material.textures)
        .add_items(material.samplers);
  return hash.value();
}

std::vector<DrawRange> list_ranges(const Frame& frame, Shader shader) {
  const glm::dmat4 world_to_view = glm::inverse(frame.view.camera_to_world);
  std::vector<DrawRange> ranges;
  for (const Primitive& primitive : frame.world.primitives) {
    if (primitive.is_marker && (shader == Shader::shadow || shader == Shader::layers)) continue;
    Side side = primitive.side;
    if (shader == Shader::shadow) {  // both sides block light, and one draw does for both
      if (side == Side::back) continue;
      side = Side::both;
    } else if (primitive.hides_its_back &&
               least_depth(frame.world.meshes[primitive.placed], world_to_view) > frame.view.near) {
      if (side == Side::back) continue;
      side = Side::front;
    }
    const bool unshared = corner_needs(frame, primitive, variant_for(frame, primitive, shader, 0)).any();
    ranges.push_back({&primitive, side, unshared, primitive.part->first, primitive.part->count});
  }
  return ranges;
}

DrawList prepare_draws(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                       Shader shader, MapSet gbuffer_maps) {
  const InputSet lit_inputs =
      lights_samples(shader) ? lighting.shaders.model->inputs() | inputs_read_by(Reader::lighting) : 0;
  const InputSet inputs = lit_inputs | inputs_read_by(Reader::coverage) |
                          (shader != Shader::shadow ? inputs_read_by(Reader::normal) : 0);
  const MapSet wanted_maps = maps_of(lit_inputs) | gbuffer_maps |
                             ((lit_inputs & input_named("clearcoat")) != 0 ? coat_normal_map : 0);
  const glm::dmat4 world_to_view = glm::inverse(frame.view.camera_to_world);
  DrawList list{shader};
  const auto add_draw = [&](const DrawRange& range, const Primitive& primitive) {
    ShaderVariant variant = variant_for(frame, primitive, shader, wanted_maps);
    const ResolvedMaterial& resolved = frame.world.materials[primitive.material];
    variant.inputs = (inputs | ((variant.features & feature_set(faded)) != 0 ? fading_inputs : 0)) &
                     inputs_given_by(resolved.values);
    variant.features |= feature_if(tile.behind_glass && shader == Shader::collect, behind_glass) |
                        group_features(frame.places(), frame.same_body_colors);
    variant.gbuffer_maps = gbuffer_maps;
    if (range.side == Side::front) variant.features &= ~feature_set(flip_back_faces);
    const auto [material, is_new] = list.materials.try_emplace(primitive.material);
    if (is_new) material->second = bind_material(device.resources, resolved, variant, frame.world.srgb);
    if (is_new && frame.places() > 1)
      material->second.rows = pack_by_place(frame.group, primitive.material, variant.inputs);
    variant.samplers = material->second.slots;

    const PlacedMesh& placed = frame.world.meshes[primitive.placed];
    const DeviceMesh& mesh =
        device.resources.mesh(placed.mesh, corner_needs(frame, primitive, variant), !tile.culled);
    Program& program = device.programs.get(lighting.shaders, variant);
    list.draws.push_back({range, &placed, &program, mesh.array.name(),
                          tile.culled ? device.culled_indices.name() : mesh.indices.name(),
                          uniforms_for(frame, primitive, shader, world_to_view, tile.antialias)});
    if (shows_occlusion(shader))
      list.draws.back().sky = frame.occlusion.buffer(primitive.placed, range.unshared);
    list.states.push_back(lighting.state_with(program, material->second.state + mesh.buffers.size()));
  };
  device.upload(frame.times, [&] {
    for (const DrawRange& range : tile.ranges) {
      if (range.count > 0 && is_drawn_by(shader, frame.world.materials[range.primitive->material]))
        add_draw(range, *range.primitive);
    }
  });
  return list;
}

}  // namespace headlight
