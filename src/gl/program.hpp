// A linked shader program, and its uniforms by name.
#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "gl/handles.hpp"

namespace headlight {

/// A uniform array of vec4, and its first row in the program's table.
struct RowArray {
  const char* uniform;
  int start;
};

class Program {
 public:
  /// Throws an Error whose message is the compiler's log.
  Program(const std::string& vertex_source, const std::string& fragment_source);
  ~Program() { glDeleteProgram(name_); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Gives it a buffer texture at `unit`, which holds a copy of each RowArray that is set.
  void add_table(int rows, GLuint unit);

  void use() const;

  /// Unlike its address and its OpenGL name, this is never given to a later program.
  [[nodiscard]] std::size_t serial() const { return serial_; }

  /// -1, which OpenGL ignores, if the program has no use for it.
  [[nodiscard]] GLint find_uniform(const std::string& name) const {
    return glGetUniformLocation(name_, name.c_str());
  }

  // These set the program in use. `uniform` is a string literal; one that the program lacks is ignored.
  void set(const char* uniform, unsigned value) { glUniform1ui(location(uniform), value); }
  void set(const char* uniform, float value) { glUniform1f(location(uniform), value); }
  void set(const char* uniform, const glm::vec4& value) { set(uniform, std::span(&value, 1)); }
  void set(const char* uniform, const glm::mat3& value) {
    glUniformMatrix3fv(location(uniform), 1, GL_FALSE, &value[0][0]);
  }
  void set(const char* uniform, std::span<const glm::vec4> values) {
    if (!values.empty()) glUniform4fv(location(uniform), static_cast<GLsizei>(values.size()), &values[0][0]);
  }
  void set(const RowArray& array, std::span<const glm::vec4> rows);

 private:
  GLint location(const char* uniform);

  std::size_t serial_;
  GLuint name_;
  GlBuffer table_rows_;
  GlTexture table_;
  GLuint table_unit_ = 0;
  std::unordered_map<const char*, GLint> locations_;
};

}  // namespace headlight
