#include "proof/script.hpp"

#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace tdmacheck::proof {
namespace {

using syntax::expression;
using syntax::op;
using bindings = std::map<std::string, expression>;

/// Replaces definitions by their bodies. Bound variables get names that no user can write, so none is
/// captured.
class expander {
public:
  void define(const syntax::proof_statement& written) {
    definition d;
    bindings formals;
    for (const syntax::variable& parameter : written.variables)
      d.parameters.push_back(rename(parameter.name, parameter.where, formals));
    d.body = expand(written.expressions[0], formals);
    if (!definitions_.emplace(written.name.name, std::move(d)).second)
      written.name.where.refuse("'{}' is defined twice", written.name.name);
  }

  expression expand(const expression& e, bindings names = {}) { return rewrite(e, names, true); }

  expression rewrite(const expression& e, bindings& names, bool use_definitions) {
    constexpr std::size_t max_nodes = 1'000'000;
    if (++nodes_ > max_nodes)
      e.where.refuse("the definitions expand to more than the limit of {} operations", max_nodes);
    if (const auto bound = names.find(e.name); e.kind == op::name && bound != names.end()) {
      bindings none;
      return rewrite(bound->second, none, false);
    }
    const expression& head = e.kind == op::call ? e.operands[0] : e;
    if (const auto d = definitions_.find(head.name);
        use_definitions && head.kind == op::name && d != definitions_.end()) {
      const std::vector<std::string>& formals = d->second.parameters;
      if (formals.size() + (e.kind == op::call ? 1 : 0) != e.operands.size())
        e.where.refuse("'{}' takes {}", head.name, counted(std::ssize(formals), "argument"));
      bindings arguments;
      for (std::size_t k = 0; k < formals.size(); ++k)
        arguments.emplace(formals[k], rewrite(e.operands[k + 1], names, true));
      return rewrite(d->second.body, arguments, false);
    }
    std::vector<syntax::variable> bound = e.bound;
    bindings inner = bound.empty() ? bindings() : names;
    for (syntax::variable& v : bound) {
      for (expression& end : v.of.range)
        end = rewrite(end, inner, use_definitions);
      v.name = rename(v.name, v.where, inner);
    }
    std::vector<expression> operands;
    operands.reserve(e.operands.size());
    for (const expression& operand : e.operands)
      operands.push_back(rewrite(operand, bound.empty() ? names : inner, use_definitions));
    expression result = syntax::make(e.kind, e.where, std::move(operands));
    result.name = e.name;
    result.value = e.value;
    result.modifier = e.modifier;
    result.bound = std::move(bound);
    return result;
  }

  std::string rename(const std::string& name, const language::position& where, bindings& names) {
    std::string fresh = fmt::format("{}!{}", name.substr(0, name.find('!')), ++renamed_);
    names.insert_or_assign(name, expression{.kind = op::name, .where = where, .name = fresh});
    return fresh;
  }

private:
  struct definition {
    std::vector<std::string> parameters;
    expression body;
  };

  std::map<std::string, definition> definitions_;
  std::size_t nodes_ = 0;
  int renamed_ = 0;
};

bool declares(const syntax::declaration& process, const syntax::edge& e, const std::string& name) {
  return std::ranges::count(process.parameters, name, &syntax::variable::name) +
             std::ranges::count(e.selects, name, &syntax::variable::name) +
             std::ranges::count(process.locals, name,
                                [](const syntax::declaration& d) { return d.subject.name; }) !=
         0;
}

void refuse_hidden(const expression& e, const std::string& actor, const syntax::declaration& process,
                   const syntax::edge& edge) {
  if (e.kind == op::name && e.name != actor && declares(process, edge, e.name))
    e.where.refuse("the process {} has its own '{}'; use another name", process.subject.name, e.name);
  for (const expression& operand : e.operands)
    refuse_hidden(operand, actor, process, edge);
}

/// Puts the updates in front of the sender's own, so that they read the state before the step.
void add_effect(syntax::document& model, const syntax::proof_statement::step& on,
                const std::vector<expression>& updates, const std::set<std::string>& history) {
  const auto only_history = [&](const auto& self, const expression& e, bool top) -> void {
    const bool writes = e.kind == op::assign || e.kind == op::modify || e.kind == op::modify_after;
    if (top != writes || (writes && !history.contains(root_name(e.operands[0]))))
      e.where.refuse("expected an assignment to a history variable, so that the protocol stays as it is");
    for (const expression& operand : e.operands)
      self(self, operand, false);
  };
  for (const expression& update : updates)
    only_history(only_history, update, true);

  bool found = false;
  for (syntax::declaration& process : model.declarations)
    for (syntax::edge& e : process.edges) {
      if (!e.sync || !e.sync->sends || e.sync->channel.kind != op::index ||
          root_name(e.sync->channel) != on.action.name)
        continue;
      found = true;
      std::vector<expression> steps;
      for (const expression& update : updates) {
        refuse_hidden(update, on.actor, process, e);
        steps.push_back(substituted(update, on.actor, e.sync->channel.operands[1]));
      }
      if (e.update)
        steps.insert(steps.end(), e.update->expressions[0].operands.begin(),
                     e.update->expressions[0].operands.end());
      e.update = syntax::make(syntax::statement::form::evaluate, on.action.where,
                              syntax::list(syntax::make(op::comma, on.action.where, std::move(steps))));
    }
  if (!found)
    on.action.where.refuse("no process of the model sends on {}[...]", on.action.name);
}

fact fact_of(const syntax::proof_statement& s, expander& macros) {
  fact result{s.kind, s.name.name, s.name.where, s.variables, {}, s.on, {}};
  bindings names;
  for (syntax::variable& parameter : result.parameters) {
    for (expression& end : parameter.of.range)
      end = macros.expand(end, names);
    parameter.name = macros.rename(parameter.name, parameter.where, names);
  }
  if (s.on)
    result.on->actor = macros.rename(s.on->actor, s.name.where, names);
  result.body = macros.expand(s.expressions[0], names);
  if (s.kind != role::lemma && (s.on || !s.by.empty()))
    s.name.where.refuse("only a lemma can have 'on' or 'by'");
  return result;
}

} // namespace

