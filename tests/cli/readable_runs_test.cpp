#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <random>
#include <regex>

using namespace tdmacheck;
using nlohmann::json;

namespace {

constexpr const char* mailbox = R"(
typedef struct { bool full; int[0,9] body[2]; } letter;
letter box; int[0,3] seen[int[1,2]]; int spare[2][5]; bool done; const int two = 2;
chan post[2];
process Writer() { clock x; int sent; state a { x <= 3 }, b; init a;
  trans a -> b { guard x == 3; sync post[1]!; assign box.full = true, box.body[1] = 7, sent = two, x = 0; }; }
process Reader() { clock y; state a, b, c; init a;
  trans a -> b { sync post[1]?; assign seen[2] = 3; }, b -> c { guard y > 3 && y < 4; assign done = true; }; }
system Writer, Reader;)";

/// Three digits that count on, each through a location of its own.
constexpr const char* odometer = R"(
int[0,9] low, middle; int[0,30000] high;
process P() { clock x; state run { x <= 1 }, carry, over; commit carry, over; init run;
  trans run -> run { guard x == 1 && low < 9; assign low++, x = 0; },
        run -> carry { guard x == 1 && low == 9; assign low = 0, x = 0; },
        carry -> run { guard middle < 9; assign middle++; },
        carry -> over { guard middle == 9; assign middle = 0; },
        over -> run { assign high++; }; }
system P;)";

/// The transitions that a listing stands for, read as a person would read it.
std::vector<std::string> unfolded(const std::string& listing) {
  const std::regex step(R"((\d+) +at \S+ +(\w+: \w+ -> \w+).*)");
  const std::regex rounds(R"((\d+)-(\d+) +to \S+ +\(steps? (\d+)-?(\d*), ([\d,]+) more times?\).*)");
  const std::regex again(R"((\d+)-(\d+) +to \S+ +\(as steps (\d+)-(\d+)\).*)");
  std::vector<std::string> steps;
  const auto copy = [&](std::size_t first, std::size_t last) {
    for (std::size_t k = first; k <= last; ++k)
      steps.push_back(std::string(steps.at(k - 1)));
  };
  for (const std::string& line : split(listing, "\n")) {
    std::smatch found;
    if (std::regex_match(line, found, step)) {
      steps.push_back(found[2]);
      REQUIRE(steps.size() == std::stoul(found[1]));
    } else if (std::regex_match(line, found, again)) {
      copy(std::stoul(found[3]), std::stoul(found[4]));
      REQUIRE(steps.size() == std::stoul(found[2]));
    } else if (std::regex_match(line, found, rounds)) {
      const std::size_t first = std::stoul(found[3]);
      std::size_t last = first;
      if (found[4].length() != 0)
        last = std::stoul(found[4]);
      std::string count = found[5];
      std::erase(count, ',');
      for (std::size_t round = 0; round < std::stoul(count); ++round)
        copy(first, last);
      REQUIRE(steps.size() == std::stoul(found[2]));
    }
  }
  return steps;
}

/// A model whose only run visits these locations, after `s0`.
std::string walker(const std::vector<unsigned>& walk, unsigned locations) {
  std::vector<std::string> names;
  std::vector<std::string> edges;
  for (unsigned from = 0; from < locations; ++from) {
    names.push_back(fmt::format("s{}", from));
    for (unsigned to = 0; to < locations; ++to)
      edges.push_back(fmt::format("s{0} -> s{1} {{ guard n < N && walk[n] == {1}; assign n++; }}", from, to));
  }
  return fmt::format("const int N = {}; const int walk[N] = {{{}}}; int n;\nprocess P() {{ state {}; init "
                     "s0; trans {}; }} system P;",
                     walk.size(), fmt::join(walk, ","), join(names, ","), join(edges, ","));
}

} // namespace

TEST_CASE("unfolding a listing gives back the run") {
  const test::workspace w;
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    constexpr unsigned locations = 4;
    std::vector<unsigned> walk{0};
    while (walk.size() < 400) { // Noise, and copies from near and far.
      walk.push_back(random() % locations);
      const std::size_t distance = 1 + random() % std::min<std::size_t>(walk.size(), 1U << random() % 9);
      for (std::size_t copied = random() % 40; copied != 0; --copied)
        walk.push_back(walk[walk.size() - distance]);
    }
    std::vector<std::string> expected;
    unsigned from = 0;
    expected.reserve(walk.size());
    for (const unsigned to : walk)
      expected.push_back(fmt::format("P: s{} -> s{}", std::exchange(from, to), to));
    w.write("walk.xta", walker(walk, locations));
    REQUIRE(w.run("verify walk.xta --query 'A[] n < N' --trace run.json").status == 1);
    const std::string listing = w.run("replay run.json").out;
    CHECK(unfolded(listing) == expected);
    CHECK(split(listing, "\n").size() < walk.size() / 2);
  }
}

