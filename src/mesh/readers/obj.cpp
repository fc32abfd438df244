// Wavefront OBJ. The text is cut into slices that are read on all cores: once to count their vertices,
// so that each knows where its own go and what a negative index means, and once for the values.
#include <array>
#include <numeric>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "mesh/readers/mtl.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

struct Counts {
  std::size_t positions = 0;
  std::size_t uv = 0;
  std::size_t normals = 0;
};

/// A statement that names a material or a group, and how much of its slice comes before it.
struct UseStatement {
  bool is_material;
  std::string_view name;
  std::array<std::size_t, 3> after;  // by Topology: faces, or the corners of lines or points
};

struct Slice {
  Scanner scanner;
  Counts next = {};  // after counting, how many it has; then the index of its next one of each
  std::size_t face_count = 0;
  bool has_curves = false;
  std::optional<glm::dvec3> first_position = {};  // the first one that is finite
  Faces faces = {};
  CornerIndices indexed = {};
  std::vector<Index> lines = {};
  std::vector<Index> points = {};
  std::vector<UseStatement> uses = {};
  std::vector<SmoothingRun> smoothing = {};
  std::vector<std::pair<std::size_t, glm::vec4>> colors = {};  // by vertex
};

/// Keywords are lower case, but files typed in capitals are unambiguous.
bool is(std::string_view word, std::string_view keyword) {
  if (word.size() != keyword.size()) return false;
  return word.size() == 1 ? (word[0] | ' ') == keyword[0] : equal_ignoring_case(word, keyword);
}

void count_statements(Slice& slice) {
  for (Scanner scanner = slice.scanner; scanner.find_word(); scanner.next_line()) {
    const std::string_view word = scanner.word();
    if (is(word, "v")) {
      ++slice.next.positions;
      if (!slice.first_position) slice.first_position = scanner.vector();
      if (!is_drawable(*slice.first_position)) slice.first_position.reset();
    } else if (is(word, "f")) {
      ++slice.face_count;
    } else if (is(word, "vt")) {
      ++slice.next.uv;
    } else if (is(word, "vn")) {
      ++slice.next.normals;
    } else if (is(word, "surf") || is(word, "curv")) {
      slice.has_curves = true;
    }
  }
}

class SliceReader {
 public:
  SliceReader(Slice& slice, RawMesh& mesh)
      : slice_(slice), scanner_(slice.scanner), mesh_(mesh), all_(mesh.vertices) {}

  void read() {
    slice_.faces.corners.reserve(3 * slice_.face_count);
    for (; scanner_.find_word(); scanner_.next_line()) {
      const std::string_view word = scanner_.word();
      if (is(word, "v")) {
        read_position();
      } else if (is(word, "f") || is(word, "fo")) {
        read_face();
      } else if (is(word, "vt")) {
        const double u = scanner_.any_number();
        all_.uv[claim(slice_.next.uv, all_.uv)] = {u, scanner_.at_line_end() ? 0 : scanner_.any_number()};
      } else if (is(word, "vn")) {
        all_.normals[claim(slice_.next.normals, all_.normals)] = scanner_.vector();
      } else if (is(word, "usemtl") || is(word, "o") || is(word, "g")) {
        slice_.uses.push_back({word.size() > 1,
                               scanner_.name(),
                               {slice_.faces.count(), slice_.lines.size(), slice_.points.size()}});
      } else if (is(word, "s")) {
        const std::string_view group = scanner_.word();
        const double number = parse_number(group).value_or(is(group, "on") ? 1 : 0);
        slice_.smoothing.push_back(
            {slice_.faces.count(), static_cast<Index>(std::fmod(std::abs(number), no_index))});
      } else if (is(word, "l")) {
        add_polyline(read_position_list());
      } else if (is(word, "p")) {
        for (const Index index : read_position_list()) slice_.points.push_back(index);
      }
    }
  }

 private:
  template <class T>
  std::size_t claim(std::size_t& next, const std::vector<T>& values) {
    if (next == values.size()) scanner_.fail("a continued line is not understood");
    return next++;
  }

  /// After x, y and z comes a weight, which only curves use, or a colour.
  void read_position() {
    const std::size_t vertex = claim(slice_.next.positions, all_.positions);
    all_.positions[vertex] = scanner_.vector() - mesh_.origin.value_or(glm::dvec3(0));
    glm::vec4 extra(1);
    int count = 0;
    while (count < 4 && !scanner_.at_line_end()) extra[count++] = static_cast<float>(scanner_.any_number());
    if (count >= 3) slice_.colors.emplace_back(vertex, extra);
  }

