#include "language/uppaal/context.hpp"

#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace tdmacheck::language::detail {

using syntax::op;

namespace {

constexpr std::size_t most_warnings = 20;

bool mentions(const syntax::expression& e, const std::string& name) {
  return e.name == name ||
         std::ranges::any_of(e.operands, [&](const auto& operand) { return mentions(operand, name); });
}

bool captures(const syntax::edge& selecting, const syntax::edge& other) {
  return std::ranges::any_of(selecting.selects, [&](const syntax::variable& v) {
    return (other.guard && mentions(*other.guard, v.name)) ||
           (other.sync && mentions(other.sync->channel, v.name)) ||
           (other.update && mentions(other.update->expressions[0], v.name));
  });
}

/// Whether `update` itself, and not a function that it calls, assigns to a variable that `reader` names.
bool assigns_to_part_of(const syntax::expression& update, const syntax::expression& reader) {
  if (update.kind == op::assign || update.kind == op::modify || update.kind == op::modify_after) {
    const syntax::expression* root = &update.operands.front();
    while (root->kind == op::index || root->kind == op::member)
      root = &root->operands.front();
    if (root->kind == op::name && mentions(reader, root->name))
      return true;
  }
  return std::ranges::any_of(update.operands,
                             [&](const auto& operand) { return assigns_to_part_of(operand, reader); });
}

bool has_call(const syntax::expression& e) {
  return e.kind == op::call || std::ranges::any_of(e.operands, has_call);
}

bool names_only(const syntax::expression& e, const std::set<std::string>& allowed) {
  if (e.kind == op::name)
    return allowed.contains(e.name);
  return std::ranges::all_of(e.operands, [&](const auto& operand) { return names_only(operand, allowed); });
}

bool indices_name_only(const syntax::expression& channel, const std::set<std::string>& allowed) {
  if (channel.kind == op::index)
    return indices_name_only(channel.operands.at(0), allowed) && names_only(channel.operands.at(1), allowed);
  return channel.kind == op::name || names_only(channel, allowed);
}

/// Names are not resolved yet, so a function or a reference may stand for any variable.
bool may_change_channel(const syntax::edge& entry, const syntax::edge& branch,
                        std::span<const syntax::variable> parameters) {
  if (!entry.update)
    return false;
  const syntax::expression& update = entry.update->expressions[0];
  const syntax::expression& channel = branch.sync.value().channel;
  std::set<std::string> fixed;
  bool may_alias = has_call(update) || has_call(channel);
  for (const syntax::variable& each : branch.selects)
    fixed.insert(each.name);
  for (const syntax::variable& each : parameters) {
    if (each.of.constant && !each.reference)
      fixed.insert(each.name);
    may_alias =
        may_alias || (each.reference && (mentions(update, each.name) || mentions(channel, each.name)));
  }
  return !indices_name_only(channel, fixed) && (may_alias || assigns_to_part_of(update, channel));
}

/// The one edge that does the work of an edge into a branchpoint and of one out of it.
syntax::edge joined(const syntax::edge& entry, const syntax::edge& branch,
                    std::span<const syntax::variable> parameters) {
  if (captures(entry, branch) || captures(branch, entry))
    branch.source.where.refuse(
        "a name that one side of a branchpoint selects and the other uses is not supported");
  syntax::edge both = entry;
  both.target = branch.target;
  if (branch.sync) {
    const position& where = branch.sync->channel.where;
    if (entry.sync)
      where.refuse("a way through a branchpoint can synchronise only once, before it or after it");
    if (may_change_channel(entry, branch, parameters))
      where.refuse(
          "the edge into the branchpoint may change this channel's index, which is not supported; make "
          "that update on an earlier edge");
    both.sync = branch.sync;
  }
  both.selects = append(std::move(both.selects), branch.selects);
  if (entry.update && branch.update)
    both.update = syntax::make(syntax::statement::form::block, entry.update->where, {},
                               {*entry.update, *branch.update});
  else if (branch.update)
    both.update = branch.update;
  return both;
}

} // namespace

bool reading::precedes_last_parameter() const {
  if (expected != part::parameters)
    return false;
  const std::string rest = without_comments({.name = file->name, .text = file->text.substr(token.end)});
  return trim(rest).find_first_of(" \t\r\n&[") == std::string_view::npos;
}

void reading::check_unfinished(std::size_t symbols) const {
  constexpr std::size_t most_a_level = 10;
  if (symbols > most_a_level * syntax::max_depth)
    refuse_token("this nests deeper than the limit of {} levels", syntax::max_depth);
}

