#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck::test;
using nlohmann::json;

namespace {

const std::string timing = " --frame 6 --active 4 --k0 10 --guard 2 --tail 2";
const std::string safe_clique = "check --nodes 3" + timing + " --min 39 --max 40";
const std::string unsafe_clique = "check --nodes 3" + timing + " --min 38 --max 39";
const std::string endless = "check --engine zones --nodes 12 --frame 1129 --k0 29 -g 3 -t 2 --ppm 20 --json";

} // namespace

TEST_CASE("a safe clique shows its assumptions and both sides of C1 to C3") {
  const finished done = workspace().run(safe_clique + " --engine zones");
  CHECK(done.status == 0);
  for (const char* part : {"safe:", "no message is lost", "1600 < 1794", "1520 < 1521", "240 < 273"})
    CHECK_MESSAGE(done.says(part), part);
}

TEST_CASE("a violation is explained, and its trace replays until a step is altered") {
  const workspace here;
  const finished done = here.run(unsafe_clique + " --engine zones --trace run.json");
  CHECK(done.status == 1);
  for (const char* part : {"Node 0 began to send", "still in slot 5", "was late", "ran faster", "C2 fails"})
    CHECK_MESSAGE(done.says(part), part);
  CHECK(here.run("replay run.json").status == 0);

  json run = json::parse(here.read("run.json"));
  CHECK(run["format"] == 1);
  CHECK(run["config"]["min"] == 38);
  run["steps"][3]["time"] = run["steps"][3]["time"].get<int>() + 1;
  here.write("altered.json", run.dump());
  const finished altered = here.run("replay altered.json --json");
  CHECK(altered.status == 1);
  CHECK(altered.says("step 4"));
}

TEST_CASE("a trace needs only the keys of a configuration, and stands without the files it came from") {
  const workspace here;
  here.write("typed.json", R"({"format": 1, "remark": "extra keys are allowed",
    "config": {"nodes": 2, "tsn": "0,1", "frame": 3, "k0": 10, "guard": 2, "tail": 2, "min": 10, "max": 20},
    "steps": [{"time": 30, "node": "1", "ticks": 2, "period": 15}, {"time": 40, "node": "0", "ticks": 2, "period": 20},
              {"time": 40, "node": "0", "send": true}, {"time": 100, "node": "0", "ticks": 3, "period": 20},
              {"time": 110, "node": "1", "ticks": 8, "period": 10}]})");
  CHECK(here.run("replay typed.json").status == 0);
  here.write("links.txt", "hall \"the \"\"lab\"\"\"\n");
  CHECK(here.run("check --topology links.txt --min 1 --max 2 --trace run.json" + timing).status == 1);
  CHECK(here.shell("rm links.txt && tdmacheck replay run.json").status == 0);
}

TEST_CASE("a file's paths are relative to it, its decimals are exact, and flags override it") {
  const workspace here;
  here.write("site/links.txt", "b a\nb c\nx y\n");
  here.write("site/slots.csv", "node,slot\na,0\nb,1\nc,2\nx,0\ny,1\n");
  here.write("site/net.toml",
             "topology = 'links.txt'\ntsn = 'slots.csv'\nframe = 3\nk0 = 12\nGuard = 4\ntail = 2\n"
             "min = 0.999_999_999_999_9\nmax = 1.0\nallow_disconnected = true\n");
  json result = json::parse(here.run("check site/net.toml --json --time-limit 0.2").out);
  CHECK(result["config"]["min"] == 9'999'999'999'999);
  CHECK(result["config"]["tsn"] == json{1, 0, 2, 0, 1});
  CHECK(result["links"] == 3);
  CHECK(result["components"] == json::parse(R"([["b", "a", "c"], ["x", "y"]])"));
  result = json::parse(here.run("check site/net.toml --json --time-limit 0.2 --ppm 20 -g 5").out);
  CHECK(result["config"]["max"] == 50001);
  CHECK(result["config"]["guard"] == 5);
}

