#include "analysis/verify.hpp"
#include "common/random.hpp"
#include "language/uppaal/reader.hpp"
#include "plain_explorer.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

using namespace tdmacheck;
using analysis::property;
using answer = analysis::property_result::answer;

namespace {

class generator {
public:
  generator(std::uint64_t seed, bool closed)
      : draw_(seed), closed_(closed), diagonal_(!closed && draw_.one_in(5)) {}

  std::string model() {
    const bool priorities = !closed_ && draw_.one_in(6);
    std::string text = "clock x, y, z; int[0,2] v; chan c; urgent chan u; broadcast chan b;\n";
    text += priorities ? "chan priority b < default < c;\n" : "";
    for (const char* name : {"P", "Q"})
      text += process(name);
    text += fmt::format(
        "process Never() {{ state w, accept_0; init w; trans w -> w {{}}, w -> accept_0 {{ guard {}; }},"
        "accept_0 -> accept_0 {{ guard !({}); }}; }}\n",
        place(), place());
    return text + (priorities && draw_.one_in(2) ? "system P < Q;" : "system P, Q;");
  }

  std::string place() { return pick({"P.", "Q."}) + location(); }
  std::string predicate(bool timed) {
    const auto atom = [&] {
      return timed && draw_.one_in(3)    ? comparison()
             : timed && draw_.one_in(12) ? "deadlock"
             : draw_.one_in(4)           ? integer_test()
                                         : pick({"", "!"}) + place();
    };
    const std::string first = atom();
    return draw_.one_in(3) ? first : "(" + first + pick({" && ", " || "}) + atom() + ")";
  }

private:
  std::string pick(std::initializer_list<const char*> any) {
    return any.begin()[draw_.between(0, std::ssize(any) - 1)];
  }
  std::string number(int most) { return std::to_string(draw_.between(0, most)); }
  std::string clock() { return pick({"x", "y", "x", "y", "x", "y", diagonal_ ? "x" : "z"}); }
  std::string location() { return pick({"A", "progress", "accept"}); }
  std::string integer_test() { return join_in_order({"v", pick({" == ", " != "}), number(2)}); }
  std::string comparison() {
    return join_in_order({diagonal_ && draw_.one_in(3) ? pick({"x - y", "y - x"}) : clock(),
                          closed_ ? pick({"<=", ">=", "=="}) : pick({"<=", ">=", "==", "<", ">"}),
                          number(3)});
  }
  /// A braced list draws its parts from left to right, with every compiler.
  static std::string join_in_order(std::initializer_list<std::string> parts) {
    return fmt::format("{}", fmt::join(parts, ""));
  }

  std::string edge(const std::string& source) {
    const std::string sync = pick({"", "", "", "", "", "", "c!", "c?", "b!", "b?", "u!", "u?"});
    // A receiver that stays out makes the complement of its guard, which is not closed.
    const bool untimed = sync.starts_with('u') || (closed_ && sync == "b?");
    std::string guard = draw_.one_in(4) ? integer_test() : "true";
    for (int k = 0; k < 2 && !untimed; ++k)
      guard += draw_.one_in(2) ? "" : " && " + comparison();
    return join_in_order(
        {source, " -> ", location(), " { guard ", guard, "; ", sync.empty() ? "" : "sync " + sync + "; ",
         "assign v = ", pick({"v", "v", "(v + 1) % 3", "0"}), draw_.one_in(3) ? "" : ", " + clock(), "; }"});
  }

  std::string process(const std::string& name) {
    std::vector<std::string> states;
    std::vector<std::string> edges;
    for (const std::string place : {"A", "progress", "accept"}) {
      states.push_back(draw_.one_in(3)
                           ? place
                           : join_in_order({place, " { ", clock(), closed_ ? " <= " : pick({" <= ", " < "}),
                                            pick({"1", "2", "3"}), " }"}));
      for (std::int64_t k = draw_.between(1, 3); k > 0; --k) {
        std::string text = edge(place);
        if (const char last = text[text.size() - 4]; last >= 'x' && last <= 'z')
          text.insert(text.size() - 3, pick({" = 0", " = 0", " = 0", " = 1"}));
        edges.push_back(text);
      }
    }
    return fmt::format("process {}() {{ state {}; {} init A; trans\n{}; }}\n", name, fmt::join(states, ", "),
                       pick({"", "", "", "", "urgent progress;", "commit accept;"}), fmt::join(edges, ",\n"));
  }

