#include "formats/any_model.hpp"

#include "formats/tchecker.hpp"
#include "formats/uppaal.hpp"
#include "support/text.hpp"

namespace tdmacheck::formats {

model_file read_model(const model::source& file) {
  const std::string_view text = trim(file.text);
  if (text.starts_with('<'))
    return read_xml(file);
  const bool is_tchecker = text.starts_with('#') ||
                           (text.starts_with("system") && trim(text.substr(6)).starts_with(':')) ||
                           file.name.ends_with(".tck");
  return {is_tchecker ? read_tchecker(file) : read_xta(file)};
}

} // namespace tdmacheck::formats
