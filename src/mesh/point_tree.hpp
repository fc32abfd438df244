// Finding whether any of a set of points lies in a triangle, in about the logarithm of their number.
#pragma once

#include <glm/glm.hpp>
#include <vector>

namespace headlight {

/// Twice the triangle's area: positive if it runs counter-clockwise.
inline double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// A k-d tree (Bentley 1975) over some of `points`, from which points can be removed.
class PointTree {
 public:
  /// `members` are indices into `points`, which must outlive the tree.
  PointTree(const std::vector<glm::dvec2>& points, const std::vector<std::size_t>& members);

  /// Does nothing for a point that is not in the tree.
  void remove(std::size_t point);

  /// The triangle is counter-clockwise. Its edges count as inside, but its own corners do not.
  [[nodiscard]] bool any_inside(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) const;

 private:
  /// A range of nodes is a subtree, whose root is the middle one.
  struct Node {
    std::size_t point = 0;
    bool removed = false;
    glm::dvec2 low{0};  // of the box round the points that remain in its subtree
    glm::dvec2 high{0};
  };
  struct Triangle {
    glm::dvec2 a, b, c, low, high;
  };

  void build(std::size_t first, std::size_t end);
  void fit_box(std::size_t first, std::size_t end);
  void remove_node(std::size_t node, std::size_t first, std::size_t end);
  [[nodiscard]] bool search(const Triangle& triangle, std::size_t first, std::size_t end) const;

  const std::vector<glm::dvec2>& points_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> node_of_point_;
};

}  // namespace headlight
