#include "language/resolver/resolver.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cassert>
#include <set>

namespace tdmacheck::language {
namespace {

using detail::resolver;
using syntax::op;
using syntax::proof_statement;
using typed::scope;
using typed::symbol;
using role = proof_statement::form;
using form = typed::expression::form;

/// An action is a channel, or a process with its internal edges.
bool starts(const typed::automaton& process, const typed::edge& edge, const symbol& action) {
  if (!edge.sync)
    return action.maker != nullptr && action.maker->body == &process;
  return edge.sync->sends && typed::root_of(edge.sync->channel) == &action;
}

/// The index of the channel, or else the id of the process.
typed::expression actor_of(const typed::automaton& process, const typed::edge& edge,
                           const syntax::identifier& action) {
  if (edge.sync && edge.sync->channel.kind == form::element)
    return edge.sync->channel.operands[1];
  const std::vector<const symbol*>& parameters = process.name->maker->parameters;
  if (parameters.size() != 1)
    action.where.refuse("a process without an id starts this step, so write 'on {}' alone", action.name);
  return detail::name_of(*parameters[0], action.where);
}

/// A proof sees, from the inside out: its parameters, its earlier definitions, its history variables, the
/// model's global names and the theory's.
class proof_resolver {
public:
  explicit proof_resolver(typed::document model) : result_{.model = std::move(model)} {}

  typed::proof run(std::span<const proof_statement> statements,
                   std::span<const syntax::declaration> theory) && {
    add_theory(theory);
    // Any statement may name a history variable, and a hint any fact, wherever in the file they stand.
    for (const proof_statement& statement : statements)
      if (statement.kind == role::history)
        for (const syntax::variable& variable : statement.variables)
          add_history(variable);
    for (const proof_statement& statement : statements)
      add_in_order(statement);
    for (const proof_statement& statement : statements)
      if (statement.kind == role::hint)
        for (const syntax::expression& item : statement.expressions)
          add_hint(item, statement.on);
    return std::move(result_);
  }

private:
  void add_in_order(const proof_statement& statement) {
    switch (statement.kind) {
    case role::definition: names_.add_definition(statement, definitions_); break;
    case role::effect: add_effect(statement); break;
    case role::history:
    case role::hint: break;
    default: add_fact(statement);
    }
  }

  void add_theory(std::span<const syntax::declaration> theory) {
    scope& own = model_.nodes.scopes.emplace_back(scope{model_.names});
    for (const syntax::declaration& declared : theory)
      names_.declare(declared, own, model_.globals);
    result_.theory = &own;
    for (const auto& entry : own.names)
      if (!model_.names->names.contains(entry.first))
        theory_names_.names.insert(entry);
  }

  void add_history(syntax::variable variable) {
    if (model_.names->names.contains(variable.name))
      variable.where.refuse("the model has '{}' already", variable.name);
    // It may copy any of the model's integers, whose ranges can pass the default 16 bits.
    if (variable.of.kind == syntax::type::base::integer && variable.of.range.empty())
      variable.of.range = {{.value = INT32_MIN}, {.value = INT32_MAX}};
    names_.declare({syntax::declaration::form::variable, variable}, history_, model_.globals);
    const symbol& added = *model_.globals.symbols.back();
    if (added.initial && added.initial->has_effects)
      added.where.refuse("the initial value of a history variable may not change the protocol's");
  }

  /// A theory's nodes are those below N. Without one, they are the ids of the first template that has any.
  const typed::type* node_type(const position& where) {
    if (!result_.theory->names.empty())
      return names_.index_type(detail::name_of(*model_.names->find("N"), where));
    for (const typed::listed_process& listed : model_.system)
      if (!listed.named->maker->parameters.empty())
        return listed.named->maker->parameters[0]->of;
    where.refuse("this ranges over the ids of a family, but the system line lists no template with an id");
  }

  const symbol* bind(const std::string& name, const typed::type* of, const position& where, scope& in) {
    return names_.define(
        {.kind = symbol::role::bound, .name = name, .where = where, .of = of, .read_only = true}, in);
  }

  /// The actor has an empty name if the proof gives it none.
  std::optional<typed::step> step_of(const std::optional<proof_statement::step>& on, scope& in) {
    if (!on)
      return std::nullopt;
    const symbol* actor =
        bind(on->actor, typed::basic_type(typed::type::form::integer), on->action.where, in);
    return typed::step{.action = on->action, .actor = actor};
  }

  [[nodiscard]] bool assigns_to_history(const typed::expression& update) const {
    if (update.kind != form::assign && update.kind != form::modify && update.kind != form::modify_after)
      return false;
    const symbol* target = typed::root_of(update.operands[0]);
    return target != nullptr && history_.names.contains(target->name) &&
           history_.find(target->name) == target;
  }

  void require_history_update(const typed::expression& update) const {
    if (!assigns_to_history(update) || std::ranges::any_of(update.operands, &typed::expression::has_effects))
      update.where.refuse(
          "expected an assignment to a history variable, so that the protocol stays as it is");
  }

