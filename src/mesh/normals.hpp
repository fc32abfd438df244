// Vertex normals: checking a file's own, and generating the rest. A site is the first vertex at a position,
// which stands for all that are there: see find_sites().
#pragma once

#include "mesh/topology.hpp"

namespace headlight {

/// Makes the file's normals unit length, and zero where they have no direction. Returns whether all have one.
bool clean_normals(std::vector<glm::vec3>& normals);

/// Reverses each face whose corners' normals all point out of its back.
void rewind_against_normals(Faces& faces, const Vertices& vertices);

/// One face's corner at a site.
struct Wedge {
  Index site;
  Index face;
  Index corner;
};

/// The first, read-only half of generating normals.
struct NormalSurvey {
  std::vector<glm::vec3> means;  // by site, over all its faces
  std::vector<Wedge> doubtful;   // the corners at the sites where that may not be the answer, grouped by site
};

/// `by_site` are the mesh's faces, indexing sites.
NormalSurvey survey_normals(const Faces& by_site, const std::vector<glm::vec3>& positions,
                            double crease_angle);

struct Smoothing {
  const Faces& by_site;             // the same faces, indexing sites
  const std::vector<Index>& sites;  // as find_sites() gives them
  double crease_angle = 0;
  bool may_be_flipped = false;  // neighbours may be wound against each other
  const std::vector<FaceRole>& roles;
};

/// Gives each corner that has no normal the area-weighted mean of the faces at its site that are within
/// the crease angle of its own. Vertices on a crease are split.
void generate_normals(Faces& faces, Vertices& vertices, NormalSurvey survey, const Smoothing& smoothing);

}  // namespace headlight
