#pragma once

#include "language/typed.hpp"

#include <set>

namespace tdmacheck::proof {

/// Calls `visit` on `s` and on each statement within it.
template <class Visitor>
void for_each_statement(const language::typed::statement& s, const Visitor& visit) {
  visit(s);
  for (const language::typed::statement& part : s.body)
    for_each_statement(part, visit);
}

/// Calls `visit` on each node of each expression in `body`, initial values included. It follows no call.
template <class Visitor>
void for_each_node_in(const language::typed::statement& body, const Visitor& visit) {
  for_each_statement(body, [&](const language::typed::statement& s) {
    for (const language::typed::expression& e : s.expressions)
      language::typed::for_each_node(e, visit);
    for (const language::typed::symbol* declared : s.declared)
      if (declared->initial)
        language::typed::for_each_node(*declared->initial, visit);
  });
}

bool is_assignment(const language::typed::expression& e);

using symbols = std::set<const language::typed::symbol*>;

void add_names(const language::typed::expression& e, symbols& found);
void add_names(const language::typed::statement& s, symbols& found);
/// `named`, and all that the functions among them name, however indirectly.
symbols with_names_in_functions(const symbols& named, const language::typed::document& model);

} // namespace tdmacheck::proof
