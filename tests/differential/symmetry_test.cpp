#include "common/environment.hpp"
#include "common/random.hpp"
#include "explore/semantics/stepper.hpp"
#include "explore/symmetry/families.hpp"
#include "language/resolve.hpp"
#include "language/tchecker/reader.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <map>

using namespace tdmacheck;
using explore::symmetry::exchange;

namespace {

using texts = std::vector<std::string>;

/// Draws a family of three processes and a server, from pieces that treat all ids alike. In a flawed network
/// some pieces do not, though the flaw need not matter.
class random_family {
public:
  random_family(std::uint64_t seed, bool flawed) : draw_(seed), flawed_(flawed) {}

  std::string network() {
    // Unless something writes `last`, it would single out the process whose id is 0.
    const std::string member =
        automaton(&random_family::member_edge, "x") + ",\n  C -> A { guard owner == me; assign last = me; }";
    const std::string server = automaton(&random_family::server_edge, "y");
    const std::string priorities =
        piece({"", "", "chan priority default < ask;"}, {"chan priority default < ask[1];"});
    const std::string system =
        piece({"P, Server", "Server, P", "P < Server"}, {"P0, Server, P1, P2", "P0, P1 < P2, Server"});
    std::string instances;
    if (system.starts_with("P0"))
      instances = "P0 = P(0); P1 = P(1); P2 = P(2);";
    has_instances_ = !instances.empty();
    const std::string qualifier = one_of({"const", "const", ""});
    return fmt::format("{}{}\nprocess P({} id_t me) {{ clock x; int[-1,2] peer = -1; {}; }}\n"
                       "process Server() {{ clock y; {}; }}\n{} system {};\n",
                       declarations, priorities, qualifier, member, server, instances, system);
  }

  /// To be called after `network`.
  texts queries() {
    const auto p = [&](int k) {
      if (has_instances_)
        return fmt::format("P{}", k);
      return fmt::format("P({})", k);
    };
    const std::string place = one_of({"B", "C"});
    return {"A[] not deadlock", fmt::format("E<> {0}.{3} + {1}.{3} + {2}.{3} >= 2", p(0), p(1), p(2), place),
            fmt::format("E<> {0}.C && {0}.x > 2 && {1}", p(draw_.between<int>(0, 2)),
                        one_of({"true", "n == 1", "len > 0"})),
            fmt::format("E<> Server.{} && {}", place,
                        one_of({"raised() == 2", "n == 2", "len == 2", "owner == 1", "flag[0]"}))};
  }

private:
  static constexpr const char* declarations = R"(
typedef int[0,2] id_t;
int[-1,2] owner = -1; id_t last; bool flag[3]; int[0,2] n; int[-1,2] queue[2] = {-1, -1}; int[0,2] len;
chan ask[3], tell; urgent chan go[3]; broadcast chan all; clock timer[3];
int raised() { int k = 0; for (i : id_t) if (flag[i]) k++; return k; }
bool none() { for (i : id_t) if (flag[i]) return false; return true; }
bool others(id_t j) { int i; for (i = 0; i < 3; i++) { if (i != j && flag[i]) return true; } return false; }
int first() { for (i : id_t) if (flag[i]) return i; return -1; }
void pick() { for (i : id_t) if (flag[i]) last = i; }
void lower() { for (i : id_t) flag[i] = false; }
void lower_one() { int i = 0; while (i < 2 && !flag[i]) i++; flag[i] = false; }
void toggle(bool &b) { b = !b; }
void push(id_t e) { if (len < 2) queue[len++] = e; }
void pop() { int i = 0; if (len == 0) return; len--; while (i < len) { queue[i] = queue[i + 1]; i++; } queue[i] = -1; }
)";

  std::string one_of(const texts& choices) {
    return choices[draw_.between<std::size_t>(0, std::ssize(choices) - 1)];
  }
  std::string piece(const texts& fair, const texts& unfair) {
    if (flawed_ && draw_.one_in(20))
      return one_of(unfair);
    return one_of(fair);
  }

  static std::string labels(const std::string& guard, const std::string& sync, const std::string& update) {
    std::string text = fmt::format("guard {};", guard);
    if (!sync.empty())
      text += fmt::format(" sync {};", sync);
    return text + fmt::format(" assign {};", update);
  }

