// The one rule, for every command, of which existing files an output may replace.
#pragma once

#include <array>
#include <functional>
#include <set>
#include <vector>

#include "base/input_file.hpp"

namespace headlight {

/// `frame` covers images, heat maps and data layers.
enum class OutputKind { frame, timings, report };

struct Destination {
  std::string path;
  OutputKind kind = OutputKind::frame;
  bool named_by_user = false;
};

/// An output never replaces a file that the command reads. Otherwise it may replace headlight's own file of
/// the same kind, or an empty one. It may replace someone else's only if the user gave the name, and the file
/// is of a type that such an output is: an option that lacks its value must not destroy the mesh after it.
class OverwriteGuard {
 public:
  /// Lists the files that the command reads. It is called only when an output exists, since that can be slow.
  /// Unless it is asked to be `thorough`, it may leave out files that only another shard reads.
  using ListInputs = std::function<std::vector<std::string>(bool thorough)>;

  explicit OverwriteGuard(ListInputs list_inputs) : list_inputs_(std::move(list_inputs)) {}

  /// Why `destination` must not be written, if there is a reason.
  std::optional<Error> objection_to(const Destination& destination);

  /// Throws that reason.
  void require_writable(const Destination& destination);

 private:
  bool is_input(const FileIdentity& file, bool thorough);

  ListInputs list_inputs_;
  std::array<std::optional<std::set<FileIdentity>>, 2> inputs_;  // without and with `thorough`
};

}  // namespace headlight