  /// Puts the updates in front of the sender's own, so that they read the state before the step.
  void prepend_updates(const proof_statement& statement, const typed::automaton& process,
                       typed::edge& sender) {
    assert(statement.on);
    const proof_statement::step& on = *statement.on;
    scope inner{&definitions_};
    if (!on.actor.empty())
      names_.abbreviate({on.actor, on.action.where}, actor_of(process, sender, on.action), inner);
    names_.sees_processes = false;
    typed::statement both{.where = on.action.where};
    for (const syntax::expression& written : statement.expressions) {
      typed::statement& update = both.body.emplace_back();
      update.kind = typed::statement::form::evaluate;
      update.where = written.where;
      update.expressions.push_back(names_.expression(written, inner));
      require_history_update(update.expressions[0]);
    }
    if (sender.update)
      both.body.push_back(std::move(*sender.update));
    sender.update = std::move(both);
  }

  void add_effect(const proof_statement& statement) {
    const syntax::identifier& action = statement.on->action;
    const symbol* named = model_.names->find(action.name);
    bool found = false;
    for (typed::automaton& process : model_.nodes.automata)
      for (typed::edge& edge : process.edges)
        if (named != nullptr && starts(process, edge, *named)) {
          prepend_updates(statement, process, edge);
          found = true;
        }
    if (!found)
      action.where.refuse("no process of the model sends on {0}, and none called {0} has an internal edge",
                          action.name);
  }

  [[nodiscard]] const typed::fact* find_fact(const std::string& name) const {
    const auto found = fact_numbers_.find(lower_case(name));
    if (found == fact_numbers_.end() || result_.facts[found->second].name != name)
      return nullptr;
    return &result_.facts[found->second];
  }

  void add_fact(const proof_statement& statement) {
    const syntax::identifier& name = statement.name;
    if (fact_numbers_.contains(lower_case(name.name)))
      name.where.refuse("the name '{}' is used twice", name.name);
    if (statement.kind != role::lemma && (statement.on || !statement.by.empty()))
      name.where.refuse("only a lemma can have 'on' or 'by'");
    typed::fact added{.kind = statement.kind, .name = name.name, .where = name.where};
    names_.sees_processes = true;
    scope parameters{&definitions_};
    for (const syntax::variable& parameter : statement.variables) {
      const bool has_type = parameter.of.kind != syntax::type::base::named || !parameter.of.name.empty();
      if (has_type)
        added.parameters.push_back(names_.bind({&parameter, 1}, parameters)[0]);
      else
        added.parameters.push_back(
            bind(parameter.name, node_type(parameter.where), parameter.where, parameters));
    }
    scope actor{&parameters};
    added.on = step_of(statement.on, actor);
    names_.sees_next_state = added.on.has_value();
    added.body = names_.number(statement.expressions[0], actor);
    names_.sees_next_state = false;
    for (const syntax::identifier& used : statement.by) {
      const typed::fact* earlier = find_fact(used.name);
      if (earlier == nullptr || (earlier->kind != role::assumption && earlier->kind != role::lemma))
        used.where.refuse("'{}' is not an earlier assumption or lemma", used.name);
      added.by.push_back(used.name);
    }
    fact_numbers_[lower_case(name.name)] = result_.facts.size();
    result_.facts.push_back(std::move(added));
  }

  /// For a hint of the form `F` or `F(arguments)`; null for one that gives a node.
  [[nodiscard]] const typed::fact* fact_named_by(const syntax::expression& item) const {
    if (item.kind == op::name)
      return find_fact(item.name);
    if (item.kind == op::call && item.operands[0].kind == op::name)
      return find_fact(item.operands[0].name);
    return nullptr;
  }

  void add_hint(const syntax::expression& item, const std::optional<proof_statement::step>& on) {
    const typed::fact* named = fact_named_by(item);
    scope actor{&definitions_};
    typed::hint added{.on = step_of(on, actor)};
    std::span<const syntax::expression> arguments(&item, 1);
    if (named != nullptr) {
      added.fact_name = named->name;
      arguments = item.operands;
      if (item.kind == op::call)
        arguments = arguments.subspan(1);
      if (named->on || named->kind == role::theorem || arguments.size() != named->parameters.size())
        item.where.refuse(
            "a hint gives an assumption, an invariant or a lemma without 'on' one value for each parameter");
    }
    names_.sees_processes = true;
    for (const syntax::expression& argument : arguments)
      added.arguments.push_back(names_.number(argument, actor));
    result_.hints.push_back(std::move(added));
  }

  typed::proof result_;
  typed::document& model_ = result_.model;
  resolver names_{model_.nodes};
  scope theory_names_{model_.names};
  scope history_{&theory_names_};
  scope definitions_{&history_};
  /// By the name in lower case, since files and flags name facts too.
  std::map<std::string, std::size_t> fact_numbers_;
};

} // namespace

typed::proof resolve_proof(std::span<const proof_statement> statements, typed::document model,
                           std::span<const syntax::declaration> theory) {
  return proof_resolver(std::move(model)).run(statements, theory);
}

} // namespace tdmacheck::language
