// Any bytes as a scene file: read, swept, validated and printed.
#include "base/error.hpp"
#include "format/read.hpp"
#include "format/sweep.hpp"
#include "format/write.hpp"
#include "scene/validate.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace headlight;
  try {
    Document document;
    patch_document(document, {reinterpret_cast<const char*>(data), size}, {"a.json", ""});
    for (Sweep& sweep : document.sweep) {
      if (sweep.range && sweep.range->count > 100) sweep.range->count = 100;  // more only takes longer
    }
    Scene scene = document;
    for (const Axis& axis : expand(document.sweep)) apply_step(scene, axis, axis.steps.size() - 1);
    validate(scene);
    document_text(document);
  } catch (const Error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
