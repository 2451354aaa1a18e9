#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

json output_of(const test::workspace& here, const std::string& arguments) {
  const test::finished done = here.run(arguments + " --json --threads 1");
  INFO(done.err);
  return json::parse(done.out);
}

json verified(const test::workspace& here, const std::string& arguments) {
  return output_of(here, "verify " + arguments).at("results").at(0);
}

int count(const json& result, const char* key) { return result.at(key).get<int>(); }

/// gMAC with other names for the ticker, whose id is a variable, and with the counting in a function.
std::string rewritten_protocol() {
  std::string text = test::shipped("models/gmac.xta");
  text = test::edited(text, "process Clock(const node i)", "process Quartz(node i)");
  text = test::edited(text, "system Clock,", "system Quartz,");
  text = test::edited(text, "assign clk[i] = (clk[i] + 1) % k0;", "assign count(i);");
  return test::edited(
      text, "broadcast chan",
      "void count(node j) { if (clk[j] + 1 == k0) clk[j] = 0; else clk[j]++; }\nbroadcast chan");
}

} // namespace

TEST_CASE("an edited protocol is checked at its real size, and a longer frame takes no more zones") {
  const test::workspace here;
  here.write("mine.xta", rewritten_protocol());
  const std::string command = "check $ROOT/models/deployment.toml --nodes 3 --model mine.xta";
  const json real = output_of(here, command);
  CHECK(real.at("verdict") == "safe");
  CHECK(count(real, "zones_visited") < 2000);
  const json longer = output_of(here, command + " --frame 112900 --ppm 0.2");
  CHECK(longer.at("verdict") == "safe");
  CHECK(count(longer, "zones_visited") <= 2 * count(real, "zones_visited"));

  CHECK(here.run(command + " --guard 2 --trace t.json").status == 1);
  CHECK(here.run("replay t.json").says("violates"));
}

TEST_CASE("a tick does not move into the time before its leap") {
  const test::workspace here;
  // M sees a tick that is late, and starts its own clock: the eleventh tick after that is at least 100 later.
  here.write("late.xta",
             "clock x, z; int[0, 50] n;\n"
             "process T() { state R { x <= 12 }; init R; trans R -> R { guard x >= 10 && n < 50; "
             "assign x = 0, n++; }; }\n"
             "process M() { state A, B, C; urgent C; init A;\n"
             "  trans A -> B { guard n == 0 && x == 12; assign z = 0; }, B -> C { guard n == 11; }; }\n"
             "system T, M;");
  CHECK(verified(here, "late.xta --query 'E<> M.C && z < 100'").at("verdict") == "violated");
  CHECK(verified(here, "late.xta --query 'E<> M.C && z <= 100'").at("verdict") == "satisfied");
}

TEST_CASE("a leap does not pass a state that an invariant forbids") {
  const test::workspace here;
  for (const char* invariant : {"n != 7", "z <= (n == 7 ? 3 : 500)"}) {
    INFO(invariant);
    here.write(
        "gap.xta",
        fmt::format("clock x, z; int[0, 99] n;\n"
                    "process T() {{ state R {{ x <= 2 }}; init R;\n"
                    "  trans R -> R {{ guard x >= 2; assign x = 0, n = (n + 1) % 100; }}; }}\n"
                    "process M() {{ state A {{ {} }}, B; init A; trans A -> B {{ guard z >= 50; }}; }}\n"
                    "system T, M;",
                    invariant));
    CHECK(verified(here, "gap.xta --query 'E<> M.B'").at("verdict") == "violated");
  }
}

TEST_CASE("a leap does not pass a run-time error, however far it is") {
  const test::workspace here;
  here.write("full.xta", "int[0, 20000] n;\n"
                         "process T() { clock x; state R { x <= 2 }; init R; trans R -> R { guard x >= 2; "
                         "assign x = 0, n++; }; }\nsystem T;");
  const json result = verified(here, "full.xta --query 'A[] true'");
  CHECK(result.at("error").get<std::string>().find("20001") != std::string::npos);
  CHECK(count(result, "zones_visited") < 10);
}

TEST_CASE("a run that is too long to replay gives no verdict, and says so") {
  const test::workspace here;
  here.write("far.xta", "int[0, 2000000000] n;\n"
                        "process T() { clock x; state R { x <= 2 }; init R; trans R -> R { guard x >= 2 && "
                        "n < 2000000000; assign x = 0, n++; }; }\nsystem T;");
  const json result = verified(here, "far.xta --query 'A[] not deadlock' --memory-limit 1GB");
  CHECK(result.at("verdict") == "unknown");
  CHECK(result.at("reason").get<std::string>().starts_with("a run of at least 2,000,000,000 steps"));
}