  std::string member_edge() {
    const std::string sync =
        piece({"", "", "", "", "ask[me]!", "ask[me]!", "go[me]?", "tell!", "tell?", "all?", "all!"},
              {"ask[0]!", "go[(me + 1) % 3]?"});
    std::string guard =
        piece({"true", "true", "true", "true", "owner == me", "owner < 0", "last != me", "none()",
               "!others(me)", "raised() < 2", "peer != owner", "!flag[last]", "(owner < 0 || flag[owner])"},
              {"me != 1", "owner < me", "first() != me", "!flag[0]", "last <= 1", "n != me"});
    if (!sync.starts_with("go"))
      guard += piece({"", "", "", " && x >= 1", " && x < 2", " && x > 2", " && timer[me] <= 1"},
                     {" && x >= me", " && timer[2] > 1", " && x > (last == 0 ? 1 : 2)"});
    const texts own{"x = 0",        "x = 0",         "flag[me] = true", "toggle(flag[me])",
                    "peer = owner", "timer[me] = 0", "n = (n + 1) % 3"};
    const texts shared{"owner = me", "owner = -1",   "last = me",
                       "push(me)",   "owner = peer", "n = raised() % 3"};
    // Receivers of a broadcast run in order, so what they share is a flaw.
    if (sync == "all?")
      return labels(guard, sync, piece(own, shared));
    std::string update = piece(own, {"x = me", "n = me", "peer = 0", "flag[2 - me] = true"});
    if (draw_.one_in(2))
      update += ", " + piece(shared, {"pick()", "lower_one()", "owner = first()", "last = (last + 1) % 3"});
    if (draw_.one_in(25))
      update += ", " + piece({"n++", "last = owner", "assert(raised() < 2)", "flag[peer] = false"},
                             {"n = 2 / me", "last = me + 1"});
    return labels(guard, sync, update);
  }

  std::string server_edge() {
    if (draw_.one_in(2)) {
      const std::string guard =
          piece({"true", "true", "e != owner", "!flag[e]", "y >= 1"}, {"e > 0", "e <= last"});
      const std::string update =
          piece({"push(e)", "owner = e", "flag[e] = true", "timer[e] = 0"}, {"push(2 - e)", "n = e"});
      return "select e : id_t; " + labels(guard, "ask[e]?", update);
    }
    const std::string sync = piece({"", "all!", "all?", "go[last]!", "tell?"}, {"go[n]!", "go[1]!"});
    const std::string guard =
        piece({"true", "len > 0", "queue[0] == last", "!none()"}, {"queue[0] > 0", "flag[1]"});
    return labels(guard, sync,
                  piece({"y = 0", "pop()", "lower()", "owner = queue[0], pop()", "timer[last] = 0"},
                        {"last = 0", "pick()", "owner = n"}));
  }

  std::string automaton(std::string (random_family::*edge)(), const std::string& clock) {
    texts edges;
    for (const char* ends : {"A -> B", "B -> C", "C -> A"})
      edges.push_back(fmt::format("{} {{ {} }}", ends, (this->*edge)()));
    const std::string ends = one_of({"A -> A", "B -> A", "A -> C", "B -> B"});
    edges.push_back(fmt::format("{} {{ {} }}", ends, (this->*edge)()));
    const std::string invariant =
        piece({"true", clock + " <= 2", clock + " < 3"}, {"owner != 2", clock + " <= last + 1"});
    const std::string mark = one_of({"", "", "", "", "commit C;", "urgent C;"});
    return fmt::format("state A, B {{ {} }}, C; {} init A; trans\n  {}", invariant, mark,
                       fmt::join(edges, ",\n  "));
  }

  test::random draw_;
  bool flawed_;
  bool has_instances_ = false;
};

/// Calls `visit` with each drawn network and its queries. Every other one is flawed.
void for_each_family(std::uint64_t count,
                     const std::function<void(const study::loaded_model&, const texts&, bool)>& visit) {
  count = test::number_from_environment("TDMACHECK_CASES", count);
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    const bool flawed = seed % 2 == 1;
    random_family drawn(seed, flawed);
    const std::string text = drawn.network();
    INFO("seed ", seed, "\n", text);
    const language::source source{"m.xta", text};
    const language::typed::document resolved = language::resolve(language::read_xta(source));
    visit({.text = source, .resolved = resolved}, drawn.queries(), flawed);
  }
}

/// `decide_all` replays each run, and throws if one is not real.
study::property_result verify(const study::loaded_model& model, const std::string& query,
                              const explore::search_options& options) {
  const replay::property asked{.text = {"q", query}};
  return study::decide_all(model, {&asked, 1}, options, {})[0];
}

