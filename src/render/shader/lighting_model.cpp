#include "render/shader/lighting_model.hpp"

#include <algorithm>
#include <sstream>

#include "base/embedded.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "render/shader/source.hpp"
#include "scene/fields.hpp"

namespace headlight {
namespace {

/// Reads the declarations of `text` into `model`. Returns whether it has a "reads" line.
bool read_declarations(std::string_view text, ModelSource& model) {
  std::vector<std::string> readable{"uv", "environment", "light.ambient", "light.diffuse", "light.specular"};
  for_each_row(inputs_read_by(Reader::model),
               [&](std::size_t row) { readable.emplace_back(material_inputs[row].key); });
  bool lists_reads = false;
  const std::string code = without_comments(text);
  for (const std::string_view line : split(code, '\n')) {
    if (!trimmed(line).starts_with('#')) continue;
    std::istringstream words{std::string(trimmed(line).substr(1))};
    std::string word;
    if (!(words >> word) || word != "pragma" || !(words >> word) || word != "headlight") continue;
    while (words >> word && (word == "physically_based" || word == "transmits"))
      (word == "transmits" ? model.transmits : model.physically_based) = true;
    if (!words && word != "headlight") continue;
    if (word != "reads")
      throw bad_input("unknown #pragma headlight {}; {}", word,
                      suggestion(word, {"reads", "physically_based", "transmits"}));
    lists_reads = true;
    while (words >> word) {
      if (!std::ranges::contains(readable, word))
        throw bad_input("a model cannot read {}; {}", excerpt(word), suggestion(word, readable));
      model.declared_reads->insert(word);
    }
  }
  return lists_reads;
}

}  // namespace

std::shared_ptr<const ModelSource> load_lighting_model(const LightingModel& chosen) {
  const auto model = std::make_shared<ModelSource>();
  std::string own_text;
  if (const auto* file = std::get_if<FilePath>(&chosen)) {
    model->name = file->path;
    own_text = utf8_text(read_regular_file(file->path), file->path);
    own_text = replaced(replaced(own_text, "\r\n", "\n"), "\r", "\n");
  } else {
    model->name = word_for(std::get<BuiltInModel>(chosen));
    model->is_built_in = true;
    own_text = embedded_file("shaders/models/" + model->name + ".glsl");
  }
  try {
    model->text = with_includes(own_text, model_first_line);
    if (!model->text.contains("shade"))
      throw bad_input("a lighting model must define Terms shade(Surface surface, Light light)");
    model->uniforms = find_uniforms(model->text);
    model->declared_reads.emplace();
    read_declarations(model->text, *model);
    // An included file's "reads" line says nothing of what the model's own code reads.
    if (!read_declarations(own_text, *model)) model->declared_reads.reset();
  } catch (const Error& error) {
    throw bad_input("{}: {}", model->name, error.what());
  }
  return model;
}

}  // namespace headlight
