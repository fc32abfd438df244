#include "gl/program.hpp"

#include <array>
#include <atomic>
#include <vector>

#include "base/error.hpp"

namespace headlight {
namespace {

std::atomic<std::size_t> programs_made = 0;

}  // namespace

Program::Program(const std::string& vertex_source, const std::string& fragment_source)
    : serial_(++programs_made), name_(glCreateProgram()) {
  std::array<char, 4096> log{};
  GLint good = GL_TRUE;
  for (const auto& [stage, source] :
       {std::pair{GL_VERTEX_SHADER, vertex_source.c_str()}, {GL_FRAGMENT_SHADER, fragment_source.c_str()}}) {
    if (good == GL_FALSE) break;
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &good);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(name_, shader);
    glDeleteShader(shader);  // it lives on with the program
  }
  if (good == GL_TRUE) {
    glLinkProgram(name_);
    glGetProgramiv(name_, GL_LINK_STATUS, &good);
    glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
  }
  if (good == GL_FALSE) {
    glDeleteProgram(name_);
    throw system_failure("{}", log.data());
  }
}

void Program::add_table(int rows, GLuint unit) {
  const std::vector<glm::vec4> zeros(rows, glm::vec4(0));
  table_rows_ = GlBuffer(glCreateBuffers);
  glNamedBufferStorage(table_rows_.name(), std::ssize(std::as_bytes(std::span(zeros))), zeros.data(),
                       GL_DYNAMIC_STORAGE_BIT);
  table_ = GlTexture(glCreateTextures, GL_TEXTURE_BUFFER);
  glTextureBuffer(table_.name(), GL_RGBA32F, table_rows_.name());
  table_unit_ = unit;
}

void Program::use() const {
  glUseProgram(name_);
  if (table_.name() != 0) glBindTextureUnit(table_unit_, table_.name());
}

void Program::set(const RowArray& array, std::span<const glm::vec4> rows) {
  set(array.uniform, rows);
  if (table_.name() == 0 || rows.empty()) return;
  glNamedBufferSubData(table_rows_.name(), array.start * GLintptr{sizeof(glm::vec4)},
                       std::ssize(std::as_bytes(rows)), rows.data());
}

GLint Program::location(const char* uniform) {
  const auto [entry, is_new] = locations_.try_emplace(uniform);
  if (is_new) entry->second = glGetUniformLocation(name_, uniform);
  return entry->second;
}

}  // namespace headlight
