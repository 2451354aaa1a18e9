#include "protocol/automata.hpp"

#include "language/any_model.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "model/writers/tchecker_writer.hpp"
#include "model/writers/uppaal_writer.hpp"

namespace tdmacheck::protocol {
namespace {

std::vector<std::string> comments_for(const automata& configured, std::string_view safe_if) {
  std::vector<std::string> comments{fmt::format("The configuration is safe exactly if {}.", safe_if)};
  comments.insert(comments.end(), configured.comments.begin(), configured.comments.end());
  return comments;
}

std::string to_uppaal(const model_file& model, const automata& configured) {
  model::replacements given{.query = configured.invariant};
  given.comments = comments_for(configured, "the query is satisfied");
  for (const auto& [name, values] : configured.constants) {
    std::vector<std::size_t> dimensions;
    if (configured.dimensions.contains(name))
      dimensions = configured.dimensions.at(name);
    given.initialisers[name] = model::initialiser(values, dimensions);
  }
  if (language::format_of(model.text) == language::model_format::xml)
    return model::rewrite_xml(model.text.text, model.written, given);
  return model::write_xml(model.written, given);
}

std::string to_tchecker(const model_file& model, const automata& configured, const budget& limits) {
  model::instance system(model.resolved, configured.constants, limits);
  const model::formula broken = violation(system, configured.invariant, model.text.name);
  return model::write_tchecker(system.net(), broken,
                               comments_for(configured, "the label bad is unreachable"));
}

} // namespace

model_file::model_file(language::source source) : text(std::move(source)) {
  language::model_file read = language::read_model(text);
  written = std::move(read.written);
  queries = std::move(read.queries);
  resolved = language::resolve(written);
}

model::formula violation(model::instance& system, const std::string& invariant,
                         const std::string& model_name) {
  const language::syntax::query asked = language::read_query({"the invariant, on " + model_name, invariant});
  return system.predicate(asked.operands[0], true);
}

std::string exported(const model_file& model, const automata& configured, checker to, const budget& limits) {
  if (to == checker::uppaal)
    return to_uppaal(model, configured);
  return to_tchecker(model, configured, limits);
}

} // namespace tdmacheck::protocol