  Index read_index(std::size_t so_far, std::size_t total, std::string_view things) {
    const std::int64_t typed = scanner_.integer();
    const auto index =
        static_cast<std::uint64_t>(typed < 0 ? static_cast<std::int64_t>(so_far) + typed : typed - 1);
    if (index >= total) scanner_.fail(index_problem(typed, total, things) + ", numbered from 1");
    return static_cast<Index>(index);
  }

  /// Exporters write indices of normals and texture coordinates that they then leave out altogether.
  void read_attribute(std::vector<Index>& indices, std::size_t so_far, std::size_t total,
                      std::string_view things) {
    if (scanner_.at_word_end()) return;
    if (total == 0) {
      scanner_.integer();
      return;
    }
    indices.resize(slice_.faces.corners.size() - 1, no_index);
    indices.push_back(read_index(so_far, total, things));
  }

  void read_face() {
    std::vector<Index>& corners = slice_.faces.corners;
    const std::size_t first = corners.size();
    while (!scanner_.at_line_end()) {
      corners.push_back(read_index(slice_.next.positions, all_.positions.size(), "vertices"));
      if (!scanner_.take('/')) continue;
      if (!scanner_.take('/')) {
        read_attribute(slice_.indexed.uv, slice_.next.uv, all_.uv.size(), "texture coordinates");
        if (!scanner_.take('/')) continue;
      }
      read_attribute(slice_.indexed.normals, slice_.next.normals, all_.normals.size(), "normals");
    }
    if (corners.size() - first < 3) scanner_.fail("a face needs three corners");
    slice_.faces.close_face(corners.size() - first);
  }

  std::vector<Index> read_position_list() {
    std::vector<Index> list;
    while (!scanner_.at_line_end()) {
      list.push_back(read_index(slice_.next.positions, all_.positions.size(), "vertices"));
      if (!scanner_.at_word_end()) scanner_.word();
    }
    return list;
  }

  void add_polyline(const std::vector<Index>& list) {
    for (std::size_t i = 1; i < list.size(); ++i)
      slice_.lines.insert(slice_.lines.end(), {list[i - 1], list[i]});
  }

  Slice& slice_;
  Scanner scanner_;
  const RawMesh& mesh_;
  Vertices& all_;
};

/// Counts the slices, and makes room in `mesh` for all their vertices.
std::vector<Slice> cut_into_slices(const MeshFile& file, RawMesh& mesh) {
  constexpr std::size_t slice_bytes = std::size_t{1} << 20;
  const Scanner whole(file.bytes, file.path);
  std::vector<Slice> slices;
  for (std::size_t at = 0; at < file.bytes.size(); at += slice_bytes)
    slices.push_back({whole.slice(at, at + slice_bytes)});
  parallel_for(slices.size(), [&](std::size_t i) { count_statements(slices[i]); });

  Counts total;
  std::size_t face_count = 0;
  for (Slice& slice : slices) {
    if (!mesh.origin) mesh.origin = slice.first_position;
    const Counts own = std::exchange(slice.next, total);
    total = {total.positions + own.positions, total.uv + own.uv, total.normals + own.normals};
    face_count += slice.face_count;
  }
  require_within_limits({.triangles = static_cast<double>(face_count)}, file.path);
  reserve_positions(mesh.vertices.positions, total.positions);
  mesh.vertices.positions.resize(total.positions);
  mesh.vertices.uv.resize(total.uv);
  mesh.vertices.normals.resize(total.normals);
  return slices;
}

/// Touches the memory too, so that its page faults do not hold up the joining of the slices, which is serial.
void make_room_for_faces(const std::vector<Slice>& slices, Faces& faces) {
  std::size_t count = 0;
  for (const Slice& slice : slices) count += slice.face_count;
  faces.corners.resize(3 * count);
  faces.corners.clear();
}

void append_indices(std::vector<Index>& all, const std::vector<Index>& more, std::size_t corners_before) {
  if (more.empty()) return;
  all.resize(corners_before, no_index);
  all.append_range(more);
}

/// Colours run to 1, though some writers count to 255.
void gather_colors(const std::vector<Slice>& slices, RawMesh& mesh) {
  for (const Slice& slice : slices) {
    for (const auto& [vertex, color] : slice.colors) {
      mesh.vertices.colors.resize(mesh.vertices.positions.size(), glm::vec4(1));
      mesh.vertices.colors[vertex] = color;
    }
  }
  mesh.rescale_byte_colors();
}

using GroupIndices = std::map<std::string_view, Index>;

