#include "differential/oracle/random_network.hpp"

#include <algorithm>

namespace tdmacheck::test::plain {
namespace {

using form = expression::form;
using use = random_expressions::use;

constexpr int largest_bound = 3;
constexpr int largest_reset = 1;
constexpr int last_location = location_names.size() - 1;
constexpr std::array clock_names{"x", "y", "z"};

/// The edge becomes the first branch of a branchpoint, and the second loses its message and its updates.
void make_lossy(edge& e) {
  const edge arrives{.target = e.target, .guard = truth(true), .sync = e.sync, .updates = e.updates};
  const edge is_lost{.target = e.target, .guard = truth(true)};
  e.branches = {arrives, is_lost};
  e.sync.reset();
  e.updates.clear();
}

/// Most senders leave a value in `note`, and receivers and a few others take it into `turn`, which some
/// guards read. So `note` carries a value from one transition to the next in some networks, and not in
/// others.
void pass_notes(edge& e, test::random& draw) {
  const expression note = named("note");
  const expression turn = named("turn");
  if (e.sync && e.sync->sends && !draw.one_in(6))
    e.updates.push_back(assignment({note, binary("-", {number(2), turn})}));
  else if ((e.sync && !e.sync->sends) || draw.one_in(12))
    e.updates.push_back(assignment({turn, binary("+", {note, number(1)})}));
  if (draw.one_in(6))
    e.guard = binary("&&", {binary("==", {turn, number(draw.between<int>(1, 2))}), e.guard});
}

/// These have their own stream of random numbers, so that the rest of a seed's network does not depend on
/// them.
void add_branchpoints_and_notes(network& net, std::uint64_t seed) {
  test::random draw(~seed);
  const bool has_notes = draw.one_in(3);
  if (has_notes) {
    net.declarations.emplace_back(variable{.of = type::turn, .name = "turn"});
    net.declarations.emplace_back(variable{.name = "note", .meta = true});
  }
  for (automaton& a : net.automata)
    for (edge& e : a.edges) {
      if (has_notes)
        pass_notes(e, draw);
      if (e.sync && e.selects.empty() && draw.one_in(5))
        make_lossy(e);
    }
}

} // namespace

random_network::random_network(std::uint64_t seed, family kind) : code_(seed), kind_(kind) {
  test::random& draw = code_.draw;
  diagonal_ = kind == family::timed && draw.one_in(5);
  // A large literal bound would hide a mistake about the range of a variable one, so some networks have none.
  literal_bounds_ = !draw.one_in(3);
  if (kind != family::untimed)
    clocks_ = !diagonal_ && draw.one_in(3) ? 3 : 2;
  if (kind != family::closed && draw.one_in(5)) {
    net_.channel_priorities = {"b", "default", "c"};
    std::swap(net_.channel_priorities[1], net_.channel_priorities[draw.between(0, 2)]);
    net_.process_priorities = draw.one_in(2);
  }
  declare_globals();
  net_.automata = {draw_automaton("First"), draw_automaton("Second")};
  net_.processes = {draw_process("P", 0), draw_process("Q", draw.one_in(5) ? 0 : 1)};
  if (kind == family::untimed && draw.one_in(3))
    net_.processes.push_back(draw_process("R", 1));
  net_.never_from = at_location();
  net_.never_again = at_location();
  add_branchpoints_and_notes(net_, seed);
}

precision random_network::needed_precision() const {
  precision exact{.whole_units = !is_dense(), .ceilings = std::vector(clocks_, largest_bound)};
  if (diagonal_) {
    // Once y is reset, x - y depends on x up to the sum of the two.
    exact.ceilings.assign(clocks_, largest_bound + largest_reset);
    exact.difference = largest_bound;
  }
  return exact;
}

void random_network::declare_globals() {
  const auto add = [&](type of, const std::string& name, bool constant) {
    net_.declarations.emplace_back(declare_.state_variable(of, name, constant));
  };
  for (std::size_t k = 0; k < clocks_; ++k)
    add(type::clock, clock_names.at(k), false);
  add(type::real, "d", false);
  add(type::lengths, "slots", true);
  add(type::shelf, "all", code_.draw.one_in(2));
  add(type::record, random_expressions::anchor, false);
  add(type::row, "a", code_.draw.one_in(3));
  add(type::flag, "f", false);
  add(type::digit, "v", false);
  for (int k = 0; k < 3; ++k)
    net_.declarations.emplace_back(declare_.new_function(0));
}

automaton random_network::draw_automaton(const std::string& name) {
  test::random& draw = code_.draw;
  const std::size_t first = code_.symbols.size();
  automaton drawn{.name = name};
  // A parameter hides the clock y, and may well stand for another.
  if (clocks_ > 0 && !diagonal_ && draw.one_in(5))
    drawn.parameters.push_back({.of = type::clock, .name = "y", .reference = true});
  for (auto k = draw.between(0, 3); k > 0; --k)
    drawn.parameters.push_back(declare_.template_parameter(first));
  for (auto k = draw.between(0, 3); k > 0; --k) {
    if (draw.one_in(3)) {
      drawn.declarations.emplace_back(declare_.new_function(first));
    } else {
      const type of = declare_.data_type();
      const std::string local = code_.new_name(first);
      drawn.declarations.emplace_back(declare_.state_variable(of, local, draw.one_in(4)));
    }
  }
  for (int source = 0; location & l : drawn.locations) {
    if (clocks_ > 0 && !draw.one_in(3)) {
      const char* spelling = kind_ == family::closed ? "<=" : code_.pick({"<=", "<"});
      l.invariant = operate(form::clock_test, spelling, {clock(), clock_bound(1)});
    }
    if (clocks_ > 0 || source != last_location)
      for (auto k = draw.between(1, 3); k > 0; --k)
        drawn.edges.push_back(draw_edge(source));
    ++source;
  }
  drawn.locations[progress_location].urgent = draw.one_in(6);
  if (clocks_ > 0)
    drawn.locations[accept_location].committed = draw.one_in(6);
  else if (!drawn.locations[progress_location].urgent)
    drawn.locations[progress_location].committed = draw.one_in(6);
  code_.symbols.resize(first);
  return drawn;
}

process random_network::draw_process(const std::string& name, std::size_t automaton) {
  process drawn{.name = name, .automaton = automaton};
  for (const variable& parameter : net_.automata.at(automaton).parameters) {
    if (parameter.reference)
      drawn.arguments.push_back(code_.place(parameter.of, use::refer, 0).value());
    else
      drawn.arguments.push_back(code_.literal(parameter.of));
  }
  return drawn;
}

edge random_network::draw_edge(int source) {
  test::random& draw = code_.draw;
  const std::size_t first = code_.symbols.size();
  edge drawn{.source = source, .target = clocks_ > 0 ? draw.between<int>(0, last_location) : source + 1};
  while (drawn.selects.size() < 2 && draw.one_in(5)) {
    drawn.selects.push_back(code_.new_name(first));
    code_.symbols.push_back({.name = drawn.selects.back(), .of = type::digit});
  }
  drawn.sync = draw_synchronisation();
  // A receiver that stays out makes the complement of its guard, which is not closed.
  const bool untimed =
      drawn.sync && (drawn.sync->channel == 'u' ||
                     (kind_ == family::closed && drawn.sync->channel == 'b' && !drawn.sync->sends));
  drawn.guard = draw_guard(clocks_ > 0 && !untimed);

  code_.allowed = effects::any;
  if (clocks_ == 0) {
    for (auto k = draw.between(1, 3); k > 0; --k)
      drawn.updates.push_back(code_.effect(draw.between<int>(2, 3)));
  } else {
    if (draw.one_in(3))
      drawn.updates.push_back(code_.effect(2));
    if (draw.one_in(8))
      drawn.updates.push_back(assignment({clock(), binary("/", {code_.value(type::digit, 1), number(2)})}));
    else if (!draw.one_in(3))
      drawn.updates.push_back(assignment({clock(), number(code_.pick({0, 0, 0, largest_reset}))}));
    if (kind_ == family::copying && draw.one_in(2)) {
      const expression copy = assignment({clock(), binary("+", {clock(), number(code_.pick({0, 0, 1, 2}))})});
      drawn.updates.insert(drawn.updates.begin() + draw.between(0, std::ssize(drawn.updates)), copy);
    }
  }
  code_.allowed = effects::none;
  code_.symbols.resize(first);
  return drawn;
}

std::optional<synchronisation> random_network::draw_synchronisation() {
  if (code_.draw.one_in(2))
    return std::nullopt;
  synchronisation drawn{.channel = code_.pick({'c', 'b', 'u'}), .sends = code_.draw.one_in(2)};
  if (drawn.channel == 'c')
    drawn.index = code_.draw.one_in(2) ? number(0) : code_.pure(type::digit, 0);
  return drawn;
}

expression random_network::draw_guard(bool timed) {
  if (timed && code_.draw.one_in(12))
    return guard_that_must_stop();
  expression guard = truth(true);
  if (code_.draw.one_in(4))
    guard = code_.pure(type::flag, code_.draw.between<int>(1, 2));
  for (int k = 0; k < 2 && timed; ++k) {
    if (code_.draw.one_in(4))
      guard = binary("&&", {guard, clock_test()});
    else if (code_.draw.one_in(3))
      guard = binary("&&", {clock_test(), guard});
  }
  return guard;
}

/// Its last test is a run-time error unless `&&` stops before it.
expression random_network::guard_that_must_stop() {
  const expression x = clock();
  const expression digit = code_.pure(type::digit, 0);
  const expression next =
      element(field_of(named(random_expressions::anchor), record_fields[1]), binary("+", {digit, number(1)}));
  if (code_.draw.one_in(2))
    return binary("&&", {binary("&&", {clock_test(), binary("<", {digit, number(digits - 1)})}),
                         operate(form::clock_test, ">=", {x, next})});
  const expression impossible = binary("&&", {operate(form::clock_test, ">=", {x, number(2)}),
                                              operate(form::clock_test, "<=", {x, number(1)})});
  return binary("&&", {impossible, binary("==", {binary("/", {next, digit}), number(0)})});
}

expression random_network::clock() {
  if (clocks_ == clock_names.size() && code_.draw.one_in(5))
    return named("z");
  return named(code_.pick({"x", "y"}));
}

/// From `least`, which is 0 or 1, to `largest_bound`.
expression random_network::clock_bound(int least) {
  if (code_.draw.one_in(6))
    if (const std::optional<expression> length = code_.place(type::length, use::read, 1))
      return *length;
  if (literal_bounds_ && !code_.draw.one_in(5))
    return number(code_.draw.between<int>(least, largest_bound));
  expression digit = code_.pure(type::digit, code_.draw.between<int>(0, 1));
  if (least == 0 && code_.draw.one_in(2))
    return digit;
  return binary("+", {digit, number(1)});
}

expression random_network::clock_test() {
  const char* spelling =
      kind_ == family::closed ? code_.pick({"<=", ">=", "=="}) : code_.pick({"<=", ">=", "==", "<", ">"});
  if (!diagonal_ || !code_.draw.one_in(3))
    return operate(form::clock_test, spelling, {clock(), clock_bound(0)});
  const auto left = code_.draw.between<std::size_t>(0, 1);
  return operate(form::clock_test, spelling,
                 {named(clock_names.at(left)), named(clock_names.at(1 - left)), clock_bound(0)});
}

expression random_network::at_location() {
  return {.kind = form::location,
          .value = code_.draw.between<int>(0, last_location),
          .name = code_.pick({"P", "Q"})};
}

expression random_network::atom() {
  if (is_dense() && code_.draw.one_in(3))
    return clock_test();
  if (is_dense() && code_.draw.one_in(12))
    return {.kind = form::deadlock};
  if (code_.draw.one_in(4))
    return code_.pure(type::flag, 1);
  if (code_.draw.one_in(2))
    return negation(at_location());
  return at_location();
}

expression random_network::predicate() {
  if (code_.draw.one_in(3))
    return atom();
  const char* spelling = code_.pick({"&&", "||"});
  return binary(spelling, {atom(), atom()});
}

void random_network::add_to_sum(const expression& path, type of, expression& sum) {
  constexpr int heaviest = 99;
  if (of == type::record) {
    for (const field& part : record_fields)
      add_to_sum(field_of(path, part), part.of, sum);
  } else if (element_of(of) != type::none) {
    for (int k = 0; k < digits; ++k)
      add_to_sum(element(path, number(k)), element_of(of), sum);
  } else if (of == type::digit || of == type::flag || of == type::turn) {
    const expression term = binary("*", {number(code_.draw.between<int>(1, heaviest)), path});
    expression longer = binary("+", {});
    longer.operands.push_back(std::move(sum));
    longer.operands.push_back(term);
    sum = std::move(longer);
  }
}

expression random_network::checksum() {
  expression sum = number(0);
  for (const declaration& declared : net_.declarations)
    if (const auto* v = std::get_if<variable>(&declared); v != nullptr && !v->constant && !v->meta)
      add_to_sum(named(v->name), v->of, sum);
  for (const process& p : net_.processes) {
    const automaton& a = net_.automata[p.automaton];
    std::vector<declaration> own(a.parameters.begin(), a.parameters.end());
    own.insert(own.end(), a.declarations.begin(), a.declarations.end());
    for (const declaration& declared : own)
      if (const auto* v = std::get_if<variable>(&declared); v != nullptr && !v->constant && !v->reference)
        add_to_sum({.kind = form::member, .name = p.name, .operands = {named(v->name)}}, v->of, sum);
  }
  return sum;
}

} // namespace tdmacheck::test::plain
