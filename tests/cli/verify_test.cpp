#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <set>

using namespace tdmacheck;
using nlohmann::json;

namespace {

/// The first letter of each verdict.
std::string verdicts(const test::finished& done) {
  std::string letters;
  const json all = json::parse(done.out);
  for (const json& result : all.at("results"))
    letters += result.at("verdict").get<std::string>()[0];
  return letters;
}

const std::string xml_model = R"(<?xml version="1.0" encoding="utf-8"?>
<nta><declaration>int[0,9] n; double cost;</declaration>
<template><name>T</name><declaration>clock x;</declaration>
<location id="a"><name>A</name><label kind="invariant">x &lt;= 4</label><label kind="exponentialrate">2</label></location>
<location id="b"/><branchpoint id="c"/><init ref="a"/>
<transition><source ref="a"/><target ref="c"/><label kind="guard">x &gt; 2</label>
<label kind="assignment">n = 1, cost = cost + 0.5</label></transition>
<transition><source ref="c"/><target ref="b"/><label kind="select">k : int[2,3]</label><label kind="guard">// none</label>
<label kind="assignment">n = n * k</label><label kind="probability">k</label></transition>
</template><system>system T;</system>
<queries><query><formula>A[] n != 1</formula></query><query><formula>// a heading</formula></query>
<query><formula>Pr[&lt;=10](&lt;&gt; n == 2)</formula></query><query><formula>A&lt;&gt; n == 2</formula></query></queries></nta>)";

} // namespace

TEST_CASE("the lock excludes, and starves even under weak fairness") {
  const test::workspace w;
  const test::finished done =
      w.run("verify $ROOT/models/lock.xta --fair --json --trace run.json --no-symmetry --no-forget");
  CHECK(done.status == 1);
  CHECK(verdicts(done) == "sv");
  CHECK(json::parse(done.out)["results"][0]["discrete_states"] == 8);
  const test::finished shown = w.run("replay run.json");
  CHECK(shown.status == 0);
  CHECK(shown.out.substr(shown.out.find("The loop:")).find("P(1): waiting -> critical") != std::string::npos);

  const json trace = json::parse(w.read("run.json"));
  const auto rejected = [&](const std::function<void(json&)>& alter, const char* because) {
    json altered = trace;
    alter(altered);
    w.write("altered.json", altered.dump());
    const test::finished replayed = w.run("replay altered.json");
    return replayed.status == 1 && replayed.says(because);
  };
  CHECK(rejected([](json& t) { t["steps"].erase(t["steps"].size() - 1); }, "does not end where it began"));
  CHECK(rejected([](json& t) { t["loop"] = nullptr; }, "may not end"));
  CHECK(rejected([](json& t) { t["from"] = 0; }, "premise"));
  CHECK(rejected([](json& t) { t["query"] = "P(0).waiting --> P(1).critical"; }, "condition fails"));
  CHECK(rejected(
      [](json& t) {
        t["model"]["text"] = test::edited(t["model"]["text"], "false; };", "false; }, waiting -> idle {};");
      },
      "unfair to P(0)"));
}

TEST_CASE("the shipped models answer their queries") {
  const test::workspace w;
  const auto of = [&](const std::string& arguments) {
    return verdicts(w.run("verify --json $ROOT/models/" + arguments));
  };
  CHECK(of("gmac.xta") == "ssssss");
  CHECK(of("semaphore.xta") == "ss");
  CHECK(of("counter.xta") == "v");
  CHECK(of("counter.xta --set CAREFUL=1") == "s");
  CHECK(of("rollout.xta --set N=4") == "ssss");
  CHECK(of("rollout.xta --fair --query 'A<> Coordinator.done'") == "s");
  CHECK(of("rollout.xta --set ALWAYS_RESTORE=1 --set N=1 --trace run.json") == "sssv");
  CHECK(w.run("replay run.json")
            .says("Host(0) in rolled_back: original=0, dataset=2, snapshot=false, created=true"));
}

