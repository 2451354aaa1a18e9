#include "model/writers/tchecker_writer.hpp"

#include "support/text.hpp"

#include <map>
#include <set>

namespace tdmacheck::model {
namespace {

using language::syntax::op;
using model::opcode;
using model::term_id;
using action = model::edge::action;

[[noreturn]] void refuse(std::string_view what) {
  throw input_error("export to TChecker does not support {}", what);
}

std::string number(std::int64_t value) {
  if (constexpr std::int64_t most = (1 << 29) - 1; value > most || value < -most)
    refuse(fmt::format("the number {}, which passes the limit of {}", value, most));
  return value < 0 ? fmt::format("({})", value) : std::to_string(value);
}

class tchecker_writer {
public:
  explicit tchecker_writer(const model::network& net) : net_(net), code_(net.code) {
    if (std::ranges::any_of(net.channels,
                            [](const model::channel& c) { return c.urgent || c.priority != 0; }) ||
        std::ranges::any_of(net.processes, [](const model::process& p) { return p.priority != 0; }))
      refuse("urgent channels and priorities");
    for (model::process_id p = 0; p < net.processes.size(); ++p) {
      locations_.insert(net.processes[p].at);
      for (const model::edge& e : net.processes[p].edges)
        if (e.kind != action::internal)
          (e.kind == action::send ? senders_ : receivers_)[fixed(e.channel)].insert(p);
    }
    unread_ = locations_;
  }

  std::string write(const model::formula& bad) {
    const std::string watch = guard(bad);
    std::string vectors;
    for (const auto& [channel, from] : senders_)
      for (const model::process_id sender : from)
        vectors += vectors_of(channel, sender);
    std::string text = "system:gmac\nevent:tau\n";
    for (const auto& [process, event] : used_)
      if (events_.insert(event).second)
        text += "event:" + event + "\n";
    for (std::size_t x = 1; x <= net_.clocks(); ++x)
      text += "clock:1:" + identifier(net_.clock_names[x]) + "\n";
    for (model::cell_id k = 0; k < code_.cells.size(); ++k)
      if (const model::cell& c = code_.cells[k]; c.kind == model::cell::role::state && !unread_.contains(k))
        text += fmt::format("int:1:{}:{}:{}:{}\n", c.range.low, number(c.range.high), net_.initial_memory[k],
                            cell(k));
    for (model::process_id p = 0; p < net_.processes.size(); ++p)
      text += process(p);
    return text +
           "\nprocess:observer\nlocation:observer:watching{initial:}\nlocation:observer:alarm{labels: "
           "bad}\n"
           "edge:observer:watching:alarm:tau{provided: " +
           watch + "}\n\n" + vectors;
  }

private:
  /// "Radio(1).x[2]" becomes "Radio_1_x_2", with more underscores where that is taken.
  std::string identifier(const std::string& name) {
    const auto [entry, is_new] = identifiers_.try_emplace(name, join(split(name, "()[].,-$# "), "_"));
    while (is_new && (entry->second.empty() || !taken_.insert(entry->second).second))
      entry->second += '_';
    return entry->second;
  }

  [[nodiscard]] std::uint32_t fixed(term_id address) const {
    if (!code_.constant(address))
      refuse("indices that depend on the state");
    return static_cast<std::uint32_t>(*code_.constant(address));
  }

  /// TChecker cannot test a location, so a process whose location is read keeps it in an integer too.
  std::string cell(model::cell_id id) {
    if (code_.cells[id].kind != model::cell::role::state)
      refuse("functions");
    unread_.erase(id);
    const bool is_location = locations_.contains(id);
    return identifier(model::name_at(code_.variables, id) + (is_location ? " at" : ""));
  }

