// Keys are interpolated as in the glTF 2.0 specification, Appendix C.
#include "mesh/rig.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace headlight {
namespace {

glm::dquat quaternion(const double* xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

/// Before the first key and after the last, a channel holds still.
std::vector<double> sample(const Channel& channel, double time) {
  using enum Channel::Interpolation;
  const std::vector<double>& times = channel.times;
  const std::size_t after = std::ranges::upper_bound(times, time) - times.begin();
  const std::size_t from = std::max<std::size_t>(after, 1) - 1;
  const std::size_t to = std::min(after, times.size() - 1);
  const double span = times[to] - times[from];
  const double t = span > 0 && channel.interpolation != step ? (time - times[from]) / span : 0;

  const std::size_t stride = channel.values.size() / times.size();
  std::vector<double> result(channel.interpolation == cubic ? stride / 3 : stride);
  const std::size_t width = result.size();
  const double* a = channel.values.data() + from * stride;
  const double* b = channel.values.data() + to * stride;
  if (channel.path == Channel::Path::rotation && channel.interpolation == linear) {
    const glm::dquat turn = glm::slerp(quaternion(a), quaternion(b), t);
    return {turn.x, turn.y, turn.z, turn.w};
  }
  for (std::size_t i = 0; i < width; ++i) {
    result[i] = channel.interpolation != cubic
                    ? glm::mix(a[i], b[i], t)
                    : glm::mix(a[width + i], b[width + i], t * t * (3 - 2 * t)) +
                          span * t * (1 - t) * ((1 - t) * a[2 * width + i] - t * b[i]);
  }
  return result;
}

void apply(const Channel& channel, double time, Node& node) {
  std::vector<double> value = sample(channel, time);
  if (channel.path == Channel::Path::weights) {
    node.weights = std::move(value);
    return;
  }
  node.matrix.reset();
  if (channel.path == Channel::Path::translation) node.translation = glm::make_vec3(value.data());
  if (channel.path == Channel::Path::rotation) node.rotation = glm::make_vec4(value.data());
  if (channel.path == Channel::Path::scale) node.scale = glm::make_vec3(value.data());
}

}  // namespace

bool are_rising(const std::vector<double>& times) {
  return std::ranges::all_of(times, [](double time) { return std::isfinite(time); }) &&
         std::ranges::is_sorted(times);
}

std::vector<Index> parents_first(const std::vector<Node>& nodes) {
  std::vector<std::vector<Index>> children(nodes.size());
  std::vector<Index> order;
  for (Index node = 0; node < nodes.size(); ++node)
    (nodes[node].parent == no_index ? order : children[nodes[node].parent]).push_back(node);
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::vector<Index>& more = children[order[next]];
    order.append_range(more);
  }
  return order;
}

glm::dmat4 transform_of(const Node& node) {
  if (node.matrix) return *node.matrix;
  return glm::scale(
      glm::translate(glm::dmat4(1), node.translation) * glm::mat4_cast(quaternion(&node.rotation.x)),
      node.scale);
}

std::vector<PosedNode> pose_nodes(const Rig& rig, const Clip* clip, double time) {
  std::vector<Node> nodes = rig.nodes;
  for (std::size_t i = 0; clip != nullptr && i < clip->channels.size(); ++i)
    apply(clip->channels[i], time, nodes[clip->channels[i].node]);
  std::vector<PosedNode> posed(nodes.size());
  const PosedNode above_roots;
  for (const Index index : parents_first(nodes)) {
    Node& node = nodes[index];
    const PosedNode& parent = node.parent == no_index ? above_roots : posed[node.parent];
    posed[index] = {parent.to_file * transform_of(node), std::move(node.weights),
                    parent.visible && node.visible};
  }
  return posed;
}

}  // namespace headlight
