#include "formats/uppaal.hpp"

#include "formats/uppaal_context.hpp"

namespace tdmacheck::formats {
namespace {

detail::reading parsed(model::source text, detail::part expected) {
  detail::reading result{std::make_shared<const model::source>(std::move(text)), expected};
  detail::parse(result);
  return result;
}

} // namespace

model::syntax::document read_xta(model::source text) {
  return parsed(std::move(text), detail::part::model).document;
}

model::syntax::query read_query(model::source text) {
  return parsed(std::move(text), detail::part::query).query;
}

std::vector<model::syntax::declaration> read_declarations(model::source text) {
return parsed(std::move(text), detail::part::declarations).document.declarations;
}

std::vector<model::syntax::proof_statement> read_proof(model::source text) { return parsed(std::move(text), detail::part::proof).proof; }

} // namespace tdmacheck::formats
