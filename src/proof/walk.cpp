#include "proof/walk.hpp"

#include "proof/closure.hpp"

namespace tdmacheck::proof {
namespace {

namespace typed = language::typed;
using form = typed::expression::form;

void add_if_name(const typed::expression& node, symbols& found) {
  if (node.kind == form::name)
    found.insert(node.named);
}

} // namespace

bool is_assignment(const typed::expression& e) {
  return e.kind == form::assign || e.kind == form::modify || e.kind == form::modify_after;
}

void add_names(const typed::expression& e, symbols& found) {
  typed::for_each_node(e, [&](const typed::expression& node) { add_if_name(node, found); });
}

void add_names(const typed::statement& s, symbols& found) {
  for_each_node_in(s, [&](const typed::expression& node) { add_if_name(node, found); });
}

symbols with_names_in_functions(const symbols& named, const typed::document& model) {
  uses<const typed::symbol*> by_functions;
  for (const typed::symbol& each : model.nodes.symbols)
    if (each.code != nullptr)
      add_names(each.code->body, by_functions[&each]);
  return closure_of(named, by_functions);
}

} // namespace tdmacheck::proof