TEST_CASE("XML is read with its queries, and a refused one does not stop the others") {
  const test::workspace w;
  w.write("m.xml", xml_model);
  const test::finished done = w.run("verify m.xml --json");
  CHECK(done.status == 2);
  CHECK(verdicts(done) == "suv");
  CHECK(done.says("m.xml:12:17: statistical queries are not supported"));
  const test::finished bounds = w.run("verify m.xml --query 'sup: n, T.x' --query 'inf{!T.A}: T.x' --query "
                                      "'sup{T.A}: T.x' --query 'inf{n == 7}: n'");
  for (const char* line : {"n <= 3", "T.x is unbounded", "T.x > 2", "T.x <= 4", "no reachable state"})
    CHECK(bounds.says(line));
  w.write("typo.xml", test::edited(xml_model, "n * k", "m * k"));
  CHECK(w.run("verify typo.xml").says("typo.xml:9:30: 'm' is not declared"));
  w.write("watch.xml", test::edited(xml_model, "x &lt;= 4", "x' == 2"));
  CHECK(w.run("verify watch.xml").says("the clock rate 2 is not supported"));
  w.write("cut.xml", test::edited(xml_model, "x &gt; 2", "x &gt; 2&#0; and false"));
  CHECK(w.run("verify cut.xml").says("cut.xml:6:75: a character reference stands for no character"));
}

TEST_CASE("a query file has comments and continued lines, and doubtful precedence is warned of") {
  const test::workspace w;
  w.write("a.q", "/* one\n /* two */\nE<> P(0).idle && \\\n  P(1).critical // three\n\nA[] locked imply "
                 "P(0).critical || P(1).critical\nE<> (\n");
  const test::finished done = w.run("verify $ROOT/models/lock.xta a.q --json");
  CHECK(verdicts(done) == "ssu");
  CHECK(done.says("a.q:6:32: warning: older versions of UPPAAL"));
  CHECK(done.says("a.q:7:6: syntax error"));
}

TEST_CASE("a run-time error comes with a trace that replays") {
  const test::workspace w;
  w.write("m.xta", "int a[2], i; process P() { state A { true }; init A; trans A -> A { assign a[i++] = 1; "
                   "}; } system P;");
  for (const std::string query : {"A[] true", "A<> i == 9 || i == 1 && false", "sup: i"}) {
    const test::finished done = w.run("verify m.xta --fair --trace run.json --query '" + query + "'");
    CHECK(done.status == 2);
    CHECK(done.says("the index 2 is outside the range [0, 1]"));
    CHECK(w.shell("tdmacheck replay run.json && rm run.json").status == 0);
  }
}

TEST_CASE("TChecker's vectors, statements and labels") {
  const test::workspace w;
  w.write("m.tck",
          "# a model\nsystem:s\nevent:e\nevent:f\nint:2:0:99:1:a.b\nclock:1:x\nint:1:0:1:0:P\n"
          "process:P\nlocation:P:l{initial: : invariant: x<3}\nlocation:P:m{labels: moved, either}\n"
          "edge:P:l:m:e{provided: 1<x<2 && !a.b[0]==2 : do: a.b[1]=a.b[1]*10; P=1}\n"
          "process:Q\nlocation:Q:l{initial:}\nlocation:Q:k{initial:}\nlocation:Q:m{labels: joined}\n"
          "edge:Q:l:m:f{do: local i; while i<2 do i=i+1 end; if i==2 then a.b[1]=a.b[1]+i else nop end}\n"
          "process:R\nlocation:R:l{initial:}\nlocation:R:m{labels: ordered}\nlocation:R:n{labels: reversed}\n"
          "edge:R:l:m:e{provided: a.b[1]==30}\nedge:R:l:n:e{provided: a.b[1]==12}\nsync:Q@f?:P@e\n");
  CHECK(verdicts(w.run("verify m.tck --json --labels moved,joined --labels ordered --labels reversed --query "
                       "'E<> P.m && Q.k'")) == "sssv");
  CHECK(w.run("verify m.tck").status == 0);
  CHECK(w.run("verify m.tck --labels joint").says("the nearest is 'joined'"));
  CHECK(w.shell("tdmacheck verify m.tck --labels ordered --trace run.json && tdmacheck replay run.json")
            .status == 0);
}

