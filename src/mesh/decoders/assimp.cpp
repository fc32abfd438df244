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
  return {std::from_range, std::span(first, property.mDataLength / sizeof(T))};
}

AssimpMaterial copy_material(const aiMaterial& material) {
  AssimpMaterial properties;
  for (const aiMaterialProperty* from : std::span(material.mProperties, material.mNumProperties)) {
    AssimpProperty to{from->mKey.C_Str(), from->mSemantic, from->mIndex, {}, {}};
    if (from->mType == aiPTI_Float) to.numbers = numbers_in<float>(*from);
    if (from->mType == aiPTI_Double) to.numbers = numbers_in<double>(*from);
    // An enumerator, such as the shading model, is kept as a buffer.
    if (from->mType == aiPTI_Integer || from->mType == aiPTI_Buffer)
      to.numbers = numbers_in<std::int32_t>(*from);
    if (from->mType == aiPTI_String) to.text = from->mData + sizeof(std::uint32_t);  // after its length
    properties.push_back(std::move(to));
  }
  return properties;
}

glm::vec3 to_glm(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

glm::dmat4 to_glm(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

AssimpMesh copy_mesh(const aiMesh& source) {
  AssimpMesh mesh;
  mesh.uv_sets.resize(AI_MAX_NUMBER_OF_TEXTURECOORDS);
  for (unsigned i = 0; i < source.mNumVertices; ++i) {
    mesh.positions.push_back(to_glm(source.mVertices[i]));
    if (source.HasNormals()) mesh.normals.push_back(to_glm(source.mNormals[i]));
    for (unsigned set = 0; set < mesh.uv_sets.size(); ++set) {
      if (source.HasTextureCoords(set)) mesh.uv_sets[set].emplace_back(to_glm(source.mTextureCoords[set][i]));
    }
    if (source.HasVertexColors(0)) {
      const aiColor4D& color = source.mColors[0][i];
      mesh.colors.emplace_back(color.r, color.g, color.b, color.a);
    }
  }
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    mesh.face_sizes.push_back(face.mNumIndices);
    mesh.corners.insert(mesh.corners.end(), face.mIndices, face.mIndices + face.mNumIndices);
  }
  for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      if (weight.mWeight > 0)
        mesh.influences.push_back({weight.mVertexId, static_cast<Index>(mesh.bones.size()), weight.mWeight});
    }
    mesh.bones.push_back({bone->mName.C_Str(), to_glm(bone->mOffsetMatrix)});
  }
  mesh.material = source.mMaterialIndex;
  return mesh;
}

/// The type of an entry differs between assimp's versions.
double number_in(const aiMetadata* metadata, std::string_view key, double fallback) {
  for (unsigned i = 0; metadata != nullptr && i < metadata->mNumProperties; ++i) {
    const aiMetadataEntry& entry = metadata->mValues[i];
    if (metadata->mKeys[i].C_Str() != key) continue;
    if (entry.mType == AI_BOOL) return *static_cast<const bool*>(entry.mData) ? 1 : 0;
    if (entry.mType == AI_INT32) return *static_cast<const std::int32_t*>(entry.mData);
    if (entry.mType == AI_FLOAT) return *static_cast<const float*>(entry.mData);
    if (entry.mType == AI_DOUBLE) return *static_cast<const double*>(entry.mData);
  }
  return fallback;
}

FbxSettings copy_settings(const aiMetadata* metadata) {
  FbxSettings settings;
  int row = 0;
  for (const std::string axis : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    settings.axes[row] = number_in(metadata, axis, row);
    settings.signs[row++] = number_in(metadata, axis + "Sign", 1);
  }
  settings.centimeters = number_in(metadata, "UnitScaleFactor", 1);
  return settings;
}

std::vector<AssimpNode> copy_nodes(const aiNode& root) {
  std::vector<AssimpNode> nodes;
  std::vector<std::pair<const aiNode*, Index>> waiting{{&root, no_index}};
  for (Index i = 0; i < waiting.size(); ++i) {
    const aiNode& node = *waiting[i].first;
    const bool visible =
        number_in(node.mMetaData, "Visibility", 1) > 0 && number_in(node.mMetaData, "Show", 1) > 0;
    nodes.push_back({node.mName.C_Str(),
                     waiting[i].second,
                     to_glm(node.mTransformation),
                     {node.mMeshes, node.mMeshes + node.mNumMeshes},
                     static_cast<std::uint8_t>(visible)});
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) waiting.emplace_back(child, i);
  }
  return nodes;
}

AssimpClip copy_clip(const aiAnimation& source) {
  const double ticks_a_second = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25;
  AssimpClip clip{source.mName.C_Str(), {}, static_cast<std::uint8_t>(source.mNumMorphMeshChannels > 0)};
  for (const aiNodeAnim* node : std::span(source.mChannels, source.mNumChannels)) {
    const auto add_channel = [&]<class Key>(Channel::Path path, const Key* keys, unsigned count) {
      AssimpChannel channel{node->mNodeName.C_Str(), path};
      for (const Key& key : std::span(keys, count)) {
        channel.seconds.push_back(key.mTime / ticks_a_second);
        channel.values.insert(channel.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
        if constexpr (std::is_same_v<Key, aiQuatKey>) channel.values.push_back(key.mValue.w);
      }
      clip.channels.push_back(std::move(channel));
    };
    add_channel(Channel::Path::translation, node->mPositionKeys, node->mNumPositionKeys);
    add_channel(Channel::Path::rotation, node->mRotationKeys, node->mNumRotationKeys);
    add_channel(Channel::Path::scale, node->mScalingKeys, node->mNumScalingKeys);
  }
  return clip;
}

std::string decode_with_assimp(std::string_view input) {
  // assimp's own validation is left out, since it refuses files over cameras and lights that are never drawn.
  constexpr unsigned steps = aiProcess_SortByPType | aiProcess_TransformUVCoords;
  const std::size_t dot = input.rfind('.');
  const std::string extension(input.substr(dot + 1));
  const aiScene* source =
      import_from_memory(input.data(), static_cast<unsigned>(dot), steps, extension.c_str());
  if (source == nullptr) {
    if (std::string_view(last_error()).contains("old format version"))
      throw bad_input("an FBX of version 6 or older cannot be read; export it again as FBX 2011 or later");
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
    scene.nodes = copy_nodes(*source->mRootNode);
  }
  for (const aiAnimation* clip : std::span(source->mAnimations, source->mNumAnimations))
    scene.clips.push_back(copy_clip(*clip));
  for (const aiCamera* camera : std::span(source->mCameras, source->mNumCameras))
    scene.cameras.emplace_back(camera->mName.C_Str());
  scene.fbx = copy_settings(source->mMetaData);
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