TEST_CASE("repetition within repetition folds, though counters move") {
  const test::workspace w;
  w.write("m.xta", odometer);
  const test::finished done =
      w.run("verify m.xta --query 'A[] high < 600' --report page.html --trace run.json");
  CHECK(done.says("(step 1, 8 more times)  {low=1->9}"));
  CHECK(done.says("(steps 1-111, 598 more times)  {high=1->599}"));
  CHECK(split(done.out, "\n").size() < 25);
  CHECK(unfolded(done.out).size() == 600 * 111);
  CHECK(w.read("page.html").size() < 30'000);

  const json run = json::parse(w.run("replay run.json --json").out).at("run");
  const std::size_t left_out = run.at("steps_left_out");
  CHECK(left_out > 0);
  CHECK(left_out + run.at("steps").size() == 600 * 111);
  CHECK(run["steps"][0]["step"] == left_out + 1);
  CHECK(run["first_state"]["variables"]["high"] == left_out / 111);
}

TEST_CASE("a run's values are data") {
  const test::workspace w;
  w.write("m.xta", mailbox);
  const json trace = json::parse(
      w.run("verify m.xta --query 'A[] !done' --json --trace run.json").out)["results"][0]["trace"];
  const json& run = trace.at("run");
  CHECK(trace.at("steps") == 2);
  CHECK(run["steps"][0] == json::parse(R"({"step": 1, "time": 3, "delay": 3, "channel": "post[1]",
    "edges": [{"process": "Writer", "from": "a", "to": "b"}, {"process": "Reader", "from": "a", "to": "b"}],
    "variables": {"box.full": true, "box.body[1]": 7, "seen[2]": 3, "Writer.sent": 2}, "clocks": {"Writer.x": 0}})"));
  const json& last = run.at("last_state");
  CHECK(last["locations"] == json{{"Writer", "b"}, {"Reader", "c"}});
  CHECK(last["variables"] == json::parse(R"({"box": {"full": true, "body": [0, 7]}, "seen": {"1": 0, "2": 3},
    "spare": [[0, 0, 0, 0, 0], [0, 0, 0, 0, 0]], "done": true, "Writer.sent": 2})"));
  const double y = last["clocks"]["Reader.y"];
  CHECK(y > 3);
  CHECK(y < 4);
  CHECK(last["clocks"]["Writer.x"].get<double>() == doctest::Approx(y - 3));
  CHECK(json::parse(w.run("replay run.json --json").out).at("run") == run);
}

TEST_CASE("the last state is laid out by process, with what the query reads first") {
  const test::workspace w;
  w.write("m.xta", mailbox);
  CHECK(w.run("verify m.xta --query 'A[] !(done && Reader.c)'")
            .says("    The property reads: done=true, Reader.c\n"
                  "    Global: box={full=true, body=[0, 7]}, seen=[from 1: 0, 3], spare=[[0 x5] x2]\n"
                  "    Writer in b: sent=2, x="));
}

TEST_CASE("--process keeps the steps of a process or template, and refuses what it cannot do") {
  const test::workspace w;
  w.write("m.xta", mailbox);
  const test::finished done = w.run("verify m.xta --query 'A[] !done' --process Writer --trace run.json");
  CHECK(done.says("Left out: 1 step without Writer."));
  CHECK(done.says("post[1]!"));
  CHECK(!done.says("b -> c"));
  CHECK(w.run("replay run.json --process Writer --process Reader").says("b -> c"));
  CHECK(json::parse(w.run("replay run.json --process Writer --json").out)["run"]["steps"].size() == 1);
  CHECK(!w.run("verify $ROOT/models/lock.xta --fair --process P").says("Left out"));

  const test::finished misspelt = w.run("verify m.xta --query 'A[] true' --process Writter");
  CHECK(misspelt.status == 2);
  CHECK(misspelt.says("the nearest is 'Writer'"));
  CHECK(w.run("check $ROOT/models/small-clique.toml --process Radio").says("needs --model"));
}

TEST_CASE("a thousand processes make a short listing and a small page") {
  const test::workspace w;
  w.write("m.xta", R"(broadcast chan go; int n;
    process Lead() { state a, b; init a; trans a -> b { sync go!; }; }
    process Node(const int[0,999] i) { int mine; state a, b; init a; trans a -> b { sync go?; assign mine = i, n++; }; }
    system Lead, Node;)");
  const test::finished done = w.run("verify m.xta --query 'A[] n == 0' --report page.html");
  CHECK(done.says("and 997 more"));
  CHECK(done.says("Left out: 971 of the processes."));
  CHECK(done.out.size() < 2000);
  CHECK(w.read("page.html").size() < 40'000);
  CHECK(w.read("page.html").find("12 of 1,001 processes have a lifeline") != std::string::npos);
}
