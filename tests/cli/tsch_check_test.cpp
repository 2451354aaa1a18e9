#include "common/cases.hpp"
#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

/// Each hop adds 2 * 20 ppm * 10 s = 400 us.
const std::string line =
    " --protocol tsch --topology line --nodes 4 --root 0 --slot 10ms --ppm 20 --sync-period 10s ";

/// Writes the files of a row of tsch.csv, and gives all flags but the window.
std::string flags_for(const test::record& row, const test::workspace& w) {
  const auto table = [](std::string header, const std::string& pairs, char between) {
    for (std::string pair : split(pairs, " ")) {
      std::ranges::replace(pair, between, ',');
      header += pair + "\n";
    }
    return header;
  };
  w.write("links.csv", table("source,target\n", row.at("links"), '-'));
  w.write("sources.csv", table("node,source\n", row.at("sources"), '<'));
  const std::vector<std::string> tolerances = split(row.at("ppm"), " ");
  const std::vector<std::string> periods = split(row.at("period_slots"), " ");
  std::string nodes = "node,ppm,sync-period\n";
  for (std::size_t node = 0; node < tolerances.size(); ++node)
    nodes += fmt::format("{},{},{}\n", node, tolerances[node], periods.at(node));
  w.write("nodes.csv", nodes);
  std::string flags =
      "--protocol tsch --topology links.csv --sources sources.csv --per-node nodes.csv --slot 10ms";
  flags += fmt::format(" --sync-error {}us", row.at("error_us"));
  if (!row.at("clamp_us").empty())
    flags += fmt::format(" --clamp {}us", row.at("clamp_us"));
  return flags;
}

} // namespace

TEST_CASE("TSCH: each established case is safe at its widest offset, and has a run that replays below it") {
  const std::vector<test::record> rows = test::read_records(test::shipped("tests/cases/tsch.csv"));
  REQUIRE(rows.size() == 200);
  const test::workspace w;
  for (const test::record& row : rows) {
    INFO(row.at("group"), ": ", row.at("sources"), ", ppm ", row.at("ppm"), ", periods ",
         row.at("period_slots"));
    const std::string flags = flags_for(row, w);
    const auto check = [&](int window) {
      return w.run(
          fmt::format("check {0} --early {1}us --late {1}us --json --trace run.json", flags, window));
    };
    json widest;
    int too_narrow = 5000; // Half a slot on each side is the widest that there is.
    if (row.at("widest_us") != "unbounded") {
      widest = std::stoi(row.at("widest_us"));
      too_narrow = widest.get<int>() - 1;
      CHECK(check(widest).status == 0);
    }
    const test::finished unsafe = check(too_narrow);
    REQUIRE_MESSAGE(unsafe.status == 1, unsafe.out);
    CHECK(json::parse(unsafe.out).at("widest_offset_us") == widest);
    CHECK(w.run("replay run.json").status == 0);
  }
}

TEST_CASE("TSCH: check gives each link's margin, the offsets by depth, and the one-hop figure") {
  const test::workspace w;
  const std::string call = "check" + line + "--early 900us --late 1100us --sync-error 0.5us";
  const json result = json::parse(w.run(call + " --json").out);
  CHECK(result["verdict"] == "unsafe");
  CHECK(result["widest_offset_us"] == 1202.5);
  CHECK(result["one_hop_offset_us"] == 400.5);
  CHECK(result["margin_us"] == -302.5);
  CHECK(result["idle_listening"]["share_of_slot"] == 0.2);
  REQUIRE(result["link_offsets"].size() == 3);
  CHECK(result["link_offsets"][0]["between"] == json::array({"2", "3"}));
  CHECK(result["link_offsets"][2]["margin_us"] == 499.5);
  CHECK(result["depths"][1]["widest_offset_us"] == 801.5);
  CHECK(result["depths"][1]["failing_links"] == 0);
  CHECK(result["depths"][2]["failing_links"] == 1);

  const test::finished told = w.run(call + " --report page.html");
  CHECK(told.says("gives 400.5 us, and would pass this network"));
  CHECK(told.says("first passed at depth 3"));
  const std::string page = w.read("page.html");
  for (const char* part :
       {"the root, 0", "the link that fails", "possible time source", "inside the window", "The nodes"})
    CHECK_MESSAGE(page.find(part) != std::string::npos, part);
}

TEST_CASE("TSCH: a clamp below a period's drift is named as the cause") {
  const test::finished done = test::workspace().run("check" + line + "--early 4ms --late 4ms --clamp 399us");
  CHECK(done.status == 1);
  CHECK(done.says("can drift 400 us from the root, and a clamped correction takes back only 399 us"));
}

TEST_CASE("the protocol is a flag or a key, and another protocol's settings are refused") {
  const test::workspace w;
  w.write("own.toml", "protocol = 'TSCH'\nnodes = 2\nroot = 0\nslot = '10ms'\nearly = '1ms'\nlate = '1ms'\n"
                      "ppm = 5\nsync-period = '100s'\n");
  CHECK(w.run("check own.toml").status == 0);
  CHECK(w.run("check own.toml --sync-period 10001").status == 1);
  const std::map<std::string, std::string> refusals{
      {"check own.toml --guard 3", "--guard is gMAC's"},
      {"check --sync-period 12s", "give --protocol tsch"},
      {"check own.toml --protocol gmac", "own.toml:5: early = 1ms: early is TSCH's"},
      {"solve keepalive own.toml --airtime 1ms", "--airtime is gMAC's"},
      {"check --protocol lora", "one of gmac, tsch"},
      {"risk --protocol tsch --slot 10ms", "does not apply to TSCH"},
      {"risk own.toml", "does not apply to TSCH"},
      {"prove gmac-clique own.toml", "does not apply to TSCH"}};
  for (const auto& refusal : refusals) {
    const test::finished done = w.run(refusal.first);
    CHECK(done.status == 2);
    CHECK_MESSAGE(done.says(refusal.second), done.err);
  }
  w.write("other.json", R"({"format": 2, "config": {"protocol": "lora"}})");
  CHECK(w.run("replay other.json").says("must be one of gmac, tsch"));
  CHECK(w.run("completion bash").says("--protocol) words='gmac tsch'"));
  CHECK(w.run("completion fish").says("contiki-ng/cc2538 "));
}
