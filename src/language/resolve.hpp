#pragma once

#include "language/typed_proof.hpp"

#include <span>

/// The one place where a name is looked up or a type is checked. A mistake is refused with its position.
namespace tdmacheck::language {

/// The result does not point into `written`.
typed::document resolve(const syntax::document& written);

/// A number, time or condition of a query. What it declares goes into `nodes`.
typed::expression resolve_in_query(const syntax::expression& written, const typed::document& model,
                                   typed::arena& nodes);

/// A template that the system line does not list, to watch those that it does.
const typed::symbol& resolve_observer(const syntax::identifier& name, const typed::document& model);

/// `theory` declares names for the proof alone. The model's own names hide them.
typed::proof resolve_proof(std::span<const syntax::proof_statement> statements, typed::document model,
                           std::span<const syntax::declaration> theory);

} // namespace tdmacheck::language