  /// An integer term or, for `as_test`, a conjunction; the format keeps the two apart.
  std::string value(term_id id, bool as_test = false) {
    static const std::map<op, std::string> signs{
        {op::add, "+"},        {op::subtract, "-"},       {op::multiply, "*"},    {op::divide, "/"},
        {op::remainder, "%"},  {op::less, "<"},           {op::less_equal, "<="}, {op::equal, "=="},
        {op::not_equal, "!="}, {op::greater_equal, ">="}, {op::greater, ">"}};
    const auto test = [&](const std::string& text) {
      return as_test ? text : "(if " + text + " then 1 else 0)";
    };
    const auto term = [&](const std::string& text) { return as_test ? text + " != 0" : text; };
    const model::term& t = code_.terms[id];
    const bool inside = t.code == opcode::cell_within;
    switch (t.code) {
    case opcode::constant: return term(number(t.range.low));
    case opcode::load: return term(cell(t.a));
    case opcode::cell_within:
    case opcode::cell_outside:
      if (t.range.low == t.range.high)
        return test(cell(t.a) + (inside ? " == " : " != ") + number(t.range.low));
      return test(cell(t.a) + (t.range.high == INT64_MAX ? (inside ? " >= " : " < ") + number(t.range.low)
                                                         : (inside ? " <= " : " > ") + number(t.range.high)));
    case opcode::both: return test(value(t.a, true) + " && " + value(t.b, true));
    case opcode::either: return term(fmt::format("(if {} then 1 else {})", value(t.a, true), value(t.b)));
    case opcode::choose:
      return term(fmt::format("(if {} then {} else {})", value(t.a, true), value(t.b), value(t.c)));
    case opcode::binary:
      if (const auto sign = signs.find(t.arithmetic); sign != signs.end()) {
        const std::string text = fmt::format("{} {} {}", value(t.a), sign->second, value(t.b));
        return t.arithmetic >= op::less ? test(text) : term("(" + text + ")");
      }
      refuse("bit operations, powers, minimum and maximum");
    default: refuse("functions, whole arrays, and indices that depend on the state");
    }
  }

  void add_statements(term_id id, std::vector<std::string>& out) {
    const model::term& t = code_.terms[id];
    if (t.code == opcode::sequence) {
      add_statements(t.a, out);
      add_statements(t.b, out);
    } else if (t.code == opcode::store || t.code == opcode::reset) {
      out.push_back((t.code == opcode::store ? cell(fixed(t.a)) : identifier(net_.clock_names[fixed(t.a)])) +
                    " = " + value(t.b));
    } else if (t.code == opcode::modify && (t.c & model::modify_stores_truth) == 0 &&
               (t.arithmetic == op::add || t.arithmetic == op::subtract)) {
      out.push_back(fmt::format("{0} = {0} {1} {2}", cell(fixed(t.a)), t.arithmetic == op::add ? '+' : '-',
                                value(t.b)));
    } else if (t.code != opcode::constant) {
      refuse("functions, and updates other than =, += and -=");
    }
  }

  std::string guard(const model::formula& f) {
    if (f.kind == model::formula::form::test)
      return value(f.test, true);
    if (f.kind == model::formula::form::all) {
      std::vector<std::string> parts;
      std::ranges::transform(f.parts, std::back_inserter(parts),
                             [&](const model::formula& part) { return guard(part); });
      return join(parts, " && ");
    }
    if (f.kind != model::formula::form::atom)
      refuse("a choice between clock constraints");
    const auto clock = [&](term_id id) { return identifier(net_.clock_names[fixed(id)]); };
    const model::clock_atom& a = f.atom;
    if (a.left != model::program::zero)
      return clock(a.left) + (a.right != model::program::zero ? " - " + clock(a.right) : "") +
             (a.strict ? " < " : " <= ") + value(a.limit);
    const std::optional<std::int64_t> limit = code_.constant(a.limit);
    return clock(a.right) + (a.strict ? " > " : " >= ") + (limit ? number(-*limit) : "0 - " + value(a.limit));
  }

  std::string event(model::channel_id channel, action kind) {
    return identifier(model::name_at(net_.channel_names, channel) +
                      (kind == action::send ? " send" : " receive"));
  }

