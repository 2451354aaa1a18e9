#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck::test;

namespace {

nlohmann::json results_of(const workspace& here, const std::string& arguments) {
  const finished done = here.shell("tdmacheck verify --threads 1 --json " + arguments);
  INFO(arguments, ": ", done.out, done.err);
  REQUIRE(done.status <= 1);
  return nlohmann::json::parse(done.out).at("results");
}

std::int64_t visited(const nlohmann::json& result) { return result.at("zones_visited"); }

/// Fischer's protocol, with the label cs1, cs2 and so on in each critical section.
std::string fischer(int processes) {
  std::string text = fmt::format("system:fischer\nevent:e\nint:1:0:{}:0:turn\n", processes);
  for (int k = 1; k <= processes; ++k)
    text += fmt::format("process:P{0}\nclock:1:x{0}\nlocation:P{0}:idle{{initial:}}\n"
                        "location:P{0}:asks{{invariant:x{0}<=2}}\nlocation:P{0}:waits\n"
                        "location:P{0}:inside{{labels:cs{0}}}\n"
                        "edge:P{0}:idle:asks:e{{provided:turn==0 : do:x{0}=0}}\n"
                        "edge:P{0}:asks:waits:e{{do:x{0}=0;turn={0}}}\n"
                        "edge:P{0}:waits:asks:e{{provided:turn==0 : do:x{0}=0}}\n"
                        "edge:P{0}:waits:inside:e{{provided:x{0}>2&&turn=={0}}}\n"
                        "edge:P{0}:inside:idle:e{{do:turn=0}}\n",
                        k);
  return text;
}

} // namespace

TEST_CASE("a near lasso is found among a billion states") {
  const workspace here;
  for (const char* asked :
       {"--query 'P.asked --> P.served'", "--query 'A<> P.served'", "--query 'E[] a < 5'"}) {
    const nlohmann::json result =
        results_of(here, fmt::format("$ROOT/tests/regressions/uppaal/shallow-lasso.xta {}", asked)).at(0);
    CHECK(visited(result) < 100);
  }
  here.write("spin.xta", "int a, b;\n"
                         "process Count() { state s; init s; trans s -> s { guard a < 30000; assign a++; },\n"
                         "  s -> s { guard b < 30000; assign b++; }; }\n"
                         "process P() { state progress, accept, on; init progress;\n"
                         "  trans progress -> accept { }, accept -> on { }, on -> accept { }; }\n"
                         "system Count, P;");
  for (const nlohmann::json& result : results_of(here, "spin.xta --claim progress --claim accept")) {
    CHECK(result.at("verdict") == "violated");
    CHECK(visited(result) < 100);
  }
}

TEST_CASE("the claim cycle asks for a cycle through a state with all its labels") {
  const workspace here;
  here.write("m.tck", fischer(5));
  CHECK(here.shell("tdmacheck verify m.tck --claim cycle:cs3 --trace run.json").status == 1);
  CHECK(here.shell("tdmacheck replay run.json").says("can repeat for ever"));

  const nlohmann::json subsumed = results_of(here, "m.tck --claim cycle:cs1,cs2").at(0);
  const nlohmann::json plain = results_of(here, "m.tck --claim cycle:cs1,cs2 --no-subsume").at(0);
  CHECK(subsumed.at("verdict") == "satisfied");
  CHECK(plain.at("verdict") == "satisfied");
  CHECK(2 * visited(subsumed) < visited(plain));

  here.write("ends.tck", "system:s\nevent:e\nprocess:P\nlocation:P:a{initial:}\nlocation:P:b{labels:last}\n"
                         "edge:P:a:b:e\n");
  CHECK(results_of(here, "ends.tck --claim cycle:last").at(0).at("verdict") == "satisfied");
  CHECK(here.shell("tdmacheck verify m.tck --claim cycle:cs9").says("no location has the label 'cs9'"));
  CHECK(here.shell("tdmacheck verify m.tck --claim cycle:").says("needs at least one label"));
}

TEST_CASE("a loop whose zones shrink is a cycle only if something renews its deadline") {
  const workspace here;
  const auto verdict_with = [&](const std::string& more_edges) {
    here.write("m.xta", "process P() { clock x, y; state accept, late; init accept;\n"
                        "  trans accept -> accept { guard x >= 1 && y <= 300; assign x = 0; },\n"
                        "  accept -> late { }" +
                            more_edges + "; }\nsystem P;");
    return results_of(here, "m.xta --claim accept").at(0).at("verdict");
  };
  CHECK(verdict_with("") == "satisfied");
  CHECK(verdict_with(", late -> accept { guard y > 300; assign y = 0; }") == "violated");
}

TEST_CASE("the liveness queries of a run share one search, and keep their own verdicts") {
  const workspace here;
  here.write("m.xta", "int[0,900] n; meta int last; clock t;\n"
                      "process P() { clock x; state s { x <= 1 }, done; init s; trans\n"
                      "  s -> s { guard x == 1 && n < 900; assign n++, last = n, x = 0; },\n"
                      "  s -> done { guard n == 900; }; }\n"
                      "system P;");
  const std::string asked =
      "m.xta --query 'A<> n == 600' --query 'E[] last < 700' --query 'n == 1 --> P.done' "
      "--query 'A<> P.done && t <= 901' --query 'A<> P.done && t <= 900'";
  const nlohmann::json shared = results_of(here, asked);
  const nlohmann::json apart = results_of(here, asked + " --no-share");
  const std::vector<std::string> expected{"satisfied", "violated", "satisfied", "satisfied", "violated"};
  for (std::size_t k = 0; k < expected.size(); ++k) {
    CHECK(shared.at(k).at("verdict") == expected[k]);
    CHECK(apart.at(k).at("verdict") == expected[k]);
  }
  for (std::size_t k = 1; k < 4; ++k) {
    CHECK(visited(shared.at(k)) == visited(shared.at(0)));
    CHECK(visited(apart.at(k)) != visited(apart.at(0)));
  }

  for (const char* mistake : {"A<> nobody", "A<> 1 / (n - 800) == 5"}) {
    const finished done = here.shell(fmt::format("tdmacheck verify {} --query '{}'", asked, mistake));
    CHECK(done.status == 2);
    CHECK(done.says("satisfied: A<> n == 600"));
  }
}
