#include "differential/oracle/plain_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace tdmacheck::test::plain {
namespace {

using form = expression::form;

constexpr int unary_level = 12;

std::string text_of(type of) {
  return std::array{"void", "digit", "bool",   "row",   "record",  "shelf",
                    "int",  "int",   "double", "clock", "int[1,2]"}
      .at(static_cast<std::size_t>(of));
}

std::string text_of(const variable& v) {
  std::string text = v.constant ? "const " : "";
  if (v.meta)
    text += "meta ";
  text += text_of(v.of) + (v.reference ? " &" : " ") + v.name;
  if (v.of == type::lengths)
    text += fmt::format("[{}]", digits);
  if (v.initial)
    text += " = " + plain::text_of(*v.initial);
  return text;
}

template <class Item>
std::string with_commas(const std::vector<Item>& items) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const Item& item : items)
    texts.push_back(text_of(item));
  return fmt::format("{}", fmt::join(texts, ", "));
}

int level_of(const expression& e) {
  switch (e.kind) {
  case form::binary:
  case form::same:
  case form::clock_test: return e.op->level;
  case form::choice:
  case form::quantifier:
  case form::assignment:
  case form::prefix: return 0;
  default: return unary_level;
  }
}

/// In parentheses, unless it binds at least as tightly as `level`.
std::string operand(const expression& e, int level) {
  if (level_of(e) >= level)
    return plain::text_of(e);
  return "(" + plain::text_of(e) + ")";
}

std::string text_of(const statement& s) {
  using kind = statement::form;
  const auto part = [&](std::size_t k) { return plain::text_of(s.expressions.at(k)); };
  const auto body = [&](std::size_t k) { return text_of(s.body.at(k)); };
  switch (s.kind) {
  case kind::evaluate: return part(0) + ";";
  case kind::branch:
    if (s.body.size() == 1)
      return fmt::format("if ({}) {}", part(0), body(0));
    return fmt::format("if ({}) {} else {}", part(0), body(0), body(1));
  case kind::each_digit: return fmt::format("for ({} : digit) {}", s.name, body(0));
  case kind::for_loop: return fmt::format("for ({}; {}; {}) {}", part(0), part(1), part(2), body(0));
  case kind::while_loop: return fmt::format("while ({}) {}", part(0), body(0));
  case kind::do_loop: return fmt::format("do {} while ({});", body(0), part(0));
  case kind::result: return fmt::format("return {};", with_commas(s.expressions));
  case kind::block: break;
  }
  std::string text = "{ ";
  for (const variable& local : s.locals)
    text += text_of(local) + "; ";
  for (const statement& inner : s.body)
    text += text_of(inner) + " ";
  return text + "}";
}

std::string text_of(const std::vector<declaration>& declarations) {
  std::string text;
  for (const declaration& declared : declarations) {
    if (const auto* f = std::get_if<function>(&declared))
      text += fmt::format("{} {}({}) {}\n", text_of(f->result), f->name, with_commas(f->parameters),
                          text_of(f->body));
    else
      text += text_of(std::get<variable>(declared)) + ";\n";
  }
  return text;
}

std::string text_of(const edge& e, std::string_view source, std::string_view target) {
  std::string text = fmt::format("  {} -> {} {{ ", source, target);
  if (!e.selects.empty())
    text += fmt::format("select {} : digit; ", fmt::join(e.selects, " : digit, "));
  if (e.guard.kind != form::truth || e.guard.value == 0)
    text += fmt::format("guard {}; ", plain::text_of(e.guard));
  if (e.sync) {
    text += fmt::format("sync {}", e.sync->channel);
    if (e.sync->index)
      text += fmt::format("[{}]", plain::text_of(*e.sync->index));
    text += e.sync->sends ? "!; " : "?; ";
  }
  if (!e.updates.empty())
    text += fmt::format("assign {}; ", with_commas(e.updates));
  return text + "}";
}

std::string text_of(const automaton& a) {
  std::vector<std::string> states;
  std::string committed;
  std::string urgent;
  for (std::size_t k = 0; const location& l : a.locations) {
    const char* name = location_names.at(k++);
    states.emplace_back(name);
    if (l.invariant)
      states.back() += fmt::format(" {{ {} }}", plain::text_of(*l.invariant));
    if (l.committed)
      committed += fmt::format("commit {}; ", name);
    if (l.urgent)
      urgent += fmt::format("urgent {}; ", name);
  }
  std::vector<std::string> edges;
  std::string branchpoints;
  for (const edge& e : a.edges) {
    const char* source = location_names.at(e.source);
    if (e.branches.empty()) {
      edges.push_back(text_of(e, source, location_names.at(e.target)));
      continue;
    }
    const std::string point = fmt::format("point{}", edges.size());
    branchpoints += fmt::format("branchpoint {}; ", point);
    edges.push_back(text_of(e, source, point));
    for (const edge& branch : e.branches)
      edges.push_back(text_of(branch, point, location_names.at(branch.target)));
  }
  return fmt::format("process {}({}) {{\n{}state {}; {}{}{}init {}; trans\n{};\n}}\n", a.name,
                     with_commas(a.parameters), text_of(a.declarations), fmt::join(states, ", "),
                     branchpoints, committed, urgent, location_names[0], fmt::join(edges, ",\n"));
}