  std::string vectors_of(model::channel_id channel, model::process_id sender) {
    const auto part = [&](model::process_id p, action kind) {
      return ":" + identifier(net_.processes[p].name) + "@" +
             used_.emplace(p, event(channel, kind)).first->second;
    };
    const bool broadcast = net_.channels[channel].broadcast;
    std::string text;
    for (const model::process_id receiver : receivers_[channel])
      if (receiver != sender)
        text += broadcast ? part(receiver, action::receive)
                          : "sync" + part(sender, action::send) + part(receiver, action::receive) + "\n";
    if (!broadcast)
      return text;
    if (text.empty() && senders_[channel].size() > 1)
      refuse("a broadcast that has several senders and no receiver");
    const std::string start = part(sender, action::send);
    return text.empty() ? "" : "sync" + start + text + "\n";
  }

  std::string process(model::process_id p) {
    const model::process& automaton = net_.processes[p];
    const std::string name = identifier(automaton.name);
    const auto place = [&](model::location_id l) { return identifier(automaton.locations[l].name); };
    std::string text = "\nprocess:" + name + "\n";
    for (model::location_id l = 0; l < automaton.locations.size(); ++l) {
      const model::location& here = automaton.locations[l];
      if (here.committed)
        refuse("committed locations, in which the observer could not move");
      text += fmt::format("location:{}:{}{{{}{}invariant: {}}}\n", name, place(l),
                          l == automaton.initial[0] ? "initial: : " : "", here.urgent ? "urgent: : " : "",
                          guard(here.invariant));
    }
    // A weak synchronisation may have no guard, so a broadcast takes every receiver, and one that cannot
    // receive takes an edge that does nothing.
    std::map<std::string, std::map<model::location_id, std::string>> deaf;
    for (const model::edge& e : automaton.edges) {
      const std::string label = e.kind == action::internal ? "tau" : event(fixed(e.channel), e.kind);
      if (e.kind != action::internal && !used_.contains({p, label}))
        continue;
      std::vector<std::string> updates;
      add_statements(e.update, updates);
      if (e.source != e.target && !unread_.contains(automaton.at))
        updates.push_back(fmt::format("{} = {}", cell(automaton.at), e.target));
      text +=
          fmt::format("edge:{}:{}:{}:{}{{provided: {} : do: {}}}\n", name, place(e.source), place(e.target),
                      label, guard(e.guard), updates.empty() ? "nop" : join(updates, "; "));
      if (e.kind == action::receive && net_.channels[fixed(e.channel)].broadcast) {
        if (e.guard.kind != model::formula::form::test)
          refuse("clock guards on the receivers of a broadcast");
        deaf[label][e.source] += " && " + value(e.guard.test) + " == 0";
      }
    }
    for (auto& [label, guards] : deaf)
      for (model::location_id l = 0; l < automaton.locations.size(); ++l)
        text += fmt::format("edge:{0}:{1}:{1}:{2}{{{3}}}\n", name, place(l), label,
                            guards[l].empty() ? "" : "provided: " + guards[l].substr(4));
    return text;
  }

  const model::network& net_;
  const model::program& code_;
  std::map<model::channel_id, std::set<model::process_id>> senders_;
  std::map<model::channel_id, std::set<model::process_id>> receivers_;
  std::set<std::pair<model::process_id, std::string>> used_;
  std::set<std::string> events_;
  std::map<std::string, std::string> identifiers_;
  std::set<std::string> taken_{"edge", "end", "event", "local", "location", "nop", "then", "tau", "observer"};
  /// The cells that hold locations, and those of them that nothing has read.
  std::set<model::cell_id> locations_;
  std::set<model::cell_id> unread_;
};

} // namespace

std::string write_tchecker(const model::network& net, const model::formula& bad,
                           std::span<const std::string> comments) {
  std::string text;
  for (const std::string& comment : comments)
    text += "# " + comment + "\n";
  return text + tchecker_writer(net).write(bad);
}

} // namespace tdmacheck::model