/// All that the stepper makes of a state, renamed by `through`: a line for the state, and one for each move.
std::set<std::string> behaviour(explore::stepper& steps, const exchange& through) {
  const auto text_of = [&](std::span<const zone::constraint> constraints) {
    std::set<std::tuple<std::uint32_t, std::uint32_t, std::int64_t>> renamed;
    for (const zone::constraint& c : constraints)
      renamed.emplace(through.clocks(c.left), through.clocks(c.right), c.limit.raw());
    return fmt::format("{}", renamed);
  };
  explore::conjunction invariant;
  if (!steps.invariant(invariant))
    return {};
  std::set<std::string> lines{fmt::format("{} {}", text_of(invariant), steps.may_delay())};
  for (const explore::stepper::move& m : steps.list_moves()) {
    // Where a move gives way to others, the pieces of its guard depend on their order.
    std::string line;
    if (m.participants == 1 && !steps.net().has_priorities())
      line = text_of(steps.guard(m));
    if (steps.try_fire(m)) {
      std::vector<std::int64_t> target = steps.state().memory;
      through.apply_to(target);
      for (std::size_t cell = 0; cell < target.size(); ++cell)
        if (steps.net().code.cells[cell].kind == model::cell::role::state)
          line += fmt::format(" {}", target[cell]);
      std::map<std::uint32_t, std::int64_t> resets;
      for (const model::clock_reset& each : steps.state().resets())
        resets[through.clocks(each.clock)] = each.value;
      line += fmt::format(" {}", resets);
    }
    steps.state().undo();
    lines.insert(line);
  }
  return lines;
}

/// Goes on by a random move, whatever the clocks say, or else starts again.
void wander(explore::stepper& steps, test::random& draw) {
  const auto moves = steps.list_moves();
  const bool has_moved =
      !moves.empty() && steps.try_fire(moves[draw.between<std::size_t>(0, std::ssize(moves) - 1)]);
  steps.state().commit();
  if (!has_moved)
    steps.state().memory = steps.net().initial_memory;
}

/// Fischer's protocol, where ids are plain numbers. The last process waits `last_wait`, and needs to wait 2.
std::string fischer_in_tchecker(int processes, int last_wait) {
  std::string text = fmt::format("system:fischer\nevent:tau\nint:1:0:{}:0:id\n", processes);
  for (int k = 1; k <= processes; ++k) {
    int wait = 2;
    if (k == processes)
      wait = last_wait;
    text += fmt::format(
        "process:P{0}\nclock:1:x{0}\nlocation:P{0}:A{{initial:}}\n"
        "location:P{0}:req{{invariant:x{0}<=2}}\nlocation:P{0}:wait{{}}\nlocation:P{0}:cs{{labels:cs{0}}}\n"
        "edge:P{0}:A:req:tau{{provided:id==0 : do:x{0}=0}}\nedge:P{0}:req:wait:tau{{do:x{0}=0;id={0}}}\n"
        "edge:P{0}:wait:req:tau{{provided:id==0 : do:x{0}=0}}\n"
        "edge:P{0}:wait:cs:tau{{provided:x{0}>{1}&&id=={0}}}\nedge:P{0}:cs:A:tau{{do:id=0}}\n",
        k, wait);
  }
  return text;
}

} // namespace

TEST_CASE("symmetry: each proved exchange commutes with the stepper") {
  constexpr int states = 60;
  test::random draw(1);
  std::array<int, 2> drawn{};
  std::array<int, 2> fully_symmetric{};
  for_each_family(400, [&](const study::loaded_model& model, const texts&, bool flawed) {
    const budget unlimited;
    const model::instance system(model.resolved, {}, unlimited);
    const std::vector<explore::symmetry::family> families =
        explore::symmetry::find_group(system.net(), {}).families;
    ++drawn[flawed];
    if (families.empty())
      return;
    fully_symmetric[flawed] += families[0].size() == 2;
    const explore::edge_index index(system.net());
    explore::stepper steps(index);
    explore::stepper mirrored(index);
    for (int k = 0; k < states; ++k) {
      for (const exchange& each : families[0]) {
        mirrored.state().memory = steps.state().memory;
        each.apply_to(mirrored.state().memory);
        REQUIRE(fmt::format("{}", behaviour(steps, each)) == fmt::format("{}", behaviour(mirrored, {})));
      }
      wander(steps, draw);
    }
  });
  INFO("fair: ", fully_symmetric[0], " of ", drawn[0], "; flawed: ", fully_symmetric[1], " of ", drawn[1]);
  CHECK(2 * fully_symmetric[0] > drawn[0]);
  CHECK(2 * fully_symmetric[1] < fully_symmetric[0]);
}