std::string types_and_channels() {
  std::string fields;
  for (const field& part : record_fields)
    fields += fmt::format("{} {}; ", text_of(part.of), part.name);
  return fmt::format("typedef int[0,{0}] digit; typedef digit row[{1}];\n"
                     "typedef struct {{ {2}}} record; typedef record shelf[{1}];\n"
                     "chan c[{1}]; urgent chan u; broadcast chan b;\n",
                     digits - 1, digits, fields);
}

} // namespace

std::string text_of(const expression& e) {
  static const std::map<std::string_view, std::string_view> quantifiers{
      {"&&", "forall"}, {"||", "exists"}, {"+", "sum"}};
  const auto part = [&](std::size_t k, int level) { return operand(e.operands.at(k), level); };
  switch (e.kind) {
  case form::number: return std::to_string(e.value);
  case form::truth: return fmt::format("{}", e.value != 0);
  case form::half: return "0.5";
  case form::list: return "{" + with_commas(e.operands) + "}";
  case form::name: return e.name;
  case form::element: return fmt::format("{}[{}]", part(0, 0), part(1, 0));
  case form::field: return part(0, 0) + "." + e.name;
  case form::member: return e.name + "." + part(0, 0);
  case form::location: return e.name + "." + location_names.at(e.value);
  case form::deadlock: return "deadlock";
  case form::call: return fmt::format("{}({})", e.name, with_commas(e.operands));
  case form::negation: return "!" + part(0, unary_level);
  case form::choice: return fmt::format("{} ? {} : {}", part(0, 1), part(1, 1), part(2, 1));
  case form::quantifier:
    return fmt::format("{} ({} : digit) {}", quantifiers.at(e.op->spelling), e.name, part(0, 0));
  case form::prefix: return fmt::format("{0}{0}{1}", e.op->spelling, part(0, 0));
  case form::postfix: return fmt::format("{1}{0}{0}", e.op->spelling, part(0, 0));
  case form::assignment:
    return fmt::format("{} {}= {}", part(0, 0), e.op != nullptr ? e.op->spelling : "", part(1, 0));
  case form::binary:
  case form::same:
  case form::clock_test: break;
  }
  std::string left = part(0, e.op->level);
  if (e.operands.size() == 3)
    left += " - " + part(1, 0);
  return fmt::format("{} {} {}", left, e.op->spelling, operand(e.operands.back(), e.op->level + 1));
}

std::string text_of(const network& net) {
  std::string text = types_and_channels();
  if (!net.channel_priorities.empty())
    text += fmt::format("chan priority {};\n", fmt::join(net.channel_priorities, " < "));
  text += text_of(net.declarations);
  for (const automaton& a : net.automata)
    text += text_of(a);
  text += fmt::format("process Never() {{ state w, accept_0; init w; trans w -> w {{}},\n"
                      "  w -> accept_0 {{ guard {}; }}, accept_0 -> accept_0 {{ guard {}; }}; }}\n",
                      text_of(net.never_from), text_of(negation(net.never_again)));
  std::vector<std::string> names;
  for (const process& p : net.processes) {
    text +=
        fmt::format("{} = {}({});\n", p.name, net.automata.at(p.automaton).name, with_commas(p.arguments));
    names.push_back(p.name);
  }
  return text + fmt::format("system {};", fmt::join(names, net.process_priorities ? " < " : ", "));
}

std::string text_of(const question& asked) {
  using kind = question::form;
  const std::string predicate = text_of(asked.predicate);
  switch (asked.kind) {
  case kind::reachable: return "E<> " + predicate;
  case kind::always: return "A[] " + predicate;
  case kind::possibly_always: return "E[] " + predicate;
  case kind::eventually: return "A<> " + predicate;
  case kind::leads_to: return operand(asked.premise, 1) + " --> " + predicate;
  case kind::progress_claim: return "progress";
  case kind::accept_claim: return "accept";
  case kind::never_claim: break;
  }
  return "never";
}

} // namespace tdmacheck::test::plain