TEST_CASE("a goal that is a few steps away is found before the search has gone far") {
  const test::workspace here;
  const std::string command =
      "$ROOT/tests/regressions/uppaal/shallow-goal.xta --query 'E<> Job.done' --no-leap";
  const json result = verified(here, command);
  CHECK(result.at("verdict") == "satisfied");
  CHECK(count(result, "zones_visited") < 10'000);
}

TEST_CASE("a goal at the end of any long run is found before the search has gone far") {
  const test::workspace here;
  here.write("deep.xta",
             "int[0, 40] n[5];\n"
             "process P(const int[0, 4] i) { state s; init s; trans s -> s { guard n[i] < 36 + i; "
             "assign n[i]++; }; }\nsystem P;");
  const json result = verified(here, "deep.xta --query 'E<> forall (i : int[0, 4]) n[i] == 36 + i'");
  CHECK(result.at("verdict") == "satisfied");
  CHECK(count(result, "zones_visited") < 20'000);
}

TEST_CASE("a goal behind a few rare steps is found among very many idle ones") {
  const test::workspace here;
  here.write("rare.xta",
             "int[0, 30] stage;\n"
             "process Idle(const int[0, 23] i) { state a, b; init a; trans a -> b { }, b -> a { }; }\n"
             "process Work() { state s; init s; trans s -> s { guard stage < 30; assign stage++; }; }\n"
             "system Work, Idle;");
  const json result = verified(here, "rare.xta --query 'E<> stage == 30' --no-symmetry");
  CHECK(result.at("verdict") == "satisfied");
  CHECK(count(result, "zones_visited") < 20'000);
}

TEST_CASE("a variable that nothing can read is forgotten, unless it can still fail") {
  const test::workspace here;
  const auto model = [&](const std::string& counting) {
    here.write("m.xta", fmt::format("int[0, 99] log; int[0, 9] pick;\n"
                                    "process P() {{ state a, b, c; init a; trans\n"
                                    "  a -> b {{ select k : int[0, 9]; assign pick = k; }},\n"
                                    "  b -> c {{ guard pick < 9; }}, c -> a {{ assign {}; }}; }}\nsystem P;",
                                    counting));
  };
  model("log = (log + 1) % 100");
  CHECK(count(verified(here, "m.xta --query 'A[] true'"), "discrete_states") == 12);
  CHECK(count(verified(here, "m.xta --query 'A[] true' --no-forget"), "discrete_states") == 2800);
  CHECK(verified(here, "m.xta --query 'E<> log == 99'").at("verdict") == "satisfied");
  for (const char* failing : {"log++", "log = log + 1", "log = (log + 1) % 101", "log = 9 / (8 - pick)"}) {
    INFO(failing);
    model(failing);
    CHECK(verified(here, "m.xta --query 'A[] true'").contains("error"));
  }
}

TEST_CASE("safety queries share one search, and each keeps its own mistakes") {
  const test::workspace here;
  here.write("m.xta", "int[0, 99] a, b; int table[3]; meta int steps;\n"
                      "process P() { state s; init s; trans s -> s { guard a < 99; assign a++; },\n"
                      "  s -> s { guard b < 99; assign b++; }; }\nsystem P;");
  here.write("m.q", "A[] a < 100\nA[] b < 100\nE<> a == 98 && b == 97\nA[] table[a] == 0\nE<> nobody\n"
                    "A[] not deadlock\nA[] steps == 0\nE<> a == 1\n");
  const json together = output_of(here, "verify m.xta m.q").at("results");
  const json apart = output_of(here, "verify m.xta m.q --no-share").at("results");
  REQUIRE(together.size() == 8);
  for (std::size_t k = 0; k < together.size(); ++k) {
    INFO(together[k].at("query"));
    CHECK(together[k].at("verdict") == apart[k].at("verdict"));
    CHECK(together[k].contains("error") == (k == 3 || k == 4));
  }
  CHECK(count(together[0], "zones_visited") == count(together[1], "zones_visited"));
  CHECK(count(together[0], "discrete_states") == 10'000);
  CHECK(count(together[7], "zones_visited") < 10);
}