/// Adds a run for each of the slice's materials and groups. Call it before the slice's geometry is appended.
void add_runs(const Slice& slice, const MaterialIndices& materials, const GroupIndices& groups,
              RawMesh& mesh) {
  const std::size_t before =
      mesh.topology == Topology::faces ? mesh.faces.count() : mesh.faces.corners.size();
  for (const UseStatement& use : slice.uses) {
    MaterialRun run = mesh.runs.empty() ? MaterialRun() : mesh.runs.back();
    run.first = before + use.after.at(static_cast<std::size_t>(mesh.topology));
    if (use.is_material) run.material = materials.contains(use.name) ? materials.find(use.name)->second : -1;
    if (!use.is_material && groups.contains(use.name)) run.group = groups.at(use.name);
    mesh.runs.push_back(run);
  }
}

/// Numbers the names of objects and groups that have geometry. What comes before the first name is a group
/// too.
GroupIndices number_groups(const std::vector<Slice>& slices, std::vector<std::string>& names) {
  GroupIndices indices;
  std::string_view current;
  for (const Slice& slice : slices) {
    std::array<std::size_t, 3> counted{};
    const auto count_up_to = [&](const std::array<std::size_t, 3>& now) {
      if (std::exchange(counted, now) != now && indices.emplace(current, names.size()).second)
        names.emplace_back(current);
    };
    for (const UseStatement& use : slice.uses) {
      count_up_to(use.after);
      if (!use.is_material) current = use.name;
    }
    count_up_to({slice.faces.count(), slice.lines.size(), slice.points.size()});
  }
  return indices;
}

/// Warns of the first material that is used and not defined. It says nothing if the file has no library, or
/// if a missing library has been reported, which would say the same.
void warn_of_undefined_material(const std::vector<Slice>& slices, const MaterialIndices& materials,
                                const MeshFile& file, RawAsset& asset) {
  if (file.companions.paths().empty() || !asset.warnings.empty()) return;
  for (const Slice& slice : slices) {
    for (const UseStatement& use : slice.uses) {
      if (use.is_material && !materials.contains(use.name))
        return asset.warnings.push_back(
            fmt::format("{}: no library defines the material {}", file.path, excerpt(use.name)));
    }
  }
}

/// Lines and points share the faces' positions and colours.
void add_loose(RawAsset& asset, Topology topology, const std::vector<Slice>& slices,
               const MaterialIndices& materials, const GroupIndices& groups) {
  RawMesh loose;
  loose.topology = topology;
  for (const Slice& slice : slices) {
    add_runs(slice, materials, groups, loose);
    const std::vector<Index>& list = topology == Topology::lines ? slice.lines : slice.points;
    loose.faces.corners.append_range(list);
  }
  if (loose.faces.corners.empty()) return;
  const RawMesh& shared = asset.meshes[0];
  loose.origin = shared.origin;
  loose.vertices.positions = shared.vertices.positions;
  loose.vertices.colors = shared.vertices.colors;
  loose.colors_encoded = shared.colors_encoded;
  asset.meshes.push_back(std::move(loose));
}

}  // namespace

RawAsset read_obj(const MeshFile& file) {
  RawAsset asset;
  const auto materials = read_material_libraries(file, asset);
  if (file.names_only) return asset;

  RawMesh mesh;
  mesh.origin = file.origin;
  std::vector<Slice> slices = cut_into_slices(file, mesh);
  parallel_for(slices.size() + 1, [&](std::size_t job) {
    if (job == 0) return make_room_for_faces(slices, mesh.faces);
    SliceReader(slices[job - 1], mesh).read();
  });
  const GroupIndices groups = number_groups(slices, asset.group_names);
  for (const Slice& slice : slices) {
    add_runs(slice, materials, groups, mesh);
    for (const SmoothingRun& run : slice.smoothing)
      mesh.smoothing.push_back({mesh.faces.count() + run.first, run.group});
    append_indices(mesh.indexed.uv, slice.indexed.uv, mesh.faces.corners.size());
    append_indices(mesh.indexed.normals, slice.indexed.normals, mesh.faces.corners.size());
    mesh.faces.append(slice.faces);
  }
  gather_colors(slices, mesh);
  asset.meshes.push_back(std::move(mesh));
  for (const Topology topology : {Topology::lines, Topology::points})
    add_loose(asset, topology, slices, materials, groups);
  warn_of_undefined_material(slices, materials, file, asset);
  if (std::ranges::any_of(slices, [](const Slice& slice) { return slice.has_curves; }))
    asset.warnings.push_back(file.path +
                             ": drawn without its free-form curves and surfaces, which cannot be read");

  RawMesh& first = asset.meshes[0];
  if (asset.meshes.size() == 1 && first.faces.corners.empty()) {
    first.become_point_cloud();
  } else {
    if (first.indexed.uv.empty()) first.vertices.uv.clear();
    if (first.indexed.normals.empty()) first.vertices.normals.clear();
  }
  return asset;
}

}  // namespace headlight
