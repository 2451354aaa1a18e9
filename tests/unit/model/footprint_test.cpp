#include "differential/oracle/plain_text.hpp"
#include "differential/oracle/random_network.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "model/footprint.hpp"
#include "model/instance.hpp"
#include "model/machine.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

namespace {

using names = std::set<std::string>;

struct named_footprint {
  names reads;
  names writes;
  names certain_resets;
  bool only_resets = false;
};

/// Of the only edge of a small model. Its location's cell is called "@".
named_footprint footprint_of(const std::string& declarations, const std::string& labels,
                             const std::string& target = "A") {
  const std::string text = declarations + " process P() { state A, B; init A; trans A -> " + target + " { " +
                           labels + " }; } system P;";
  const budget unlimited;
  const language::typed::document resolved = language::resolve(language::read_xta({"m.xta", text}));
  const model::instance instance(resolved, {}, unlimited);
  const model::network& net = instance.net();
  const auto named = [&](const model::id_set& cells, const model::id_set& clocks) {
    names result;
    for (auto cell = elements_begin(cells); cell != elements_end(cells); ++cell) {
      if (*cell == net.processes[0].at)
        result.insert("@");
      else
        result.insert(model::name_at(net.code.variables, *cell));
    }
    for (auto clock = elements_begin(clocks); clock != elements_end(clocks); ++clock)
      result.insert(net.clock_names[*clock]);
    return result;
  };
  const model::footprint found = model::footprints(net).of(model::participant{.process = 0, .edge = 0});
  named_footprint result;
  result.reads = named(found.cells_read, found.clocks_read);
  result.writes = named(found.cells_written, found.clocks_written);
  const model::edge& e = net.processes[0].edges[0];
  for (const std::uint32_t clock : model::certain_resets(e, net.code))
    result.certain_resets.insert(net.clock_names[clock]);
  result.only_resets = model::only_resets_clocks(e, net.code);
  return result;
}

/// Runs `update` on `memory`, and again with every cell changed that `claimed` does not read. False if it
/// faults.
bool check_update(const model::program& code, model::term_id update, const model::footprint& claimed,
                  const std::vector<std::int64_t>& memory) {
  model::machine first(code, memory);
  try {
    first.run(update);
  } catch (const model::fault&) {
    return false;
  }
  for (const model::machine::write& w : first.writes())
    CHECK(contains(claimed.cells_written, w.target));
  for (const model::clock_reset& reset : first.resets())
    CHECK(contains(claimed.clocks_written, reset.clock));

  model::machine second(code, memory);
  for (model::cell_id id = 0; id < code.cells.size(); ++id) {
    const model::cell& c = code.cells[id];
    if (c.kind == model::cell::role::state && !contains(claimed.cells_read, id))
      second.memory[id] = c.range.low + c.range.high - memory[id];
  }
  second.run(update);
  for (const model::machine::write& w : first.writes())
    CHECK(second.memory[w.target] == first.memory[w.target]);
  return true;
}

} // namespace

TEST_CASE("footprint: an edge reads its location, and writes it unless it is a loop") {
  CHECK(footprint_of("", "").reads == names{"@"});
  CHECK(footprint_of("", "").writes.empty());
  CHECK(footprint_of("", "", "B").writes == names{"@"});
}

TEST_CASE("footprint: guard, channel and update all count") {
  const named_footprint found =
      footprint_of("int a, b, c, d, e, unused; int[0,1] k; clock x, y, z; chan go[2];",
                   "guard a > 0 && x <= b; sync go[k]!; assign c = d, e++, y = 0;");
  CHECK(found.reads == names{"@", "a", "b", "d", "e", "k", "x"});
  CHECK(found.writes == names{"c", "e", "y"});
  CHECK(found.certain_resets == names{"y"});
  CHECK_FALSE(found.only_resets);
}

TEST_CASE("footprint: an index that varies stands for the whole array") {
  const std::string declarations = "int before, a[3], after; int[0,2] i; clock w, x[3], y;";
  CHECK(footprint_of(declarations, "assign a[1] = 1;").writes == names{"a[1]"});
  CHECK(footprint_of(declarations, "assign a[i] = 1;").writes == names{"a[0]", "a[1]", "a[2]"});
  CHECK(footprint_of(declarations, "guard a[i] == 1;").reads == names{"@", "i", "a[0]", "a[1]", "a[2]"});
  const named_footprint reset = footprint_of(declarations, "assign x[i] = 0;");
  CHECK(reset.writes == names{"x[0]", "x[1]", "x[2]"});
  CHECK(reset.certain_resets.empty());
  CHECK(reset.only_resets);
}

TEST_CASE("footprint: arrays that are copied or compared count whole") {
  const std::string declarations = "int a[2], b[2], after;";
  const named_footprint copy = footprint_of(declarations, "assign a = b;");
  CHECK(copy.reads == names{"@", "b[0]", "b[1]"});
  CHECK(copy.writes == names{"a[0]", "a[1]"});
  CHECK(footprint_of(declarations, "guard a == b;").reads == names{"@", "a[0]", "a[1]", "b[0]", "b[1]"});
}

TEST_CASE("footprint: functions are followed, and their variables and constants left out") {
  const named_footprint found = footprint_of(R"(
      const int table[2] = {3, 4}; int a, b, c, unused; clock x;
      int inner() { return b; }
      void outer(int n) { int k; for (k = 0; k < 2; k++) if (n > table[k]) { c = inner(); x = 0; } })",
                                             "assign outer(a);");
  CHECK(found.reads == names{"@", "a", "b"});
  CHECK(found.writes == names{"c", "x"});
  CHECK(found.certain_resets.empty());
}

TEST_CASE("footprint: a write through a reference reaches the argument") {
  const named_footprint found = footprint_of("int a, b; void bump(int& n) { n++; }", "assign bump(b);");
  CHECK(found.reads.contains("b"));
  CHECK(found.writes.contains("b"));
}

TEST_CASE("footprint: the updates of random networks stay within theirs") {
  using namespace test::plain;
  constexpr std::uint64_t networks = 150;
  const budget unlimited;
  std::size_t checked = 0;
  for (std::uint64_t seed = 0; seed < networks; ++seed) {
    for (const family kind : {family::timed, family::untimed}) {
      const std::string text = text_of(random_network(seed, kind).tree());
      INFO(text);
      const language::typed::document resolved = language::resolve(language::read_xta({"m.xta", text}));
      const model::instance instance(resolved, {}, unlimited);
      const model::network& net = instance.net();
      model::footprints known(net);
      for (model::process_id p = 0; p < net.processes.size(); ++p) {
        for (model::edge_id e = 0; e < net.processes[p].edges.size(); ++e) {
          const model::footprint claimed = known.of(model::participant{.process = p, .edge = e});
          if (check_update(net.code, net.processes[p].edges[e].update, claimed, net.initial_memory))
            ++checked;
        }
      }
    }
  }
  CHECK(checked > networks);
}
