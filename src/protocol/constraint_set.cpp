#include "protocol/constraint_set.hpp"

#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "proof/background_theory.hpp"
#include "protocol/constraint_evaluator.hpp"
#include "protocol/definition.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <regex>

namespace tdmacheck::protocol {
namespace {

namespace typed = language::typed;
using language::syntax::op;
using language::syntax::proof_statement;
using form = typed::expression::form;

std::vector<std::string> constants_of(const typed::proof& resolved) {
  std::vector<std::string> names;
  for (const typed::symbol* each : resolved.model.globals.symbols)
    if (each->kind == typed::symbol::role::constant)
      names.push_back(each->name);
  return names;
}

bool is_ordering(const typed::expression& e) {
  return e.kind == form::comparison && e.operation != op::equal && e.operation != op::not_equal;
}

void require_constants(const typed::expression& formula, const typed::proof& resolved) {
  typed::for_each_node(formula, [&](const typed::expression& e) {
    if (e.kind == form::name && e.named->kind == typed::symbol::role::variable) {
      const std::vector<std::string> constants = constants_of(resolved);
      if (constants.empty())
        e.where.refuse("'{}' is not a constant, and the model has none", e.named->name);
      e.where.refuse("'{}' is not a constant; the nearest constant is '{}'", e.named->name,
                     nearest(e.named->name, constants));
    }
    if (is_ordering(e) && is_ordering(e.operands[0]))
      e.where.refuse("this compares a truth value; write a < b && b < c");
  });
  typed::for_each_node(formula, [&](const typed::expression& e) {
    if (e.reads_state || e.has_effects || e.kind == form::process || e.kind == form::real)
      e.where.refuse("a constraint may read only global constants; the model has {}",
                     enumerate(constants_of(resolved)));
  });
}

std::string_view true_relation(op written, bool holds) {
  switch (written) {
  case op::less: return holds ? "<" : ">=";
  case op::less_equal: return holds ? "<=" : ">";
  case op::greater: return holds ? ">" : "<=";
  case op::greater_equal: return holds ? ">=" : "<";
  case op::equal: return holds ? "==" : "!=";
  default: return holds ? "!=" : "==";
  }
}

bool has_loops(const typed::expression& formula) {
  bool found = false;
  typed::for_each_node(
      formula, [&](const typed::expression& e) { found |= !e.bound.empty() || e.kind == form::call; });
  return found;
}

bool is_name(std::string_view text) {
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, is_letter);
}

/// This precedes the parser, since a flag's name may be a keyword, as `guard` is.
std::string with_models_names(std::string formula, const definition& about) {
  for (const auto& [flag, constant] : about.sweeps().constants_of_flags)
    if (about.model().resolved.names->find(flag) == nullptr)
      formula = std::regex_replace(formula, std::regex(fmt::format("\\b{}\\b", flag)), constant);
  return formula;
}

/// Reads `[NAME:]FORMULA` as an assumption. The name stays out of the parser, so it may be a keyword.
proof_statement read_formula(const setting& written, std::size_t number, const definition& about) {
  std::string name = fmt::format("constraint{}", number);
  std::string_view formula = written.text;
  if (const std::size_t colon = formula.find(':');
      colon != std::string_view::npos && is_name(trim(formula.substr(0, colon)))) {
    name = trim(formula.substr(0, colon));
    formula = trim(formula.substr(colon + 1));
  }
  if (formula.ends_with(';'))
    formula.remove_suffix(1);
  std::vector<proof_statement> statements = language::read_proof(
      {written.label(), fmt::format("assume that: {};", with_models_names(std::string(formula), about))});
  if (statements.size() != 1)
    written.refuse("expected one formula; repeat the flag for more");
  statements[0].name.name = name;
  return std::move(statements[0]);
}

/// With the definitions, which they may use. The rest of a proof need not fit the model.
std::vector<proof_statement> read_assumptions(const language::source& proof) {
  std::vector<proof_statement> statements = language::read_proof(proof);
  std::erase_if(statements, [](const proof_statement& each) {
    return each.kind != proof_statement::form::assumption && each.kind != proof_statement::form::definition;
  });
  return statements;
}

/// The text from an assumption's name to its semicolon, without the name.
std::string formula_of(const proof_statement& assumption) {
  const language::position& name = assumption.name.where;
  const std::string text = language::without_comments(*name.file);
  const std::size_t start = name.offset + name.length;
  std::string_view rest = trim(std::string_view(text).substr(start, text.find(';', start) - start));
  if (rest.starts_with(':'))
    rest.remove_prefix(1);
  return join(split(rest, " \t\r\n"), " ");
}

} // namespace

struct constraint_set::member {
  /// A formula over all pairs of nodes is slow, but few points of a sweep change what it reads.
  struct memo {
    std::shared_ptr<const void> arrays;
    std::vector<constraint_evaluator::binding> numbers;
    constraint_value result;
  };

  /// What `condition` points into.
  std::shared_ptr<const typed::proof> resolved;
  typed::expression condition;
  std::string text;
  bool is_slow = false;
  mutable std::atomic<std::shared_ptr<const memo>> latest{};