syntax::expression reading::unary(op kind, extent where, syntax::expression operand) const {
  return syntax::make(kind, at(where), syntax::list(std::move(operand)));
}

void reading::check_precedence(const syntax::expression& e) {
  for (const syntax::expression& operand : e.operands) {
    const bool is_last = &operand == &e.operands.back();
    const syntax::expression* end = &operand;
    while (!end->parenthesised && !end->spelled_out && end->operands.size() == 2 && end->kind != op::index)
      end = &end->operands[1];
    const bool open_not = !is_last && !end->parenthesised && end->spelled_out && end->kind == op::logical_not;
    const bool loose_word = !operand.parenthesised && operand.spelled_out &&
                            operand.kind != op::logical_not && operand.kind != e.kind;
    if ((open_not || loose_word) && warnings.size() < most_warnings)
      warnings.push_back(
          e.where.describe("warning: older versions of UPPAAL bind not, and, or and imply more "
                           "loosely, and read this otherwise; add parentheses"));
  }
}

syntax::expression reading::binary(op kind, extent where, syntax::expression left, syntax::expression right) {
  syntax::expression result = syntax::make(kind, at(where), syntax::list(std::move(left), std::move(right)));
  if (kind != op::index)
    check_precedence(result);
  return result;
}

syntax::expression reading::logical(op kind, bool spelled_out, extent where, syntax::expression left,
                                    syntax::expression right) {
  if (!spelled_out)
    return binary(kind, where, std::move(left), std::move(right));
  syntax::expression result = syntax::make(kind, at(where), syntax::list(std::move(left), std::move(right)));
  result.spelled_out = true;
  return result;
}

syntax::expression reading::modify(op kind, op arithmetic, extent where, syntax::expression target,
                                   syntax::expression by) {
  syntax::expression result = binary(kind, where, std::move(target), std::move(by));
  result.modifier = arithmetic;
  return result;
}

syntax::expression reading::literal(std::int64_t value, extent where) const {
  return {.where = at(where), .value = value};
}

syntax::expression reading::name(std::string text, extent where) const {
  return {.kind = op::name, .where = at(where), .name = std::move(text)};
}

reading parsed(source text, part expected) {
  reading result{std::make_shared<const source>(std::move(text)), expected};
  parse(result);
  result.document.warnings = result.warnings;
  result.query.warnings = result.warnings;
  result.document.has_version_3_form = result.has_version_3_form;
  return result;
}

void bypass_branchpoints(syntax::declaration& process) {
  std::map<std::string, std::vector<const syntax::edge*>> branches;
  for (const syntax::location& l : process.locations)
    if (l.branchpoint)
      branches.try_emplace(l.name);
  if (branches.empty())
    return;
  for (const syntax::edge& e : process.edges)
    if (branches.contains(e.source.name)) {
      if (e.guard || branches.contains(e.target.name))
        e.source.where.refuse("an edge out of a branchpoint may have no guard, and must lead to a location");
      branches[e.source.name].push_back(&e);
    }
  std::vector<syntax::edge> edges;
  for (const syntax::edge& e : process.edges) {
    if (!branches.contains(e.target.name)) {
      if (!branches.contains(e.source.name))
        edges.push_back(e);
      continue;
    }
    for (const syntax::edge* branch : branches[e.target.name]) {
      if (constexpr std::size_t most = 100'000; edges.size() > process.edges.size() + most)
        e.target.where.refuse("branchpoints expand to more than the limit of {} edges", most);
      edges.push_back(joined(e, *branch, process.parameters));
    }
  }
  process.edges = std::move(edges);
}

std::vector<syntax::variable> typed(const syntax::type& of, std::vector<syntax::variable> declarators) {
  for (syntax::variable& declarator : declarators)
    declarator.of = of;
  return declarators;
}

std::vector<syntax::declaration> declarations_of(syntax::declaration::form kind,
                                                 std::vector<syntax::variable> variables) {
  std::vector<syntax::declaration> result;
  result.reserve(variables.size());
  for (syntax::variable& subject : variables)
    result.push_back({kind, std::move(subject)});
  return result;
}

void mark(std::vector<syntax::location>& locations, const std::vector<syntax::identifier>& names,
          bool syntax::location::*flag) {
  std::map<std::string_view, syntax::location*> by_name;
  for (syntax::location& l : locations)
    by_name[l.name] = &l;
  for (const syntax::identifier& marked : names) {
    if (!by_name.contains(marked.name))
      marked.where.refuse("the process has no location '{}'", marked.name);
    by_name[marked.name]->*flag = true;
  }
}

} // namespace tdmacheck::language::detail
