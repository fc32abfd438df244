#include "render/passes/transparency.hpp"

#include "base/error.hpp"
#include "gl/context.hpp"

namespace headlight {
namespace {

// As shaders/fragment_lists.glsl lays them out.
constexpr std::size_t count_word = 0;
constexpr std::size_t unfinished_word = 1;
constexpr std::size_t header_words = 2;
constexpr std::size_t node_bytes = 16;

constexpr std::size_t most_fragments =
    (std::size_t{1} << 27) / node_bytes;  // the buffer that every driver allows

Error too_many_layers() {
  return bad_input(
      "too many translucent surfaces lie behind one another, past the limit that this device can sort; raise "
      "their opacity");
}

void make_room(GlBuffer& buffer, GLuint binding, std::size_t bytes) {
  buffer = GlBuffer(glCreateBuffers);
  glNamedBufferStorage(buffer.name(), static_cast<GLsizeiptr>(bytes), nullptr, 0);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer.name());
  require_no_gl_error();
}

}  // namespace

void TransparentPass::reserve(std::size_t samples, std::size_t fragments) {
  if (samples > sample_room_) {
    make_room(heads_, 0, sizeof(std::uint32_t) * (header_words + samples + samples / 4));
    sample_room_ = samples + samples / 4;
  }
  if (fragments > fragment_room_ && fragment_room_ < most_fragments) {
    const std::size_t room = std::min(fragments + fragments / 4, most_fragments);
    make_room(nodes_, 1, node_bytes * room);
    fragment_room_ = room;
  }
}

std::uint32_t TransparentPass::read_header(std::size_t word) const {
  std::uint32_t value = 0;
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
  glGetNamedBufferSubData(heads_.name(), static_cast<GLintptr>(word * sizeof(value)), sizeof(value), &value);
  return value;
}

void TransparentPass::run(RenderDevice& device, const Frame& frame, const Lighting& lighting,
                          const Tile& tile, const Target& picture) {
  DrawList list = prepare_draws(device, frame, lighting, tile, Shader::collect);
  if (list.draws.empty()) return;
  const glm::ivec2 size = tile.samples();
  const std::size_t samples = static_cast<std::size_t>(size.x) * size.y;
  device.upload(frame.times, [&] { reserve(samples, 2 * samples * frame.places()); });
  Program& composite = device.programs.get(lighting.shaders, {Shader::composite});
  list.states.push_back(
      lighting.state_with(composite, texture_state(picture.capacity(), frame.world.linear_light)));

  std::set<Program*> programs{&composite};
  for (const Draw& draw : list.draws) programs.insert(draw.program);
  for (Program* program : programs) {
    program->use();
    program->set("u_row_length", static_cast<unsigned>(size.x));
  }

  // Returns how many fragments these rows have. They are blended only if all found room.
  const auto blend_rows = [&](int first, int rows, bool warm_up) {
    const auto words =
        static_cast<GLsizeiptr>(header_words + static_cast<std::size_t>(size.x) * (first + rows));
    const auto empty_lists = [&] {
      glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);  // the rows before may still be blending from them
      glClearNamedBufferSubData(heads_.name(), GL_R32UI, 0, 4 * words, GL_RED_INTEGER, GL_UNSIGNED_INT,
                                nullptr);
    };
    empty_lists();
    glScissor(0, first, size.x, rows);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_tile(device, frame, lighting, tile, list, warm_up);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    const std::size_t fragments = read_header(count_word);
    if (fragments > fragment_room_) return fragments;
    if (warm_up) empty_lists();  // so that it leaves the picture alone
    lighting.use_with(composite);
    glDisable(GL_DEPTH_TEST);
    glTextureBarrier();  // each sample reads and writes only itself
    for (int place = 0; place < frame.places(); ++place) {
      composite.set("u_place", static_cast<unsigned>(place));
      picture.draw_into(place, 1);
      device.fill_viewport(size, {picture.color(place)}, warm_up);
    }
    picture.draw_into(0, frame.places());
    return fragments;
  };

  bool sorted = true;
  device.run_pass("transparent", frame.times, list.states, [&](bool warm_up) {
    picture.bind();
    glEnable(GL_SCISSOR_TEST);
    if (warm_up) blend_rows(0, size.y, true);
    for (int first = 0, rows = size.y; first < size.y && sorted && !warm_up;) {
      const std::size_t fragments = blend_rows(first, std::min(rows, size.y - first), false);
      if (fragments <= fragment_room_) {
        first += rows;
        sorted = !device.workarounds.check_for_unfinished_loops || read_header(unfinished_word) == 0;
      } else if (fragments <= most_fragments) {
        reserve(samples, fragments);
      } else {
        rows = static_cast<int>(
            std::min<std::size_t>(rows / 2, std::max<std::size_t>(rows * most_fragments / fragments, 1)));
        sorted = rows > 0;
      }
    }
    glDisable(GL_SCISSOR_TEST);
  });
  if (!sorted) throw too_many_layers();
}

}  // namespace headlight