  constraint_value evaluate(constraint_evaluator& evaluator) const {
    if (condition.kind != form::comparison)
      return {.holds = evaluator.value(condition) != 0};
    const wide left = evaluator.value(condition.operands[0]);
    const wide right = evaluator.value(condition.operands[1]);
    const bool holds = constraint_evaluator::compare(condition, left, right);
    return {.holds = holds,
            .sides = constraint_value::comparison{
                .left = left, .right = right, .relation = true_relation(condition.operation, holds)}};
  }

  constraint_value recall_or_evaluate(const constant_values& constants) const {
    const std::shared_ptr<const memo> known = latest.load();
    constraint_evaluator evaluator(constants);
    const auto is_unchanged = [&](const constraint_evaluator::binding& each) {
      return evaluator.value(*each.named) == each.value;
    };
    if (known && known->arrays == constants.arrays && std::ranges::all_of(known->numbers, is_unchanged))
      return known->result;
    const constraint_value result = evaluate(evaluator);
    latest.store(std::make_shared<const memo>(
        memo{.arrays = constants.arrays, .numbers = evaluator.numbers_read(), .result = result}));
    return result;
  }
};

class constraint_set::builder {
public:
  explicit builder(const definition& about) : about_(about) {}

  void add(const std::vector<proof_statement>& statements) {
    typed::document model = language::resolve(about_.model().written);
    std::vector<language::syntax::declaration> built_in;
    if (const proof::background_theory* theory = about_.proof_extension().theory_for(model))
      built_in = theory->declarations();
    const auto resolved =
        std::make_shared<const typed::proof>(language::resolve_proof(statements, std::move(model), built_in));
    auto fact = resolved->facts.begin();
    for (const proof_statement& each : statements)
      if (each.kind == proof_statement::form::assumption)
        add_member(*fact++, formula_of(each), resolved);
  }

  constraint_set made;

private:
  void add_member(const typed::fact& assumption, std::string text,
                  const std::shared_ptr<const typed::proof>& resolved) {
    constexpr std::size_t most_constraints = 1000;
    if (made.names_.size() == most_constraints)
      throw input_error("there are more constraints than the limit of {}", with_thousands(most_constraints));
    if (std::ranges::count(made.names_, lower_case(assumption.name), lower_case) != 0)
      throw input_error("two constraints are called '{}'", assumption.name);
    const auto added = std::make_shared<member>();
    added->resolved = resolved;
    added->condition = assumption.parameters.empty() ? assumption.body : assumption.closed();
    require_constants(added->condition, *resolved);
    added->text = std::move(text);
    added->is_slow = has_loops(added->condition);
    made.names_.push_back(assumption.name);
    made.members_.push_back(added);
  }

  const definition& about_;
};

constraint_set constraint_set::asked_for(const definition& about, const settings& given) {
  builder set(about);
  const std::vector<setting> items = given.each("constraint");
  if (const setting* written = given.find("constraint"); written != nullptr && items.empty())
    written->refuse("expected a formula or a proof");
  for (const setting& each : items) {
    const std::size_t before = set.made.names_.size();
    if (each.text.ends_with(".proof") || about.proof_extension().shipped_proof(each.text)) {
      const language::source proof = about.proof_text(each);
      set.add(read_assumptions(proof));
      if (set.made.names_.size() == before)
        each.refuse("the proof has no assumptions");
      set.made.identity_ += proof.text + "\n";
    } else {
      set.add({read_formula(each, before + 1, about)});
      const member& added = *set.made.members_.back();
      if (added.condition.of->kind != typed::type::form::boolean)
        each.refuse("this is a number; a constraint is a condition, such as a < b");
      set.made.identity_ += fmt::format("{}: {}\n", set.made.names_.back(), added.text);
    }
  }
  const bool is_users = about.sweeps().users_model || !about.sweeps().queries.empty();
  // A shipped proof is about the shipped model, so only --constraint holds another to its assumptions.
  if (const setting* lemmas = given.find("lemmas");
      items.empty() && lemmas != nullptr && is_users && !about.proof_extension().shipped_proof(lemmas->text))
    set.add(read_assumptions(about.proof_text(*lemmas)));
  return std::move(set.made);
}

constraint_set constraint_set::from_proof(const definition& about, const language::source& proof,
                                          std::span<const std::string> names) {
  std::vector<proof_statement> statements = read_assumptions(proof);
  std::erase_if(statements, [&](const proof_statement& each) {
    return each.kind == proof_statement::form::assumption && std::ranges::count(names, each.name.name) == 0;
  });
  builder set(about);
  set.add(statements);
  return std::move(set.made);
}

const std::string& constraint_set::formula(std::size_t which) const { return members_.at(which)->text; }

std::vector<constraint_value> constraint_set::evaluate(const constant_values& constants) const {
  std::vector<constraint_value> values;
  values.reserve(members_.size());
  constraint_evaluator shared(constants);
  try {
    for (const std::shared_ptr<const member>& each : members_)
      values.push_back(each->is_slow ? each->recall_or_evaluate(constants) : each->evaluate(shared));
  } catch (const input_error& cause) {
    throw input_error("the constraint {} has no value: {}", names_[values.size()], cause.what());
  }
  return values;
}

} // namespace tdmacheck::protocol
