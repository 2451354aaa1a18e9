#include "proof/script.hpp"

#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "proof/slot_theory.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace tdmacheck::proof {
namespace {

using form = typed::expression::form;

typed::proof resolved(const language::source& text, const language::syntax::document& protocol) {
  const std::vector<language::syntax::proof_statement> statements = language::read_proof(text);
  typed::document model = language::resolve(protocol);
  const std::vector<language::syntax::declaration> theory = slot_theory::declarations_for(model);
  return language::resolve_proof(statements, std::move(model), theory);
}

/// Finds the constants that formulas name, themselves or in the functions that they call.
class constant_finder {
public:
  std::set<const symbol*> found;

  void add(const typed::expression& formula) {
    note(formula);
    while (!uncovered_.empty()) {
      const typed::function* code = uncovered_.back();
      uncovered_.pop_back();
      note(code->body);
    }
  }

private:
  void note(const typed::expression& e) {
    typed::for_each_node(e, [&](const typed::expression& node) {
      if (node.kind == form::name && found.insert(node.named).second && node.named->code != nullptr)
        uncovered_.push_back(node.named->code);
    });
  }
  void note(const typed::statement& s) {
    for (const typed::expression& e : s.expressions)
      note(e);
    for (const typed::statement& part : s.body)
      note(part);
  }

  std::vector<const typed::function*> uncovered_;
};

bool is_literal(const typed::expression& e, std::int64_t value) {
  return e.kind == form::literal && e.value == value;
}

} // namespace

std::string qualified_name(const symbol& declared) {
  return declared.owner == nullptr ? declared.name : declared.owner->name->name + "." + declared.name;
}

script::script(language::source proof_text, const language::syntax::document& protocol,
               const script_options& options)
    : typed::proof(resolved(proof_text, protocol)), text(std::move(proof_text)) {
  // Before anything is dropped, so that leaving an assumption out frees its constants instead of fixing them.
  sort_constants(options.configured);
  for (const std::string& name : options.without)
    drop(name);
  if (std::ranges::all_of(facts, [](const fact& f) { return f.kind == role::assumption; }))
    throw input_error("{}: there is no invariant, lemma or theorem to prove", text.name);
}

void script::sort_constants(bool configured) {
  constant_finder mentioned;
  for (const fact& f : facts)
    if (f.kind == role::assumption && !configured)
      mentioned.add(f.closed());

  for (const std::string_view name : protocol_parameters)
    if (const symbol* declared = model.names->find(name);
        declared != nullptr && declared->kind == symbol::role::constant)
      symbolic.push_back(declared);
  for (const symbol* declared : model.globals.symbols) {
    if (declared->kind != symbol::role::constant || is_of_theory(*declared) ||
        parameter(declared->name) != nullptr)
      continue;
    if (mentioned.found.contains(declared))
      symbolic.push_back(declared);
    else
      fixed.push_back(declared);
  }
  for (const typed::listed_process& listed : model.system)
    for (const symbol* local : listed.named->maker->body->locals.symbols)
      if (local->kind == symbol::role::constant)
        fixed.push_back(local);

  const std::set<const symbol*> open(symbolic.begin(), symbolic.end());
  for (symbol& each : model.nodes.symbols)
    each.is_symbolic = open.contains(&each);
}

void script::drop(const std::string& name) {
  std::vector<std::string> droppable = dropped;
  for (const fact& f : facts)
    if (f.kind == role::assumption || f.kind == role::invariant)
      droppable.push_back(f.name);
  const auto match = std::ranges::find(droppable, lower_case(name), lower_case);
  if (constexpr std::size_t most_listed = 100; match == droppable.end())
    throw input_error("--without {}: the proof has no such assumption or invariant; it has {}", name,
                      enumerate(droppable, most_listed));
  dropped.push_back(*match);
  std::erase_if(facts, [&](const fact& f) { return f.name == *match; });
  std::erase_if(hints, [&](const hint& h) { return h.fact_name == *match; });
}

const fact* script::find(std::string_view name) const {
  const auto found = std::ranges::find(facts, name, &fact::name);
  return found == facts.end() ? nullptr : &*found;
}

const symbol* script::parameter(std::string_view name) const {
  const auto found = std::ranges::find(symbolic, name, &symbol::name);
  return found == symbolic.end() ? nullptr : *found;
}

bool script::is_of_theory(const symbol& declared) const {
  const auto found = theory->names.find(declared.name);
  return found != theory->names.end() && found->second == &declared;
}

bool script::is_node_type(const typed::type& type) const {
  if (!type.values || !is_literal(type.values->low, 0))
    return false;
  const typed::expression& high = type.values->high;
  return high.kind == form::arithmetic && high.operation == language::syntax::op::subtract &&
         high.operands[0].kind == form::name && high.operands[0].named == parameter("N") &&
         is_literal(high.operands[1], 1);
}

} // namespace tdmacheck::proof