TEST_CASE("symmetry: verdicts, errors and best runs are those of the plain search") {
  using answer = study::property_result::answer;
  // The few larger networks would take most of the time.
  const explore::search_options plain{.symmetry = false, .max_visited = 3000};
  int networks = 0;
  int reduced = 0;
  int faulty = 0;
  int runs = 0;
  for_each_family(200, [&](const study::loaded_model& model, const texts& queries, bool) {
    const study::property_result whole = verify(model, "A[] true", plain);
    if (whole.verdict == answer::unknown && !whole.refused)
      return;
    const study::property_result part = verify(model, "A[] true", {});
    INFO(whole.reason, " / ", part.reason);
    REQUIRE(part.verdict == whole.verdict);
    REQUIRE(part.run.has_value() == whole.refused);
    ++networks;
    faulty += whole.refused;
    if (whole.refused)
      return;
    reduced += part.counts.discrete_states < whole.counts.discrete_states;

    for (const std::string& query : queries) {
      INFO(query);
      const study::property_result expected =
          verify(model, query, {.symmetry = false, .preferred = explore::run_choice::shortest});
      REQUIRE(expected.verdict != answer::unknown);
      REQUIRE(verify(model, query, {}).verdict == expected.verdict);
      if (!expected.run)
        continue;
      ++runs;
      const auto moves_in = [](const study::property_result& result) {
        return std::ranges::count_if(result.run.value().trace.steps,
                                     [](const auto& step) { return !step.edges.empty(); });
      };
      REQUIRE(moves_in(verify(model, query, {.preferred = explore::run_choice::shortest})) ==
              moves_in(expected));
      const auto whole_time = [&](bool symmetry) {
        const replay::model_trace run =
            verify(model, query, {.symmetry = symmetry, .preferred = explore::run_choice::fastest})
                .run.value()
                .trace;
        std::int64_t time = 0;
        for (const auto& step : run.steps)
          time += step.delay;
        return time / run.scale;
      };
      REQUIRE(whole_time(true) == whole_time(false));
    }
  });
  INFO(networks, " networks, ", reduced, " reduced, ", faulty, " faulty, ", runs, " runs");
  CHECK(8 * reduced > networks);
  CHECK(50 * faulty > networks);
  CHECK(runs > networks);
}

TEST_CASE("symmetry: an id that is never written survives where it was dead") {
  // A process that is leaving has no use for its id, which the search may forget. Once it is gone, sorting
  // moves an idle one into its place.
  const language::source source{"m.xta", R"(
typedef int[0,3] id_t; int[0,2] marks[4];
process P(id_t me) {
  state Gone, Idle, Leaving; init Idle;
  trans Idle -> Gone { assign marks[me]++; }, Idle -> Leaving { }, Leaving -> Gone { };
}
system P;)"};
  const language::typed::document resolved = language::resolve(language::read_xta(source));
  const study::loaded_model model{.text = source, .resolved = resolved};
  const std::string query = "A[] forall (i : id_t) marks[i] <= 1";
  const study::property_result reduced = verify(model, query, {});
  CHECK(name_of(reduced.verdict) == "satisfied");
  CHECK(reduced.counts.discrete_states < verify(model, query, {.symmetry = false}).counts.discrete_states);
}

TEST_CASE("symmetry: a query on all pairs of thirty processes keeps it") {
  const language::source source{"m.xta", R"(
typedef scalar[30] id_t; bool busy;
process P(const id_t me) {
  state Idle, Asking, Using; init Idle;
  trans Idle -> Asking { }, Asking -> Using { guard !busy; assign busy = true; }, Using -> Idle { assign busy = false; };
}
system P;)"};
  const language::typed::document resolved = language::resolve(language::read_xta(source));
  const study::property_result result = verify(
      {.text = source, .resolved = resolved},
      "A[] forall (i : id_t) forall (j : id_t) P(i).Using && P(j).Using imply i == j", {.max_visited = 1000});
  CHECK(name_of(result.verdict) == "satisfied");
  // From 0 to 30 ask while none uses, and from 0 to 29 while one does.
  CHECK(result.counts.discrete_states == 31 + 30);
}

TEST_CASE("symmetry: twenty of Fischer's processes, of which one may be hasty") {
  const auto both_enter = [](int last_wait, const std::string& labels) {
    const language::source source{"m.tck", fischer_in_tchecker(20, last_wait)};
    const language::typed::document resolved = language::resolve(language::read_tchecker(source));
    const replay::property asked{.kind = replay::property::form::labels, .text = {"labels", labels}};
    const study::property_result result = study::decide_all({.text = source, .resolved = resolved},
                                                            {&asked, 1}, {.max_visited = 100'000}, {})[0];
    REQUIRE(result.verdict != study::property_result::answer::unknown);
    return result.run.has_value();
  };
  CHECK(!both_enter(2, "cs3,cs20"));
  CHECK(both_enter(1, "cs3,cs20"));
}
