// Every frame of a run and the files that they go to, settled before anything is drawn.
#pragma once

#include <span>

#include "batch/inputs.hpp"
#include "batch/naming.hpp"

namespace headlight {

/// One image file, made from consecutive frames.
struct Product {
  enum class Kind { image, sheet, animation };
  Kind kind = Kind::image;
  OutputPath output;  // empty for an input with an error
  std::size_t first = 0;
  std::size_t count = 1;
  std::optional<Error> refusal;  // why it must not be written
};

/// Where a frame stands on one axis.
struct Parameter {
  const Axis* axis;
  const Step* step;
};

struct Plan {
  Request request;
  std::vector<Input> inputs;
  std::size_t frames = 0;
  std::vector<Product> products;
  std::vector<OutputPath> cells;  // by frame, with --cells; empty for an input with an error
  std::size_t first_product = 0;  // this shard's
  std::size_t end_product = 0;
  std::string timings;  // empty for none
  std::string hash;

  [[nodiscard]] std::span<const Product> share() const {
    return std::span(products).subspan(first_product, end_product - first_product);
  }
  [[nodiscard]] const Input& input_of(std::size_t frame) const;
  [[nodiscard]] std::span<const Input> inputs_of(const Product& product) const {
    return {&input_of(product.first), &input_of(product.first + product.count - 1) + 1};
  }
  [[nodiscard]] Scene scene(std::size_t frame) const;
  [[nodiscard]] std::vector<Parameter> parameters(std::size_t frame) const;

  /// Such as "ks=0.4 shininess=64", after the input if there are several or there is nothing else.
  [[nodiscard]] std::string frame_name(std::size_t frame) const;

  /// The file that holds this frame alone, if there is one.
  [[nodiscard]] const OutputPath* own_image(const Product& product, std::size_t frame) const;

  /// The layers of the frame's own image.
  [[nodiscard]] std::vector<OutputPath> layer_files(const Product& product, std::size_t frame) const;

  /// Every file that making the product writes.
  [[nodiscard]] std::vector<OutputPath> files_of(const Product& product) const;
};

Plan make_plan(Request request);

}  // namespace headlight
