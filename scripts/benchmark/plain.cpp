// The benchmark's baseline: what a competent engineer writes in an afternoon with the same libraries.
// One context, assimp, one forward pass a frame, 2 x 2 supersampling, stock stb_image_write.
// Usage: plain single|grid|turntable|thumbs OUT_DIR MESH...
#define GL_GLEXT_PROTOTYPES
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stb/stb_image_write.h>

#include <array>
#include <assimp/Importer.hpp>
#include <filesystem>
#include <glm/gtc/matrix_transform.hpp>
#include <span>
#include <string>
#include <vector>

namespace {

constexpr const char* vertex_source = R"(#version 450
layout(location=0) in vec3 p; layout(location=1) in vec3 n;
layout(location=0) uniform mat4 view; layout(location=1) uniform mat4 projection;
out vec3 P, N;
void main() { P = (view * vec4(p, 1)).xyz; N = mat3(view) * n; gl_Position = projection * vec4(P, 1); })";
constexpr const char* fragment_source = R"(#version 450
in vec3 P, N; layout(location=2) uniform vec2 gloss; out vec4 color;
void main() {
  vec3 n = normalize(N), l = normalize(vec3(2, 2, 0) - P), h = normalize(l - normalize(P));
  float d = max(dot(n, l), 0), s = d > 0 ? pow(max(dot(n, h), 0), gloss.y) : 0;
  color = vec4(.1 + vec3(.6, .2, .2) * d + gloss.x * s, 1);
})";

/// On the first device that works, which is a GPU if there is one.
void start_gl() {
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(16, devices.data(),
                                                                                       &count);
  EGLDisplay display = nullptr;
  for (EGLDeviceEXT device : std::span(devices).first(count)) {
    display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) break;
  }
  eglBindAPI(EGL_OPENGL_API);
  const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, version.data()));
  const GLuint program = glCreateProgram();
  for (auto [stage, source] :
       {std::pair{GL_VERTEX_SHADER, vertex_source}, {GL_FRAGMENT_SHADER, fragment_source}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  glEnable(GL_DEPTH_TEST);
}

GLuint target(int side) {
  GLuint frame = 0;
  glCreateFramebuffers(1, &frame);
  for (auto [format, attachment] :
       {std::pair{GL_RGBA8, GL_COLOR_ATTACHMENT0}, {GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT}}) {
    GLuint buffer = 0;
    glCreateRenderbuffers(1, &buffer);
    glNamedRenderbufferStorage(buffer, format, side, side);
    glNamedFramebufferRenderbuffer(frame, attachment, GL_RENDERBUFFER, buffer);
  }
  return frame;
}

/// Returns the number of indices.
GLsizei upload(const char* path, const std::array<GLuint, 3>& buffers) {
  Assimp::Importer importer;
  const aiMesh* mesh =
      importer
          .ReadFile(path, aiProcess_Triangulate | aiProcess_DropNormals | aiProcess_JoinIdenticalVertices)
          ->mMeshes[0];
  std::vector<unsigned> indices;
  std::vector<aiVector3D> normals(mesh->mNumVertices);
  for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
    const unsigned* i = face.mIndices;
    const aiVector3D* p = mesh->mVertices;
    const aiVector3D normal = (p[i[1]] - p[i[0]]) ^ (p[i[2]] - p[i[0]]);
    for (int k = 0; k < 3; ++k) {
      indices.push_back(i[k]);
      normals[i[k]] += normal;
    }
  }
  for (int slot = 0; slot < 2; ++slot) {
    glBindBuffer(GL_ARRAY_BUFFER, buffers[slot]);
    glBufferData(GL_ARRAY_BUFFER, 12L * mesh->mNumVertices, slot == 1 ? normals.data() : mesh->mVertices,
                 GL_STATIC_DRAW);
    glEnableVertexAttribArray(slot);
    glVertexAttribPointer(slot, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  }
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[2]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, 4 * std::ssize(indices), indices.data(), GL_STATIC_DRAW);
  return static_cast<GLsizei>(indices.size());
}

void set_camera(float azimuth) {
  const glm::vec3 eye = 3.6F * glm::vec3(std::sin(glm::radians(azimuth)), 0, std::cos(glm::radians(azimuth)));
  const glm::mat4 view = glm::lookAt(eye, glm::vec3(0), glm::vec3(0, 1, 0));
  const glm::mat4 projection = glm::perspective(glm::radians(45.F), 1.F, .1F, 100.F);
  glUniformMatrix4fv(0, 1, GL_FALSE, &view[0][0]);
  glUniformMatrix4fv(1, 1, GL_FALSE, &projection[0][0]);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string job = argv[1];
  const std::filesystem::path out = argv[2];
  const bool grid = job == "grid";
  const bool turntable = job == "turntable";
  const int size = job == "single" ? 1024 : turntable ? 512 : 256;
  const int side = grid ? 8 * size : size;
  std::filesystem::create_directories(out);

  start_gl();
  std::array<GLuint, 3> buffers{};
  glGenBuffers(3, buffers.data());
  const GLuint large = target(2 * size);
  const GLuint small = target(size);
  glViewport(0, 0, 2 * size, 2 * size);
  glClearColor(0, 0, 0, 1);
  glPixelStorei(GL_PACK_ROW_LENGTH, side);
  stbi_flip_vertically_on_write(1);
  std::vector<unsigned char> pixels(4L * side * side);

  for (const char* mesh : std::span(argv, argc).subspan(3)) {
    const GLsizei indices = upload(mesh, buffers);
    for (int i = 0, count = grid ? 64 : turntable ? 120 : 1; i < count; ++i) {
      const int row = i / 8;
      const int column = i % 8;
      set_camera(turntable ? 3.F * static_cast<float>(i) : 0);
      glUniform2f(2, grid ? static_cast<float>(row + 1) / 8 : .5F,
                  static_cast<float>(grid ? 1 << column : 32));
      glBindFramebuffer(GL_FRAMEBUFFER, large);
      glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
      glDrawElements(GL_TRIANGLES, indices, GL_UNSIGNED_INT, nullptr);
      glBlitNamedFramebuffer(large, small, 0, 0, 2 * size, 2 * size, 0, 0, size, size, GL_COLOR_BUFFER_BIT,
                             GL_LINEAR);
      glBindFramebuffer(GL_FRAMEBUFFER, small);
      const long offset = grid ? 4L * size * ((7 - row) * side + column) : 0;
      glReadPixels(0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data() + offset);
      if (grid && i < 63) continue;
      const std::string name =
          grid ? "grid"
               : std::filesystem::path(mesh).stem().string() + "-" + std::to_string(10000 + i).substr(1);
      stbi_write_png((out / (name + ".png")).c_str(), side, side, 4, pixels.data(), 0);
    }
  }
}
