// assimp's import, run in the helper process, and its result copied out as plain values.
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>

#include <span>

#include "base/text.hpp"
#include "mesh/decoders/decoders.hpp"

namespace headlight {
namespace {

// The library is loaded by the helper alone. Linking it would add its start-up to every run.
decltype(&aiImportFileFromMemory) import_from_memory = nullptr;
decltype(&aiGetErrorString) last_error = nullptr;

template <class T>
std::vector<float> numbers_in(const aiMaterialProperty& property) {
  const auto* first = reinterpret_cast<const T*>(property.mData);
  return {first, first + property.mDataLength / sizeof(T)};
}

std::vector<AssimpProperty> copy_material(const aiMaterial& material) {
  std::vector<AssimpProperty> properties;
  for (const aiMaterialProperty* from : std::span(material.mProperties, material.mNumProperties)) {
    AssimpProperty to{from->mKey.C_Str(), from->mSemantic, from->mIndex, {}, {}};
    if (from->mType == aiPTI_Float || from->mType == aiPTI_Buffer) to.numbers = numbers_in<float>(*from);
    if (from->mType == aiPTI_Double) to.numbers = numbers_in<double>(*from);
    if (from->mType == aiPTI_Integer) to.numbers = numbers_in<std::int32_t>(*from);
    if (from->mType == aiPTI_String) to.text = from->mData + sizeof(std::uint32_t);  // after its length
    properties.push_back(std::move(to));
  }
  return properties;
}

glm::vec3 to_glm(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

AssimpMesh copy_mesh(const aiMesh& source) {
  AssimpMesh mesh;
  for (unsigned i = 0; i < source.mNumVertices; ++i) {
    mesh.positions.push_back(to_glm(source.mVertices[i]));
    if (source.HasNormals()) mesh.normals.push_back(to_glm(source.mNormals[i]));
    if (source.HasTextureCoords(0)) mesh.uv.emplace_back(to_glm(source.mTextureCoords[0][i]));
    if (source.HasVertexColors(0)) {
      const aiColor4D& color = source.mColors[0][i];
      mesh.colors.emplace_back(color.r, color.g, color.b, color.a);
    }
  }
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    mesh.face_sizes.push_back(face.mNumIndices);
    mesh.corners.insert(mesh.corners.end(), face.mIndices, face.mIndices + face.mNumIndices);
  }
  mesh.material = static_cast<int>(source.mMaterialIndex);
  return mesh;
}

std::vector<Instance> list_instances(const aiScene& scene) {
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

std::string decode_with_assimp(std::string_view input) {
  constexpr unsigned steps =
      aiProcess_ValidateDataStructure | aiProcess_SortByPType | aiProcess_TransformUVCoords;
  const std::size_t dot = input.rfind('.');
  const std::string extension(input.substr(dot + 1));
  const aiScene* source =
      import_from_memory(input.data(), static_cast<unsigned>(dot), steps, extension.c_str());
  if (source == nullptr) {
    const std::string name_in_memory = "$$$___magic___$$$." + extension;
    throw bad_input("{}", trimmed(replaced(last_error(), name_in_memory, "*." + extension)));
  }

  AssimpScene scene;
  for (const aiMaterial* material : std::span(source->mMaterials, source->mNumMaterials))
    scene.materials.push_back(copy_material(*material));
  for (const aiTexture* image : std::span(source->mTextures, source->mNumTextures)) {
    const std::size_t size = image->mHeight == 0 ? image->mWidth : 0;
    scene.images.push_back({image->mFilename.C_Str(), {reinterpret_cast<const char*>(image->pcData), size}});
  }
  if ((source->mFlags & AI_SCENE_FLAGS_INCOMPLETE) == 0) {
    for (const aiMesh* mesh : std::span(source->mMeshes, source->mNumMeshes))
      scene.meshes.push_back(copy_mesh(*mesh));
    scene.instances = list_instances(*source);
  }
  std::string packed;
  pack(scene, packed);
  return packed;  // the worker ends now, so the import need not be released
}

}  // namespace

DecodeFunction load_assimp() {
  void* library = dlopen(HEADLIGHT_ASSIMP_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw system_failure("this format needs {}, which could not be loaded; install assimp",
                         HEADLIGHT_ASSIMP_LIBRARY);
  }
  import_from_memory =
      reinterpret_cast<decltype(import_from_memory)>(dlsym(library, "aiImportFileFromMemory"));
  last_error = reinterpret_cast<decltype(last_error)>(dlsym(library, "aiGetErrorString"));
  return decode_with_assimp;
}

}  // namespace headlight
