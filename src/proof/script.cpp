#include "proof/script.hpp"

#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "proof/background_theory.hpp"
#include "proof/ids.hpp"
#include "proof/walk.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace tdmacheck::proof {
namespace {

/// What the assumptions name, themselves or in the functions that they call.
std::set<const symbol*> named_by_assumptions(const typed::proof& proof) {
  std::set<const symbol*> named;
  for (const fact& f : proof.facts)
    if (f.kind == role::assumption)
      add_names(f.closed(), named);
  return with_names_in_functions(named, proof.model);
}

} // namespace

std::string qualified_name(const symbol& declared) {
  if (declared.owner == nullptr)
    return declared.name;
  return declared.owner->name->name + "." + declared.name;
}

script::script(language::source proof_text, const language::syntax::document& written_model,
               const extension& extended_by, const script_options& options)
    : text(std::move(proof_text)), protocol(&extended_by) {
  resolve(written_model);
  // Before anything is dropped, so that leaving an assumption out frees its constants instead of fixing them.
  sort_constants(options.configured);
  for (const std::string& name : options.without)
    drop(name);
  if (std::ranges::all_of(facts, [](const fact& f) { return f.kind == role::assumption; }))
    throw input_error("{}: there is no invariant, lemma or theorem to prove", text.name);
}

void script::resolve(const language::syntax::document& written_model) {
  const std::vector<language::syntax::proof_statement> statements = language::read_proof(text);
  typed::document resolved_model = language::resolve(written_model);
  background = protocol->theory_for(resolved_model);
  std::vector<language::syntax::declaration> built_in;
  if (background != nullptr)
    built_in = background->declarations();
  typed::proof::operator=(language::resolve_proof(statements, std::move(resolved_model), built_in));
}

void script::sort_constants(bool configured) {
  std::set<const symbol*> mentioned;
  if (!configured)
    mentioned = named_by_assumptions(*this);

  const std::vector<std::string> parameters = protocol->parameters();
  const std::optional<id_range> ids = ids_of(*this);
  if (ids && ids->size != nullptr && std::ranges::count(parameters, ids->size->name) == 0)
    symbolic.push_back(ids->size);
  for (const std::string& name : parameters)
    if (const symbol* declared = model.names->find(name);
        declared != nullptr && declared->kind == symbol::role::constant)
      symbolic.push_back(declared);
  for (const symbol* declared : model.globals.symbols) {
    if (declared->kind != symbol::role::constant || is_of_theory(*declared) ||
        parameter(declared->name) != nullptr)
      continue;
    if (mentioned.contains(declared))
      symbolic.push_back(declared);
    else
      fixed.push_back(declared);
  }
  for (const typed::listed_process& listed : model.system)
    for (const symbol* local : listed.named->maker->body->locals.symbols)
      if (local->kind == symbol::role::constant)
        fixed.push_back(local);
  mark_symbolic();
}

void script::leave_open(const model::constants& values) {
  const auto is_set = [&](const symbol* constant) {
    return constant->owner == nullptr && values.contains(constant->name);
  };
  std::ranges::copy_if(fixed, std::back_inserter(symbolic), is_set);
  std::erase_if(fixed, is_set);
  mark_symbolic();
}

void script::mark_symbolic() {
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
  constexpr std::size_t most_listed = 100;
  if (match == droppable.end())
    throw input_error("--without {}: the proof has no such assumption or invariant; it has {}", name,
                      enumerate(droppable, most_listed));
  dropped.push_back(*match);
  std::erase_if(facts, [&](const fact& f) { return f.name == *match; });
  std::erase_if(hints, [&](const hint& h) { return h.fact_name == *match; });
}

const fact* script::find(std::string_view name) const {
  const auto found = std::ranges::find(facts, name, &fact::name);
  if (found == facts.end())
    return nullptr;
  return &*found;
}

const symbol* script::parameter(std::string_view name) const {
  const auto found = std::ranges::find(symbolic, name, &symbol::name);
  if (found == symbolic.end())
    return nullptr;
  return *found;
}

bool script::is_of_theory(const symbol& declared) const {
  const auto found = theory->names.find(declared.name);
  return found != theory->names.end() && found->second == &declared;
}

bool script::is_node_type(const typed::type& type) const {
  const std::optional<id_range> ids = ids_of(*this);
  return ids && range_of(type) == ids;
}

} // namespace tdmacheck::proof
