#include "language/any_model.hpp"

#include "language/tchecker/reader.hpp"
#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

namespace tdmacheck::language {

model_file read_model(const source& file) {
  const std::string_view text = trim(file.text);
  if (text.starts_with('<'))
    return read_xml(file);
  const bool is_tchecker = text.starts_with('#') ||
                           (text.starts_with("system") && trim(text.substr(6)).starts_with(':')) ||
                           file.name.ends_with(".tck");
  return {is_tchecker ? read_tchecker(file) : read_xta(file)};
}

} // namespace tdmacheck::language
