#include "language/written_doubles.hpp"

#include <algorithm>
#include <span>

namespace tdmacheck::language {
namespace {

using typed::expression;
using typed::symbol;
using form = expression::form;

/// Nothing recurses, so a function or template is done before its arguments are looked at, and one pass is
/// enough to follow references.
class write_finder {
public:
  std::set<const symbol*> written;

  void visit(const typed::declarations& declared) {
    visit_initial_values(declared.symbols);
    for (const symbol* each : declared.symbols)
      if (each->code != nullptr && each->name.starts_with("__ON_")) // UPPAAL calls its hooks by itself.
        visit(each->code->body);
  }

  void visit(const typed::process_maker& listed) {
    std::vector<const typed::process_maker*> instances;
    for (const auto* each = &listed; each->called != nullptr; each = each->called->maker)
      instances.push_back(each);
    visit(*listed.body);
    for (; !instances.empty(); instances.pop_back())
      pass(instances.back()->arguments, instances.back()->called->maker->parameters);
  }

  void visit(const expression& whole) {
    typed::for_each_node(whole, [&](const expression& e) {
      if (e.kind == form::call)
        visit_call(e);
      if (e.kind == form::assign || e.kind == form::modify || e.kind == form::modify_after ||
          e.kind == form::rate)
        write(e.operands[0]);
    });
  }

private:
  void visit(const typed::automaton& body) {
    if (!seen_.insert(body.name).second)
      return;
    visit(body.locals);
    for (const typed::location& place : body.locations)
      if (place.invariant)
        visit(*place.invariant);
    for (const typed::edge& edge : body.edges) {
      if (edge.guard)
        visit(*edge.guard);
      if (edge.sync)
        visit(edge.sync->channel);
      if (edge.update)
        visit(*edge.update);
    }
  }

  void visit_initial_values(std::span<const symbol* const> symbols) {
    for (const symbol* each : symbols)
      if (each->initial)
        visit(*each->initial);
  }

  void visit(const typed::statement& s) {
    visit_initial_values(s.declared);
    for (const expression& e : s.expressions)
      visit(e);
    for (const typed::statement& part : s.body)
      visit(part);
  }

  void visit_call(const expression& call) {
    const symbol* callee = call.operands[0].named;
    if (seen_.insert(callee).second)
      visit(callee->code->body);
    pass(std::span(call.operands).subspan(1), callee->code->parameters);
  }

  void pass(std::span<const expression> arguments, std::span<const symbol* const> parameters) {
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      // A template of version 3 shares a variable without a &.
      const bool is_shared = parameters[k]->is_reference || parameters[k]->kind == symbol::role::variable;
      if (is_shared && arguments[k].is_writable && written.contains(parameters[k]))
        write(arguments[k]);
    }
  }

  void write(const expression& place) {
    if (!place.of->holds_real())
      return;
    if (place.kind == form::name) {
      written.insert(place.named);
    } else if (place.kind == form::conditional) {
      write(place.operands[1]);
      write(place.operands[2]);
    } else if (place.kind == form::element || place.kind == form::field) {
      write(place.operands[0]);
    }
  }

  /// Functions and templates.
  std::set<const symbol*> seen_;
};

} // namespace

bool is_double_of_state(const expression& place) {
  const symbol* root = typed::root_of(place);
  return place.of->is_real() && root != nullptr && root->kind == symbol::role::variable;
}

std::set<const symbol*> written_doubles(const typed::document& model) {
  write_finder finder;
  finder.visit(model.globals);
  for (const typed::listed_process& listed : model.system)
    finder.visit(*listed.named->maker);
  return std::move(finder.written);
}

bool writes_doubles(const expression& e) {
  write_finder finder;
  finder.visit(e);
  return std::ranges::any_of(finder.written,
                             [](const symbol* each) { return each->kind == symbol::role::variable; });
}

} // namespace tdmacheck::language