TEST_CASE("an exported configuration reads back to the same verdict") {
  const test::workspace w;
  w.write("links.csv", "from,to\n\"a */ b\",</declaration>\n</declaration>,c\\\n");
  for (const std::string guard : {"1", "3"}) {
    const std::string flags =
        " --topology links.csv --frame 4 --k0 12 --tail 2 --min 99 --max 100 --guard " + guard;
    const int expected = w.run("check" + flags).status;
    CHECK(expected == (guard == "1" ? 1 : 0));
    CHECK(w.shell("tdmacheck export --to uppaal" + flags + " > m.xml && tdmacheck verify m.xml").status ==
          expected);
    CHECK(w.shell("tdmacheck export --to tchecker --out m.tck" + flags +
                  " && tdmacheck verify m.tck --labels bad")
              .status == 1 - expected);
    CHECK(w.run("export --to tchecker" + flags).out == w.read("m.tck"));
  }
}

TEST_CASE("threads and switches change no verdict") {
  const test::workspace w;
  w.write("fischer.xta",
          "const int SLOW = 2; int[0,7] id; process P(const int[1,7] i) { clock x; state a, req { x <= SLOW "
          "}, wait, cs; init a;"
          "trans a -> req { guard id == 0; assign x = 0; }, req -> wait { assign x = 0, id = i; },"
          "wait -> req { guard id == 0; assign x = 0; }, wait -> cs { guard x > 2 && id == i; }, cs -> a { "
          "assign id = 0; }; } system P;");
  std::set<int> state_counts;
  for (const std::string switches : {"--threads 1", "--threads 4", "--no-merge", "--no-alu", "--no-narrow",
                                     "--no-avx2", "--order breadth", "--order oldest"}) {
    INFO(switches);
    const std::string command =
        "verify fischer.xta --json --query 'A[] (sum (i : int[1,7]) P(i).cs) <= 1' " + switches;
    const test::finished safe = w.run(command);
    CHECK(verdicts(safe) == "s");
    state_counts.insert(json::parse(safe.out)["results"][0]["discrete_states"].get<int>());
    CHECK(verdicts(w.run(command + " --set SLOW=3")) == "v");
  }
  CHECK(state_counts.size() == 1);
}

TEST_CASE("a broken model or trace is refused with the cause") {
  const test::workspace w;
  const std::string start = "system:s\nevent:e\nint:1:0:1:0:v\nprocess:a_long_process_name\nlocation:a_long_"
                            "process_name:l{initial:}\n";
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"edge:a_long_process_name:l:l:f", "m:6:30: there is no event 'f'"},
           {"sync:a_long_process_name@f", "there is no event 'f'"},
           {"int:1:0:x:0:w", "expected an integer"},
           {"edge:a_long_process_name:l:l:e{do: v=1", "never closed"},
           {"edge:a_long_process_name:l:l:e{do: v=" + std::string(500, '(') + "}", "limit of 200 levels"},
           {"edge:a_long_process_name:l:l:e{do: while 1 do nop end}", "limit of 10000000 iterations"},
           {"int:99999999:0:1:0:w", "limit of 1000000"}}) {
    w.write("m", start + line + "\n");
    const test::finished done = w.run("verify m");
    INFO(done.err);
    CHECK(done.status == 2);
    CHECK(done.says(cause));
  }
  w.write("m", test::edited(xml_model, R"(<target ref="b"/>)", R"(<target ref="z"/>)"));
  CHECK(w.run("verify m").says("<target> is missing, or refers to no location"));

  w.run("verify $ROOT/models/lock.xta --trace run.json");
  const json trace = json::parse(w.read("run.json"));
  for (const auto& item : trace.items()) {
    json damaged = trace;
    damaged.erase(item.key());
    w.write("damaged.json", damaged.dump());
    CHECK(w.run("replay damaged.json").status == 2);
  }
}

TEST_CASE("sup and inf name each quantity as it was written") {
  const test::workspace w;
  w.write("m.xta", "int n = 2; int add(int a, int b) { return a + b; }\n"
                   "process P() { state A; init A; } system P;");
  const test::finished done = w.run("verify m.xta --json --trace t.json --query "
                                    "'inf{n > 0 ? P.A : false}: (-n) /* a, b */, add(n, // c\n 1)'");
  const json values = json::parse(done.out).at("results").at(0).at("values");
  REQUIRE(values.size() == 2);
  CHECK(values[0].at("expression") == "(-n)");
  CHECK(values[1].at("expression") == "add(n, 1)");
  CHECK(values[1].at("value") == 3);
  CHECK(w.run("replay t.json").says("bears out E<> (n > 0 ? P.A : false) && ((-n)) <= -2"));
}
