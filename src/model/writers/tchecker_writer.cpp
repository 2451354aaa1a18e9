#include "model/writers/tchecker_writer.hpp"

#include "model/clocks.hpp"
#include "support/text.hpp"

#include <cassert>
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
  if (value < 0)
    return fmt::format("({})", value);
  return std::to_string(value);
}

/// The format keeps integer terms and tests apart, where a network has one kind of term for both.
struct phrase {
  std::string text;
  bool is_test = false;
};

/// What follows the cell in a test of its range, which is one value or has one end.
std::string range_comparison(const model::term& t) {
  const bool inside = t.code == opcode::cell_within;
  if (t.range.low == t.range.high)
    return (inside ? " == " : " != ") + number(t.range.low);
  if (t.range.high == INT64_MAX)
    return (inside ? " >= " : " < ") + number(t.range.low);
  assert(t.range.low == INT64_MIN);
  return (inside ? " <= " : " > ") + number(t.range.high);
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
      for (const model::edge& e : net.processes[p].edges) {
        if (e.kind == action::send)
          senders_[fixed(e.channel)].insert(p);
        else if (e.kind != action::internal)
          receivers_[fixed(e.channel)].insert(p);
      }
    }
    unread_ = locations_;
  }

  std::string write(const model::formula& bad) {
    // These come first, since they settle which locations are read and which events are used.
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
    std::string name = model::name_at(code_.variables, id);
    if (locations_.contains(id))
      name += " at";
    return identifier(name);
  }

  std::string clock(term_id address) { return identifier(net_.clock_names[fixed(address)]); }

  std::string value(term_id id) {
    const phrase written = phrase_of(id);
    if (written.is_test)
      return "(if " + written.text + " then 1 else 0)";
    return written.text;
  }

  std::string test(term_id id) {
    const phrase written = phrase_of(id);
    if (written.is_test)
      return written.text;
    return written.text + " != 0";
  }

  phrase binary(const model::term& t) {
    static const std::map<op, std::string> signs{
        {op::add, "+"},        {op::subtract, "-"},       {op::multiply, "*"},    {op::divide, "/"},
        {op::remainder, "%"},  {op::less, "<"},           {op::less_equal, "<="}, {op::equal, "=="},
        {op::not_equal, "!="}, {op::greater_equal, ">="}, {op::greater, ">"}};
    const auto sign = signs.find(t.arithmetic);
    if (sign == signs.end())
      refuse("bit operations, powers, minimum and maximum");
    const std::string text = fmt::format("{} {} {}", value(t.a), sign->second, value(t.b));
    const bool compares = t.arithmetic >= op::less;
    if (compares)
      return {.text = text, .is_test = true};
    return {.text = "(" + text + ")"};
  }

  phrase phrase_of(term_id id) {
    const model::term& t = code_.terms[id];
    switch (t.code) {
    case opcode::constant: return {.text = number(t.range.low)};
    case opcode::load: return {.text = cell(t.a)};
    case opcode::cell_within:
    case opcode::cell_outside: return {.text = cell(t.a) + range_comparison(t), .is_test = true};
    case opcode::both: return {.text = test(t.a) + " && " + test(t.b), .is_test = true};
    case opcode::either: return {.text = fmt::format("(if {} then 1 else {})", test(t.a), value(t.b))};
    case opcode::choose:
      return {.text = fmt::format("(if {} then {} else {})", test(t.a), value(t.b), value(t.c))};
    case opcode::binary: return binary(t);
    case opcode::real: refuse("floating-point values that depend on the state");
    default: refuse("functions, whole arrays, and indices that depend on the state");
    }
  }

  void add_statements(term_id id, std::vector<std::string>& out) {
    const model::term& t = code_.terms[id];
    const bool modifies_integer = t.code == opcode::modify && (t.c & model::modify_stores_truth) == 0;
    if (t.code == opcode::sequence) {
      add_statements(t.a, out);
      add_statements(t.b, out);
    } else if (t.code == opcode::store) {
      out.push_back(cell(fixed(t.a)) + " = " + value(t.b));
    } else if (t.code == opcode::reset && t.c != model::program::zero) {
      out.push_back(fmt::format("{} = {} + {}", clock(t.a), value(t.b), clock(t.c)));
    } else if (t.code == opcode::reset) {
      out.push_back(clock(t.a) + " = " + value(t.b));
    } else if (modifies_integer && t.arithmetic == op::add) {
      out.push_back(fmt::format("{0} = {0} + {1}", cell(fixed(t.a)), value(t.b)));
    } else if (modifies_integer && t.arithmetic == op::subtract) {
      out.push_back(fmt::format("{0} = {0} - {1}", cell(fixed(t.a)), value(t.b)));
    } else if (t.code != opcode::constant) {
      refuse("functions, and updates other than =, += and -=");
    }
  }

  std::string constraint(const model::clock_atom& atom) {
    if (atom.left == model::program::zero) { // 0 - x <= limit is written x >= -limit.
      const std::string start = clock(atom.right) + (atom.strict ? " > " : " >= ");
      if (const std::optional<std::int64_t> limit = code_.constant(atom.limit))
        return start + number(-*limit);
      return start + "0 - " + value(atom.limit);
    }
    std::string difference = clock(atom.left);
    if (atom.right != model::program::zero)
      difference += " - " + clock(atom.right);
    return difference + (atom.strict ? " < " : " <= ") + value(atom.limit);
  }

  std::string guard(const model::formula& f) {
    if (f.kind == model::formula::form::test)
      return test(f.test);
    if (f.kind == model::formula::form::all) {
      std::vector<std::string> parts;
      std::ranges::transform(f.parts, std::back_inserter(parts),
                             [&](const model::formula& part) { return guard(part); });
      return join(parts, " && ");
    }
    if (f.kind != model::formula::form::atom)
      refuse("a choice between clock constraints");
    return constraint(f.atom);
  }

  std::string event(model::channel_id channel, action kind) {
    const std::string name = model::name_at(net_.channel_names, channel);
    if (kind == action::send)
      return identifier(name + " send");
    return identifier(name + " receive");
  }

  /// One part of a synchronisation vector. Its event counts as used from now on.
  std::string vector_part(model::process_id p, model::channel_id channel, action kind) {
    const std::string label = event(channel, kind);
    used_.emplace(p, label);
    return ":" + identifier(net_.processes[p].name) + "@" + label;
  }

  std::string handshake_vectors(model::channel_id channel, model::process_id sender) {
    std::string text;
    for (const model::process_id receiver : receivers_[channel])
      if (receiver != sender)
        text += "sync" + vector_part(sender, channel, action::send) +
                vector_part(receiver, channel, action::receive) + "\n";
    return text;
  }

  std::string broadcast_vector(model::channel_id channel, model::process_id sender) {
    std::string receivers;
    for (const model::process_id receiver : receivers_[channel])
      if (receiver != sender)
        receivers += vector_part(receiver, channel, action::receive);
    if (receivers.empty() && senders_[channel].size() > 1)
      refuse("a broadcast that has several senders and no receiver");
    const std::string start = vector_part(sender, channel, action::send);
    if (receivers.empty()) // An event that is in no vector fires alone.
      return "";
    return "sync" + start + receivers + "\n";
  }

  std::string vectors_of(model::channel_id channel, model::process_id sender) {
    if (net_.channels[channel].broadcast)
      return broadcast_vector(channel, sender);
    return handshake_vectors(channel, sender);
  }

  std::string place(const model::process& automaton, model::location_id l) {
    return identifier(automaton.locations[l].name);
  }

  std::string location(const model::process& automaton, model::location_id l) {
    const model::location& here = automaton.locations[l];
    if (std::ranges::any_of(here.rates, model::may_stop))
      refuse("stopwatches");
    if (here.committed)
      refuse("committed locations, in which the observer could not move");
    std::string attributes;
    if (l == automaton.initial[0])
      attributes += "initial: : ";
    if (here.urgent)
      attributes += "urgent: : ";
    attributes += "invariant: " + guard(here.invariant);
    return fmt::format("location:{}:{}{{{}}}\n", identifier(automaton.name), place(automaton, l), attributes);
  }

  std::string edge(const model::process& automaton, const model::edge& e, const std::string& label) {
    std::vector<std::string> updates;
    add_statements(e.update, updates);
    if (e.source != e.target && !unread_.contains(automaton.at))
      updates.push_back(fmt::format("{} = {}", cell(automaton.at), e.target));
    if (updates.empty())
      updates.emplace_back("nop");
    return fmt::format("edge:{}:{}:{}:{}{{provided: {} : do: {}}}\n", identifier(automaton.name),
                       place(automaton, e.source), place(automaton, e.target), label, guard(e.guard),
                       join(updates, "; "));
  }

  /// For one event, the tests that say in each location that no edge receives it.
  using deafness = std::map<model::location_id, std::vector<std::string>>;

  /// A weak synchronisation may have no guard, so a broadcast takes every receiver, and one that cannot
  /// receive takes an edge that does nothing.
  std::string deaf_edges(const model::process& automaton, const std::string& label, const deafness& tests) {
    std::string text;
    for (model::location_id l = 0; l < automaton.locations.size(); ++l) {
      std::string attributes;
      if (tests.contains(l))
        attributes = "provided: " + join(tests.at(l), " && ");
      text += fmt::format("edge:{0}:{1}:{1}:{2}{{{3}}}\n", identifier(automaton.name), place(automaton, l),
                          label, attributes);
    }
    return text;
  }

  std::string process(model::process_id p) {
    const model::process& automaton = net_.processes[p];
    std::string text = "\nprocess:" + identifier(automaton.name) + "\n";
    for (model::location_id l = 0; l < automaton.locations.size(); ++l)
      text += location(automaton, l);
    std::map<std::string, deafness> deaf;
    for (const model::edge& e : automaton.edges) {
      std::string label = "tau";
      if (e.kind != action::internal) {
        label = event(fixed(e.channel), e.kind);
        if (!used_.contains({p, label})) // It has no partner, and outside a vector it would fire alone.
          continue;
      }
      text += edge(automaton, e, label);
      if (e.kind == action::receive && net_.channels[fixed(e.channel)].broadcast) {
        if (e.guard.kind != model::formula::form::test)
          refuse("clock guards on the receivers of a broadcast");
        deaf[label][e.source].push_back(value(e.guard.test) + " == 0");
      }
    }
    for (const auto& [label, tests] : deaf)
      text += deaf_edges(automaton, label, tests);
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
