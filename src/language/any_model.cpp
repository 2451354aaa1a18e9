#include "language/any_model.hpp"

#include "language/tchecker/reader.hpp"
#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

namespace tdmacheck::language {

model_format format_of(const source& file) {
  const std::string_view text = trim(file.text);
  if (text.starts_with('<'))
    return model_format::xml;
  if (text.starts_with('#') || (text.starts_with("system") && trim(text.substr(6)).starts_with(':')) ||
      file.name.ends_with(".tck"))
    return model_format::tchecker;
  return model_format::xta;
}

model_file read_model(const source& file) {
  const model_format format = format_of(file);
  if (format == model_format::xml)
    return read_xml(file);
  if (format == model_format::tchecker)
    return {read_tchecker(file)};
  return {read_xta(file)};
}

} // namespace tdmacheck::language
