// FBX, COLLADA, 3MF and 3DS, through assimp's C interface.
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>

#include <glm/gtc/type_ptr.hpp>
#include <mutex>
#include <span>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "mesh/readers/companion.hpp"
#include "mesh/readers/readers.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

/// Loaded on first use: linking it would add its start-up to every run that never needs it.
struct Library {
  void* handle = dlopen(HEADLIGHT_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);

  template <class Function>
  Function* find(const char* name) const {
    void* symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (symbol == nullptr) {
      throw system_failure("this format needs {}, which could not be loaded; install assimp",
                           HEADLIGHT_ASSIMP_LIBRARY);
    }
    return reinterpret_cast<Function*>(symbol);
  }

  decltype(&aiImportFile) import_file = find<decltype(aiImportFile)>("aiImportFile");
  decltype(&aiReleaseImport) release = find<decltype(aiReleaseImport)>("aiReleaseImport");
  decltype(&aiGetErrorString) last_error = find<decltype(aiGetErrorString)>("aiGetErrorString");
  decltype(&aiGetMaterialFloatArray) floats =
      find<decltype(aiGetMaterialFloatArray)>("aiGetMaterialFloatArray");
  decltype(&aiGetMaterialString) text = find<decltype(aiGetMaterialString)>("aiGetMaterialString");
};

const Library& library() {
  static const Library instance;
  return instance;
}

glm::vec3 to_glm(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

std::optional<Map> read_map(const aiScene& scene, const aiMaterial& source, aiTextureType type,
                            const std::string& path) {
  aiString typed;
  if (library().text(&source, AI_MATKEY_TEXTURE(type, 0), &typed) != AI_SUCCESS || typed.length == 0)
    return std::nullopt;
  for (unsigned i = 0; i < scene.mNumTextures; ++i) {
    const aiTexture& texture = *scene.mTextures[i];
    const bool named = typed == texture.mFilename || typed.C_Str() == fmt::format("*{}", i);
    if (named && texture.mHeight == 0)
      return embedded_map(path, i, {reinterpret_cast<const char*>(texture.pcData), texture.mWidth});
  }
  return companion_map(path, typed.C_Str());
}

Material read_material(const aiScene& scene, const aiMaterial& source, const std::string& path) {
  const auto value = [&](const char* key, unsigned type, unsigned index) -> std::optional<glm::dvec4> {
    glm::vec4 values(1);
    unsigned count = 4;
    if (library().floats(&source, key, type, index, &values[0], &count) != AI_SUCCESS) return std::nullopt;
    return glm::max(glm::dvec4(values), 0.0);
  };
  Material material;
  material.kd_map = read_map(scene, source, aiTextureType_DIFFUSE, path);
  material.ks_map = read_map(scene, source, aiTextureType_SPECULAR, path);
  material.ke_map = read_map(scene, source, aiTextureType_EMISSIVE, path);
  material.normal_map = read_map(scene, source, aiTextureType_NORMALS, path);
  // In these formats a texture replaces the colour.
  if (const auto kd = value(AI_MATKEY_COLOR_DIFFUSE); kd && !material.kd_map) material.kd.set({*kd});
  if (const auto ke = value(AI_MATKEY_COLOR_EMISSIVE); ke && !material.ke_map) material.ke.set({*ke});
  if (const auto opacity = value(AI_MATKEY_OPACITY); opacity && opacity->x > 0)
    material.opacity.set(std::min(opacity->x, 1.0));
  if (const auto shininess = value(AI_MATKEY_SHININESS); shininess && shininess->x >= 1) {
    const double strength = value(AI_MATKEY_SHININESS_STRENGTH).value_or(glm::dvec4(1)).x;
    material.shininess.set(shininess->x);
    if (const auto ks = value(AI_MATKEY_COLOR_SPECULAR)) material.ks.set({*ks * strength});
  }
  derive_pbr_values(material);
  return material;
}

/// Stands in for a scanner where a check needs something to blame.
struct Blame {
  const std::string& path;
  [[noreturn]] void fail(std::string_view problem) const { throw bad_input("{}: {}", path, problem); }
};

RawMesh read_mesh(const aiMesh& source, const Blame& blame) {
  RawMesh mesh;
  for (unsigned i = 0; i < source.mNumVertices; ++i) {
    mesh.add_position(checked_position(to_glm(source.mVertices[i]), blame));
    if (source.HasNormals()) mesh.vertices.normals.push_back(to_glm(source.mNormals[i]));
    if (source.HasTextureCoords(0)) mesh.vertices.uv.emplace_back(to_glm(source.mTextureCoords[0][i]));
    if (source.HasVertexColors(0)) {
      const aiColor4D& color = source.mColors[0][i];
      mesh.vertices.colors.emplace_back(color.r, color.g, color.b, color.a);
    }
  }
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {  // all of one kind, by SortByPType
    for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
      mesh.faces.corners.push_back(checked_index(index, source.mNumVertices, blame));
    }
    if (face.mNumIndices >= 3) {
      mesh.faces.close_face(face.mNumIndices);
    } else {
      mesh.topology = face.mNumIndices == 2 ? Topology::lines : Topology::points;
    }
  }
  mesh.runs = {{0, static_cast<int>(source.mMaterialIndex)}};
  return mesh;
}

std::vector<Instance> read_instances(const aiScene& scene) {
  std::vector<Instance> instances;
  std::vector<std::pair<const aiNode*, glm::dmat4>> nodes{{scene.mRootNode, glm::dmat4(1)}};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const aiNode& node = *nodes[i].first;
    const aiMatrix4x4& m = node.mTransformation;
    const glm::dmat4 world = nodes[i].second * glm::dmat4(m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2,
                                                          m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4);
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) instances.push_back({mesh, world});
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) nodes.emplace_back(child, world);
  }
  return instances;
}

}  // namespace

RawModel read_with_assimp(const MeshFile& file) {
  static std::mutex one_error_string;
  std::unique_lock lock(one_error_string);
  constexpr unsigned steps =
      aiProcess_ValidateDataStructure | aiProcess_SortByPType | aiProcess_TransformUVCoords;
  const std::unique_ptr<const aiScene, decltype(&aiReleaseImport)> scene(
      library().import_file(file.path.c_str(), steps), library().release);
  if (!scene) throw bad_input("{}: {}", file.path, library().last_error());
  lock.unlock();

  RawModel model;
  for (const aiMaterial* material : std::span(scene->mMaterials, scene->mNumMaterials)) {
    model.materials.push_back(read_material(*scene, *material, file.path));
  }
  if (file.names_only || (scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE) != 0) return model;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes))
    model.meshes.push_back(read_mesh(*mesh, {file.path}));
  model.instances = read_instances(*scene);
  return model;
}

}  // namespace headlight
