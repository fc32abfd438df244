// From rendered frames to a product's files.
#pragma once

#include "base/output_file.hpp"
#include "batch/ledger.hpp"
#include "batch/stamp.hpp"
#include "render/renderer.hpp"

namespace headlight {

/// Gathers one product's frames, in any order and from any thread, and writes it when the last is in.
/// Each frame is either added or failed, once. Neither throws: what goes wrong is put in the ledger.
class Assembly {
 public:
  Assembly(const Plan& plan, const Product& product, Ledger& ledger);

  /// Does ahead of time what would otherwise hold up the first frame.
  void prepare();

  void add(std::size_t frame, const Scene& scene, const Rendered& rendered, std::uint64_t inputs_hash);
  void fail(std::size_t frame, const Error& error);

 private:
  void write_own_files(std::size_t frame, const Scene& scene, const Rendered& rendered, Stamp stamp);
  void write_image(const OutputPath& output, const Image& image, const std::optional<Stamp>& stamp,
                   std::size_t first, std::size_t count);
  void place_cell(std::size_t index, const Image& image);
  void append_to_animation(std::size_t index, const Image& image, double fps);
  void count_in(std::size_t index, const std::optional<Stamp>& stamp);
  void complete();

  const Plan& plan_;
  const Product& product_;
  Ledger& ledger_;
  std::mutex mutex_;
  std::vector<Stamp> stamps_;
  std::vector<bool> failed_;
  std::size_t missing_;
  bool spoilt_ = false;  // a frame has failed

  std::optional<SheetLayout> layout_;
  Image sheet_;

  std::optional<OutputFile> animation_;
  glm::ivec2 animation_size_{0};
  std::map<std::size_t, std::string> early_frames_;  // encoded, but not next in turn
  std::size_t appended_ = 0;
};

/// A sheet's or animation's stamp, from its frames'.
Stamp product_stamp(const Plan& plan, const Product& product, const std::vector<Stamp>& frame_stamps);

/// If the run has references, compares a file of `count` frames with its own and records the verdict.
void check_reference(const Plan& plan, Ledger& ledger, const OutputPath& output, std::size_t first,
                     std::size_t count, const Image* pixels, const SheetLayout* layout);

}  // namespace headlight
