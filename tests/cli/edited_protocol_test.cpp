#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck::test;
using nlohmann::json;

namespace {

const std::string timing = " --frame 6 --active 4 --k0 10 --guard 2 --tail 2";
const std::string safe_clique = " --nodes 3" + timing + " --min 39 --max 40 --model m.xta";
const std::string unsafe_clique = " --nodes 3" + timing + " --min 9 --max 10 --model m.xta";
const std::string system_line = "system Clock, Radio, Synchroniser";

std::string gmac_with(const std::string& from, const std::string& to) {
  return edited(shipped("models/gmac.xta"), from, to);
}

/// The shipped model beside one more process, which has the clock y and starts in A.
std::string beside(const std::string& states, const std::string& edges) {
  const std::string transitions = edges.empty() ? "" : "trans " + edges + ";";
  return gmac_with(system_line, "chan nobody;\nprocess Extra() { clock y; state " + states + "; init A; " +
                                    transitions + " }\n" + system_line + ", Extra");
}

void check_time_lock(const std::string& model, const std::string& kind) {
  const workspace here;
  here.write("m.xta", model);
  const finished done = here.run("check" + safe_clique + " --trace run.json --report page.html");
  CAPTURE(done.out + done.err);
  REQUIRE(done.status == 1);
  CHECK(done.out.starts_with("unsafe: time can stop for good"));
  CHECK(done.says(kind));
  CHECK(here.read("page.html").find(kind) != std::string::npos);
  const finished replayed = here.run("replay run.json");
  CHECK(replayed.status == 0);
  CHECK(replayed.says(kind));
}

finished checked(const std::string& model, const std::string& flags = safe_clique) {
  const workspace here;
  here.write("m.xta", model);
  return here.run("check" + flags);
}

} // namespace

TEST_CASE("an edited protocol that deadlocks before a deadline is unsafe") {
  check_time_lock(gmac_with("x >= min", "x > max"), "deadlock");
  check_time_lock(gmac_with("x >= min", "x >= min && csn[i] < 5"), "deadlock");
  check_time_lock(beside("A { y < 3000 }", ""), "deadlock");
  check_time_lock(beside("A { y <= 7 }", "A -> A { sync nobody!; assign y = 0; }"), "deadlock");
  check_time_lock(beside("A { y <= 7 }, B { y <= 3 }", "A -> B { guard y >= 7; }"), "deadlock");
  check_time_lock(beside("A, B; commit B", "A -> B { guard csn[0] == 4; }"), "deadlock");
}

TEST_CASE("an edited protocol with a Zeno trap is unsafe, also if only some runs come to it") {
  check_time_lock(beside("A; commit A", "A -> A {}"), "Zeno trap");
  check_time_lock(beside("A, B; urgent B", "A -> B { guard csn[2] == 5; }, B -> B {}"), "Zeno trap");
  check_time_lock(beside("A { y < 5 }", "A -> A { guard y > 0; }"), "Zeno trap");
  check_time_lock(beside("A { y <= 5 }", "A -> A { guard y >= 5; assign y = 5; }"), "Zeno trap");
  check_time_lock(beside("A { y <= 5 }, B", "A -> A {}, A -> B { guard y < 5; }"), "Zeno trap");
}

TEST_CASE("an edited protocol in which time can always still pass stays safe") {
  CHECK(checked(shipped("models/gmac.xta")).status == 0);
  CHECK(checked(gmac_with("x >= min", "x >= min && clk[i] < k0")).status == 0);
  CHECK(checked(beside("A", "A -> A {}")).status == 0);
  CHECK(checked(beside("A, B; urgent B", "A -> B {}, B -> B {}, B -> A {}")).status == 0);
  CHECK(checked(beside("A { y < 30 }", "A -> A { assign y = 0; }")).status == 0);
  CHECK(checked(beside("A, B; commit B", "A -> B { guard y < 0; }, B -> B {}")).status == 0);
}

TEST_CASE("a trace into a time-lock is rejected if it stops short of it") {
  const workspace here;
  here.write("m.xta", beside("A, B; urgent B", "A -> B { guard csn[2] == 1; }"));
  REQUIRE(here.run("check" + safe_clique + " --trace run.json").status == 1);
  json trace = json::parse(here.read("run.json"));
  trace["steps"] = json::array({trace["steps"][0]});
  here.write("short.json", trace.dump());
  CHECK(here.run("replay short.json").status == 1);
}

