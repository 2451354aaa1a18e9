#include "common/random.hpp"
#include "explore/digraph.hpp"
#include "explore/liveness/time_lock.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "replay/model_replay.hpp"
#include "replay/simulator.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

using namespace tdmacheck;

namespace {

constexpr std::int64_t largest_constant = 2;

std::string one_of(test::random& draw, const std::vector<std::string>& choices) {
  return choices[draw.between<std::size_t>(0, std::ssize(choices) - 1)];
}

std::string random_process(test::random& draw, const std::string& name, const std::string& own_clock) {
  const auto bound = [&](const std::vector<std::string>& relations, std::int64_t least) {
    const std::string clock = one_of(draw, {own_clock, own_clock, own_clock, "x", "y"});
    const std::string relation = one_of(draw, relations);
    return fmt::format("{} {} {}", clock, relation, draw.between(least, largest_constant));
  };
  std::vector<std::string> locations{"A", "B"};
  for (std::string& location : locations)
    if (draw.one_in(2))
      location += " { " + bound({"<=", "<=", "<"}, 1) + " }";
  const std::string marks = one_of(draw, {"", "", "", "urgent B;", "commit B;"});
  std::vector<std::string> edges;
  for (const char* source : {"A", "B", "A", "B"}) {
    if (edges.size() >= 2 && draw.one_in(2))
      continue;
    std::string edge = fmt::format("{} -> {} {{", source, one_of(draw, {"A", "B"}));
    if (!draw.one_in(4))
      edge += " guard " + bound({">=", ">=", ">=", ">", "<", "<=", "=="}, 0) + ";";
    edge += one_of(draw, {"", "", "", "", " sync all!;", " sync all?;", " sync one!;", " sync one?;"});
    if (!draw.one_in(4))
      edge += " assign " + own_clock + one_of(draw, {" = 0;", " = 0;", " = 0;", " = 0;", " = 0;", " = 1;"});
    edges.push_back(edge + " }");
  }
  return fmt::format("process {}() {{ state {}; {} init A; trans {}; }}\n", name, fmt::join(locations, ", "),
                     marks, fmt::join(edges, ", "));
}

/// On the whole region graph, with one more clock that wraps at 1: can some region never come to a wrap?
bool has_time_lock(const model::network& net) {
  constexpr std::int64_t unit = 8;
  using region = std::pair<replay::simulator::state, std::int64_t>;
  std::vector<region> regions;
  std::map<region, std::uint32_t> ids;
  const auto id_of = [&](replay::simulator::state s, std::int64_t phase) {
    std::set<std::int64_t> fractions{0, phase % unit};
    for (std::int64_t& clock : s.clocks) {
      if (clock > largest_constant * unit)
        clock = (largest_constant + 1) * unit;
      fractions.insert(clock % unit);
    }
    const auto rank = [&](std::int64_t v) {
      return 2 * std::distance(fractions.begin(), fractions.find(v % unit));
    };
    for (std::int64_t& clock : s.clocks)
      clock = clock / unit * unit + rank(clock);
    const auto [entry, is_new] = ids.try_emplace({s, rank(phase)}, regions.size());
    if (is_new)
      regions.push_back(entry->first);
    return entry->second;
  };
  replay::simulator simulator(net, unit);
  id_of(simulator.start(std::vector<model::location_id>(net.processes.size())).value(), 0);
  std::vector<explore::arc> backwards;
  std::vector<std::uint32_t> wrapping;
  for (std::uint32_t id = 0; id < regions.size(); ++id) {
    const auto [s, phase] = regions[id];
    std::set<std::int64_t> fractions{phase};
    for (const std::int64_t clock : std::span(s.clocks).subspan(1))
      if (clock <= largest_constant * unit)
        fractions.insert(clock % unit);
    const std::int64_t delay = fractions.contains(0) ? 1 : unit - *fractions.rbegin();
    if (const auto later = simulator.after_delay(s, delay)) {
      backwards.emplace_back(id_of(*later, phase + delay), id);
      if (phase + delay == unit)
        wrapping.push_back(id);
    }
    for (const replay::simulator::transition& taken : simulator.offered(s))
      if (const auto next = simulator.after(s, taken))
        backwards.emplace_back(id_of(*next, phase), id);
  }
  const auto live = explore::reachable_from(wrapping, static_cast<std::uint32_t>(regions.size()), backwards);
  return std::count(live.begin(), live.end(), false) != 0;
}

} // namespace

TEST_CASE("time-locks of random networks are those of the region graph, and their runs replay") {
  constexpr int networks = 3000;
  const budget limits;
  int locked = 0;
  for (std::uint64_t seed = 0; seed < networks; ++seed) {
    test::random draw(seed);
    language::source text{"random.xta", "clock x, y; broadcast chan all; chan one;\n"};
    text.text += random_process(draw, "P", "x");
    text.text += random_process(draw, "Q", "y");
    text.text += one_of(draw, {"system P, Q;", "system P, Q;", "system P;"});
    CAPTURE(text.text);
    const language::typed::document resolved = language::resolve(language::read_xta(text));
    const model::instance instance(resolved, {}, limits);
    const explore::outcome found = explore::find_time_lock(instance.net(), {}, limits);
    if (!has_time_lock(instance.net())) {
      REQUIRE(found.kind == explore::outcome::end::exhausted);
      continue;
    }
    ++locked;
    REQUIRE(found.kind == explore::outcome::end::found);
    replay::model_trace trace{.model = text};
    trace.asked.kind = replay::property::form::time_lock;
    trace.set_run(found.run, instance.net());
    REQUIRE(replay::replay(trace, limits).valid);
  }
  CHECK(locked > networks / 5);
  CHECK(locked < networks * 4 / 5);
}