const std::string& root_name(const expression& e) {
  return e.kind == op::index ? root_name(e.operands[0]) : e.name;
}

expression substituted(expression e, const std::string& name, const expression& value) {
  if (e.kind == op::name && e.name == name)
    return value;
  for (syntax::variable& v : e.bound)
    for (expression& end : v.of.range)
      end = substituted(std::move(end), name, value);
  for (expression& operand : e.operands)
    operand = substituted(std::move(operand), name, value);
  return e;
}

const fact* script::find(std::string_view name) const {
  const auto found = std::ranges::find(facts, name, &fact::name);
  return found == facts.end() ? nullptr : &*found;
}

script::script(language::source proof_text, const syntax::document& protocol,
               std::span<const std::string> without)
    : text(std::move(proof_text)), model(protocol) {
  const std::vector<syntax::proof_statement> statements = language::read_proof(text);
  expander macros;
  std::set<std::string> history;
  std::set<std::string> folded;
  std::vector<std::string> droppable;
  for (const syntax::proof_statement& s : statements)
    if (s.kind == role::definition) {
      macros.define(s);
    } else if (s.kind == role::history) {
      for (const syntax::variable& v : s.variables) {
        if (std::ranges::count(model.declarations, v.name,
                               [](const syntax::declaration& d) { return d.subject.name; }) != 0)
          v.where.refuse("the model has '{}' already", v.name);
        history.insert(v.name);
        model.declarations.push_back({syntax::declaration::form::variable, v});
        if (syntax::type& of = model.declarations.back().subject.of;
            of.kind == syntax::type::base::integer && of.range.empty())
          of.range = {{.value = INT32_MIN}, {.value = INT32_MAX}}; // A slot number can pass 16 bits.
      }
    } else if (s.kind == role::effect) {
      std::vector<expression> updates;
      for (const expression& e : s.expressions)
        updates.push_back(macros.expand(e));
      add_effect(model, *s.on, updates, history);
    } else if (s.kind != role::hint) {
      if (!folded.insert(lower_case(s.name.name)).second)
        s.name.where.refuse("the name '{}' is used twice", s.name.name);
      fact added = fact_of(s, macros);
      for (const syntax::identifier& used : s.by) {
        if (const fact* f = find(used.name);
            f == nullptr || (f->kind != role::assumption && f->kind != role::lemma))
          used.where.refuse("'{}' is not an earlier assumption or lemma", used.name);
        added.by.push_back(used.name);
      }
      facts.push_back(std::move(added));
      if (s.kind == role::assumption || s.kind == role::invariant)
        droppable.push_back(s.name.name);
    }

  for (const syntax::proof_statement& s : statements)
    for (const expression& item :
         s.kind == role::hint ? std::span(s.expressions) : std::span<const expression>()) {
      const fact* named = find((item.kind == op::call ? item.operands[0] : item).name);
      const std::span arguments = named == nullptr
                                      ? std::span(&item, 1)
                                      : std::span(item.operands).subspan(item.kind == op::call ? 1 : 0);
      if (named != nullptr &&
          (named->on || named->kind == role::theorem || arguments.size() != named->parameters.size()))
        item.where.refuse(
            "a hint gives an assumption, an invariant or a lemma without 'on' one value for each parameter");
      hint& added = hints.emplace_back(hint{s.on, named != nullptr ? named->name : "", {}, item.where});
      for (const expression& argument : arguments)
        added.arguments.push_back(macros.expand(argument));
    }

  for (const std::string& name : without) {
    const auto match = std::ranges::find(droppable, lower_case(name), lower_case);
    if (match == droppable.end())
      throw input_error("--without {}: the proof has no such assumption or invariant; it has {}", name,
                        enumerate(droppable, 100));
    dropped.push_back(*match);
    std::erase_if(facts, [&](const fact& f) { return f.name == *match; });
    std::erase_if(hints, [&](const hint& h) { return h.fact_name == *match; });
  }
  if (std::ranges::all_of(facts, [](const fact& f) { return f.kind == role::assumption; }))
    throw input_error("{}: there is no invariant, lemma or theorem to prove", text.name);
}

} // namespace tdmacheck::proof