TEST_CASE("an edited protocol with no initial state, or whose invariant reads nothing, is refused") {
  const auto refused = [](const std::string& model, const std::string& cause) {
    const finished done = checked(model);
    CHECK(done.status == 2);
    CHECK_MESSAGE(done.says(cause), done.err);
    CHECK_FALSE(done.out.starts_with("safe"));
  };
  refused(beside("A { y < 0 }", ""), "initial state");
  refused(gmac_with("csn[i] == tsn[i]", "i != 1 && csn[i] == tsn[i]"), "node 1 can never send");
  refused(edited(gmac_with("RUN { x <= max }", "RUN"), "x >= min", "false"), "can never send");
  refused(gmac_with("  state WAIT,", "  int[0, C - 1] csn[N];\n  state WAIT,"), "never changes");
  refused(gmac_with(system_line, "system Clock, Synchroniser"), "Radio");
}

TEST_CASE("a node that never sends is called by its name") {
  const workspace here;
  here.write("m.xta", gmac_with("csn[i] == tsn[i]", "i != 1 && csn[i] == tsn[i]"));
  here.write("links.csv", "source,target\nattic,hall\nhall,porch\nattic,porch\n");
  const finished done =
      here.run("check --topology links.csv --tsn 0,1,2" + timing + " --min 99 --max 100 --model m.xta");
  CHECK_MESSAGE(done.says("node hall can never send"), done.err);
}

TEST_CASE("a violation of the invariant comes before a time-lock") {
  const finished done = checked(beside("A, B; commit B", "A -> B {}"), unsafe_clique);
  CHECK(done.out.starts_with("unsafe: a node can send"));
}

TEST_CASE("the results of an edited protocol name it, and claim nothing of the shipped one") {
  const workspace here;
  here.write("m.xta", shipped("models/gmac.xta"));
  for (const std::string command : {"check", "sweep"}) {
    const std::string text = here.run(command + safe_clique + " --report page.html").out;
    const std::string data = here.run(command + safe_clique + " --json").out;
    CHECK(json::parse(data)["model"] == "m.xta");
    for (const std::string& result : {text, data, here.read("page.html")}) {
      CHECK(result.find("m.xta") != std::string::npos);
      for (const char* claim : {"is lost", "start synchronised", "C1 holds", "C1-C3"})
        CHECK_MESSAGE(result.find(claim) == std::string::npos, command, claim);
    }
  }
}

TEST_CASE("a sweep counts no vacuous point as safe") {
  const workspace here;
  const std::string sweep = "sweep --nodes 2" + timing + " --min 99 --max 99..100 --model m.xta";
  here.write("m.xta", gmac_with("x >= min", "x > min"));
  const finished locked = here.run(sweep);
  CHECK(locked.says("1 safe, 1 unsafe"));
  CHECK(locked.says("time can stop for good: 1 point"));

  here.write("m.xta", gmac_with("csn[i] == tsn[i]", "min < max && csn[i] == tsn[i]"));
  const finished silent = here.run(sweep);
  CHECK(silent.status == 3);
  CHECK(silent.says("1 safe, 0 unsafe, 1 unknown"));
  CHECK(silent.says("can never send: 1 point"));
}

TEST_CASE("a sweep of an edited protocol does not take over the safe rows that 0.1.0 stored") {
  const workspace here;
  here.write("m.xta", R"(const int N, C, n, k0, g, t, min, max, tsn[N], link[N][N];
int csn[N];
process Radio(const int[0, N - 1] i) { state WAIT, SENDING; urgent WAIT; init WAIT; }
system Radio;
)");
  here.write("s.csv", "nodes,frame,active,k0,guard,tail,min,max,c1,c2,c3,verdict,engine,c1_slack,c2_slack,c3_"
                      "slack,ppm,clique,point,sweep format 1 grid 0a208db5a16855cfb81d1ad52eaabca0 points 1 "
                      "shard 1/1 rows 00000000001\n"
                      "2,6,4,10,2,2,99,100,true,true,true,safe,zones,544,51,93,,true,0,\n");
  const std::string sweep = "sweep --nodes 2" + timing + " --min 99 --max 100 --model m.xta --out s.csv";
  CHECK(here.run(sweep).says("0 safe, 1 unsafe"));
  CHECK(here.run(sweep).says("1 result came from the file"));
}
