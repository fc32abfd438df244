#include "render/passes/transparency.hpp"

#include "base/error.hpp"
#include "gl/context.hpp"
#include "render/passes/geometry.hpp"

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

std::size_t area_of(glm::ivec2 size) { return static_cast<std::size_t>(size.x) * size.y; }

void make_room(GlBuffer& buffer, GLuint binding, std::size_t bytes) {
  buffer = GlBuffer(glCreateBuffers);
  glNamedBufferStorage(buffer.name(), static_cast<GLsizeiptr>(bytes), nullptr, 0);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer.name());
  require_no_gl_error();
}

void keep_within(const Rect& samples) {
  glEnable(GL_SCISSOR_TEST);
  glScissor(samples.low.x, samples.low.y, samples.size().x, samples.size().y);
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

/// It waits for the device, so it stays outside the timed passes.
std::uint32_t TransparentPass::read_header(std::size_t word) const {
  std::uint32_t value = 0;
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(heads_.name(), static_cast<GLintptr>(word * sizeof(value)), sizeof(value), &value);
  return value;
}

/// Makes the lists of the samples in `band`, as part of `pass`. Returns how many fragments there are, which
/// may be more than found room.
std::size_t TransparentPass::collect(RenderDevice& device, std::string_view pass, const Frame& frame,
                                     const Lighting& lighting, const Tile& tile, const DrawList& list,
                                     const Rect& band) const {
  const auto words = static_cast<GLsizeiptr>(header_words + area_of(tile.samples()));
  device.run_pass(pass, frame.times, list.states, [&](bool warm_up) {
    for (const Draw& draw : list.draws) {
      draw.program->use();
      draw.program->set("u_row_length", static_cast<unsigned>(tile.samples().x));
    }
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);  // the last lists may still be being blended
    glClearNamedBufferSubData(heads_.name(), GL_R32UI, 0, 4 * words, GL_RED_INTEGER, GL_UNSIGNED_INT,
                              nullptr);
    keep_within(band);  // the target may be wider than the tile, and has no lists there
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_tile(device, frame, lighting, tile, list, warm_up);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_SCISSOR_TEST);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
  });
  return read_header(count_word);
}

/// Blends the lists of the samples in `band` over the target that is bound.
void TransparentPass::blend(RenderDevice& device, const Composite& composite, const Rect& band,
                            FrameTimes& times) const {
  device.run_pass("transparent", times, {composite.state}, [&](bool warm_up) {
    composite.program.use();
    composite.program.set("u_row_length", static_cast<unsigned>(band.high.x));
    // A warm-up blends no sample, since the pass would then blend that sample a second time.
    keep_within(warm_up ? Rect{} : band);
    glDisable(GL_DEPTH_TEST);
    glTextureBarrier();  // each sample reads and writes only itself
    device.fill_viewport(band.high, composite.inputs, warm_up);
    glDisable(GL_SCISSOR_TEST);
  });
  if (device.workarounds.check_for_unfinished_loops && read_header(unfinished_word) != 0)
    throw too_many_layers();
}

void TransparentPass::run(RenderDevice& device, const Frame& frame, const Lighting& lighting,
                          const Tile& tile, const Target& picture) {
  const DrawList list = prepare_draws(device, frame, lighting, tile, Shader::collect);
  if (list.draws.empty()) return;
  const glm::ivec2 size = tile.samples();
  device.upload(frame.times, [&] { reserve(area_of(size), 2 * area_of(size)); });
  Program& program = device.programs.get(lighting.shaders, {Shader::composite});
  const Composite composite{
      program, lighting.state_with(program, texture_state(picture.capacity(), frame.world.linear_light)),
      picture.colors()};
  picture.bind();
  // If the fragments do not all fit, they are collected and blended in bands of rows.
  for (int first = 0, rows = size.y; first < size.y;) {
    const Rect band{{0, first}, {size.x, std::min(first + rows, size.y)}};
    const std::size_t fragments = collect(device, "transparent", frame, lighting, tile, list, band);
    if (fragments <= fragment_room_) {
      blend(device, composite, band, frame.times);
      first += rows;
    } else if (fragments <= most_fragments) {
      device.upload(frame.times, [&] { reserve(area_of(size), fragments); });
    } else {
      rows = static_cast<int>(
          std::min<std::size_t>(rows / 2, std::max<std::size_t>(rows * most_fragments / fragments, 1)));
      if (rows == 0) throw too_many_layers();
    }
  }
}

std::optional<int> TransparentPass::store(RenderDevice& device, const Frame& frame, const Lighting& lighting,
                                          const Tile& tile, const Target& picture, MapSet maps,
                                          Target& gbuffer) {
  constexpr std::size_t most_bytes = std::size_t{256} << 20;
  const std::size_t planes = count_gbuffer_planes(frame.scene, maps, lighting.shaders.model->reads("uv"));
  const std::size_t most = std::min(most_bytes / (planes * sizeof(glm::vec4)), most_fragments);
  const DrawList list = prepare_draws(device, frame, lighting, tile, Shader::store, maps);
  const auto rows_for = [](std::size_t fragments) {
    return static_cast<int>(fragments / fragments_a_row + 1);
  };
  std::size_t fragments = std::min(2 * area_of(tile.samples()), std::size_t{1} << 20);  // a guess
  for (std::size_t room = 0; fragments > room && fragments <= most;) {
    room = fragments;
    device.upload(frame.times, [&] {
      reserve(area_of(tile.samples()), room);
      gbuffer.reserve({fragments_a_row, rows_for(room)}, std::vector<GLenum>(planes, GL_RGBA32F), false);
    });
    picture.bind();
    glBindImageTextures(0, static_cast<GLsizei>(planes), gbuffer.colors().data());
    fragments = collect(device, "geometry", frame, lighting, tile, list, {{0, 0}, tile.samples()});
  }
  return fragments <= most ? std::optional(rows_for(fragments)) : std::nullopt;
}

void TransparentPass::blend_relit(RenderDevice& device, const Lighting& lighting, glm::ivec2 samples,
                                  const Target& colors, const Target& pictures, FrameTimes& times) const {
  std::vector<GLuint> inputs = pictures.colors();
  const FeatureSet features =
      feature_set(Feature::relit_fragments) | feature_if(inputs.size() > 1, Feature::frame_group);
  std::ranges::copy(colors.colors(), std::back_inserter(inputs));
  Program& composite = device.programs.get(lighting.shaders, {Shader::composite, features});
  const DrawState state =
      texture_state(pictures.capacity(), false) << 8 | texture_state(colors.capacity(), false);
  pictures.bind();
  blend(device, {composite, lighting.state_with(composite, state), inputs}, {{0, 0}, samples}, times);
}

}  // namespace headlight