TEST_CASE("bad input exits 2 and names the value and the rule") {
  const workspace here;
  here.write("typo.toml", "nodes = 3\ngaurd = 2\n");
  here.write("loop.txt", "1 2\n2 2\n");
  here.write("short.csv", "node,slot\n0,0\n1,1\n");
  here.write("utf16.toml", std::string("\xFF\xFEk\0", 4));
  for (const auto& entry : std::vector<std::pair<std::string, std::string>>{
           {safe_clique + " --guard 7",
            "guard 7 and tail 2 do not fit in k0 = 10; the rule is guard + tail + 2 <= k0"},
           {safe_clique + " --guard 0", "at least 1"},
           {safe_clique + " --min 41", "min (41) exceeds max (40)"},
           {safe_clique + " --active 7", "active (7) exceeds frame (6)"},
           {safe_clique + " --tsn 0,1,4", "node 2 sends in slot 4"},
           {safe_clique + " --tsn 0,1", "2 slots for 3 nodes"},
           {safe_clique + " --tsn short.csv", "none for 2"},
           {safe_clique + " --topology line --tsn 0,1,0",
            "nodes 0 and 2 both send in slot 0 and share the neighbour 1"},
           {safe_clique + " --nodes 1", "at least 2"},
           {safe_clique + " --k0 99999999999999999999", "too large"},
           {safe_clique + " --frame 2000000000", "too large"},
           {safe_clique + " --k0 10.5", "whole number"},
           {safe_clique + " --ppm 20", "either ppm"},
           {safe_clique + " --gaurd 3", "did you mean --guard"},
           {safe_clique + " --topology loop.txt", "loop.txt:2: node 2 is linked to itself"},
           {safe_clique + " --topology cliqe", "no file cliqe"},
           {safe_clique + " --memory-limit lots", "such as 500MB"},
           {"check typo.toml", "typo.toml:2: unknown key 'gaurd' for this command; did you mean 'guard'?"},
           {"check absent.toml", "absent.toml: cannot read"},
           {"check utf16.toml", "not UTF-8"},
           {"check --nodes 3", "is missing"},
           {"replay typo.toml", "not JSON"},
       }) {
    const finished done = here.run(entry.first);
    CHECK_MESSAGE(done.status == 2, entry.first);
    CHECK_MESSAGE(done.err.find(entry.second) != std::string::npos, done.err);
    CHECK(done.out.empty());
  }
}

TEST_CASE("each limit, and Ctrl-C, ends in unknown with the statistics so far") {
  const workspace here;
  for (const auto& entry : std::vector<std::pair<std::string, std::string>>{
           {"tdmacheck " + endless + " --time-limit 0.5", "time limit"},
           {"tdmacheck " + endless + " --memory-limit 60MB", "memory limit"},
           {"timeout --preserve-status -s INT 1 tdmacheck " + endless, "interrupted"}}) {
    const finished done = here.shell(entry.first);
    CHECK(done.status == 3);
    CHECK(done.says(entry.second));
    const json result = json::parse(done.out);
    CHECK(result["verdict"] == "unknown");
    CHECK(result["zones_stored"] > 0);
  }
}

TEST_CASE("progress shows on a terminal and nowhere else") {
  const workspace here;
  CHECK(here.shell("script -qec 'tdmacheck " + endless + " --time-limit 1' /dev/null").says("waiting"));
  CHECK(here.run(endless + " --time-limit 0.5").err.empty());
}

TEST_CASE("an edited model is what gets checked") {
  const workspace here;
  const std::string model = shipped("models/gmac.xta");
  here.write("copy.xta", model);
  CHECK(here.run(safe_clique + " --model copy.xta").status == 0);
  CHECK(here.run(unsafe_clique + " --model copy.xta").status == 1);

  here.write("deaf.xta", edited(model, "(j == i || link[j][i])", "j == i"));
  CHECK(here.run(safe_clique + " --model deaf.xta --trace run.json").status == 1);
  CHECK(here.run("replay run.json").status == 0);
  here.write("altered.json", edited(here.read("run.json"), "\"delay\":39", "\"delay\":38"));
  CHECK(here.run("replay altered.json").status == 1);

  here.write("overflow.xta", edited(model, "(clk[i] + 1) % k0", "clk[i] + 1"));
  const finished fault = here.run(safe_clique + " --model overflow.xta");
  CHECK(fault.status == 2);
  CHECK(fault.says("the value 10 is outside the range [0, 9] of clk["));

  here.write("typo.xta", edited(model, "x >= min", "x >= mni"));
  CHECK(here.run(safe_clique + " --model typo.xta").says("typo.xta:30:33: 'mni' is not declared"));
}
