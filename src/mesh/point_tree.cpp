#include "mesh/point_tree.hpp"

#include <algorithm>

namespace headlight {
namespace {

constexpr std::size_t no_node = SIZE_MAX;
constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace

PointTree::PointTree(const std::vector<glm::dvec2>& points, const std::vector<std::size_t>& members)
    : points_(points), node_of_point_(points.size(), no_node) {
  nodes_.reserve(members.size());
  for (const std::size_t point : members) nodes_.push_back({point});
  build(0, nodes_.size());
  for (std::size_t node = 0; node < nodes_.size(); ++node) node_of_point_[nodes_[node].point] = node;
}

void PointTree::build(std::size_t first, std::size_t end) {
  if (first == end) return;
  glm::dvec2 low(infinity);
  glm::dvec2 high(-infinity);
  for (std::size_t node = first; node < end; ++node) {
    low = glm::min(low, points_[nodes_[node].point]);
    high = glm::max(high, points_[nodes_[node].point]);
  }
  const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
  const std::size_t middle = (first + end) / 2;
  std::nth_element(
      nodes_.data() + first, nodes_.data() + middle, nodes_.data() + end,
      [&](const Node& a, const Node& b) { return points_[a.point][axis] < points_[b.point][axis]; });
  build(first, middle);
  build(middle + 1, end);
  fit_box(first, end);
}

void PointTree::fit_box(std::size_t first, std::size_t end) {
  const std::size_t middle = (first + end) / 2;
  Node& root = nodes_[middle];
  root.low = root.removed ? glm::dvec2(infinity) : points_[root.point];
  root.high = root.removed ? glm::dvec2(-infinity) : points_[root.point];
  for (const auto& [from, to] : {std::pair{first, middle}, {middle + 1, end}}) {
    if (from == to) continue;
    root.low = glm::min(root.low, nodes_[(from + to) / 2].low);
    root.high = glm::max(root.high, nodes_[(from + to) / 2].high);
  }
}

void PointTree::remove(std::size_t point) {
  const std::size_t node = node_of_point_[point];
  if (node != no_node && !nodes_[node].removed) remove_node(node, 0, nodes_.size());
}

void PointTree::remove_node(std::size_t node, std::size_t first, std::size_t end) {
  const std::size_t middle = (first + end) / 2;
  if (node == middle) nodes_[node].removed = true;
  if (node < middle) remove_node(node, first, middle);
  if (node > middle) remove_node(node, middle + 1, end);
  fit_box(first, end);
}

bool PointTree::any_inside(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) const {
  return search({a, b, c, glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))}, 0, nodes_.size());
}

bool PointTree::search(const Triangle& triangle, std::size_t first, std::size_t end) const {
  if (first == end) return false;
  const std::size_t middle = (first + end) / 2;
  const Node& root = nodes_[middle];
  const auto& [a, b, c, low, high] = triangle;
  if (root.low.x > high.x || root.low.y > high.y || root.high.x < low.x || root.high.y < low.y) return false;
  // A box is outside an edge if even its corner that lies furthest inwards is.
  const auto is_outside = [&](const glm::dvec2& from, const glm::dvec2& to) {
    return turn(from, to,
                {to.y > from.y ? root.low.x : root.high.x, to.x > from.x ? root.high.y : root.low.y}) < 0;
  };
  if (is_outside(a, b) || is_outside(b, c) || is_outside(c, a)) return false;
  const auto is_corner = [&](const glm::dvec2& p) {
    return p == triangle.a || p == triangle.b || p == triangle.c;
  };
  if (root.low == root.high && is_corner(root.low)) return false;
  const glm::dvec2& p = points_[root.point];
  if (!root.removed && !is_corner(p) && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0)
    return true;
  return search(triangle, first, middle) || search(triangle, middle + 1, end);
}

}  // namespace headlight