  test::random draw_;
  bool closed_;
  bool diagonal_;
};

const budget unlimited;

std::uint64_t cases(std::uint64_t usual) {
  const char* given = std::getenv("TDMACHECK_CASES");
  return given != nullptr ? std::stoull(given) : usual;
}

analysis::subject subject_of(const std::string& text) {
  return {{"m.xta", text}, language::read_xta({"m.xta", text})};
}

answer plain_answer(const analysis::subject& m, const property& asked, bool whole_units) {
  model::instance system(m.written, {}, unlimited);
  const model::goal goal = goal_of(asked, system);
  const model::persistence rules = goal.forever.value_or(model::persistence{});
  const model::formula watched{
      .kind = model::formula::form::all,
      .parts = {goal.state.value_or(model::formula{}), rules.start.value_or(model::formula{}), rules.stay}};
  test::plain_explorer plain(system.net(), watched, whole_units);
  const bool found = (goal.state && plain.reaches(*goal.state)) || (goal.forever && plain.persists(rules));
  return found == goal.is_witness ? answer::satisfied : answer::violated;
}

/// Every fifth network runs with one reduction switched off.
explore::search_options options_for(std::uint64_t seed) {
  explore::search_options options{.merge = seed % 25 != 0, .alu = seed % 25 != 5, .narrow = seed % 25 != 10};
  options.kernels = seed % 25 == 15 ? zone::instructions::portable : options.kernels;
  options.states_by = static_cast<explore::order>(seed % 4);
  return options;
}

void compare(std::uint64_t count, bool closed, const std::function<std::vector<property>(generator&)>& ask) {
  std::map<std::size_t, std::set<answer>> answers;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    generator make(seed, closed);
    const analysis::subject m = subject_of(make.model());
    for (std::size_t k = 0; const property& asked : ask(make)) {
      INFO("seed ", seed, ", fair ", asked.fair, ": ", asked.title(), "\n", m.text.text);
      const analysis::property_result result =
          analysis::verify(m, {&asked, 1}, options_for(seed), unlimited)[0];
      INFO(result.reason);
      REQUIRE(name_of(result.verdict) == name_of(plain_answer(m, asked, closed)));
      answers[k++].insert(result.verdict);
    }
  }
  for (const auto& kind : answers)
    CHECK(kind.second.size() == 2);
}

property query(const std::string& text, bool fair = false) {
  return {property::form::query, {"q", text}, fair};
}
property claim(const std::string& text, bool fair = false) {
  return {property::form::claim, {"q", text}, fair};
}

} // namespace

TEST_CASE("random closed networks agree with an explorer in whole units of time") {
  compare(cases(300), true, [](generator& make) {
    return std::vector{query("E<> " + make.predicate(false)), query("A[] " + make.predicate(false)),
                       claim("progress")};
  });
}

TEST_CASE("random networks agree with the region graph, on every kind of query") {
  compare(cases(300), false, [](generator& make) {
    const auto leads = [&] {
      const std::string premise = make.predicate(true);
      return premise + " --> " + make.predicate(true);
    };
    return std::vector{query("E<> " + make.predicate(true)),
                       query("A[] not deadlock"),
                       query("E[] " + make.predicate(true)),
                       query("A<> " + make.predicate(true), true),
                       query(leads()),
                       query(leads(), true),
                       claim("progress", true),
                       claim("accept"),
                       claim("never")};
  });
}

TEST_CASE("sup and inf of a clock agree with the region graph") {
  using form = explore::extreme::form;
  constexpr std::int64_t horizon = 14;
  std::set<form> kinds;
  for (std::uint64_t seed = 0; seed < cases(200); ++seed) {
    generator make(seed, false);
    const analysis::subject m = subject_of(make.model());
    const std::string where = make.predicate(true);
    model::instance system(m.written, {}, unlimited);
    const auto parsed = [&](const std::string& text) {
      return system.predicate(language::read_query({"q", "E<> " + text}).operands[0]);
    };
    const model::formula condition = parsed(where);
    test::plain_explorer plain(
        system.net(),
        {.kind = model::formula::form::all, .parts = {condition, parsed(fmt::format("x < {}", horizon))}},
        false);
    for (const bool supremum : {true, false}) {
      const property asked = query(fmt::format("{}{{{}}}: x", supremum ? "sup" : "inf", where));
      INFO("seed ", seed, ": ", asked.title(), "\n", m.text.text);
      const explore::extreme found = analysis::verify(m, {&asked, 1}, {}, unlimited)[0].extremes.at(0).second;
      const std::optional<std::int64_t> expected = plain.doubled_extreme(condition, 1, supremum);
      kinds.insert(found.kind);
      REQUIRE(expected.has_value() == (found.kind != form::no_state));
      const std::int64_t doubled = found.kind == form::unbounded
                                       ? INT64_MAX
                                       : 2 * found.value + (found.kind == form::attained ? 0
                                                            : supremum                   ? -1
                                                                                         : 1);
      if (expected)
        REQUIRE(std::min(doubled, 2 * horizon + 1) == std::min(*expected, 2 * horizon + 1));
    }
  }
  CHECK(kinds.size() == 4);
}
