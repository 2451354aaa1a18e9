#include "common/cases.hpp"
#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

constexpr const char* line = "--topology line --nodes 5 --frame 200 --ppm 20 --clock 32768Hz";

json result_of(const test::workspace& w, const std::string& arguments) {
  return json::parse(w.run(arguments + " --json").out);
}

} // namespace

TEST_CASE("risk: every known case is bounded, within a tenth") {
  const std::vector<test::record> rows = test::read_records(test::shipped("tests/cases/faults-risk.csv"));
  CHECK(rows.size() == 19);
  const test::workspace w;
  for (const test::record& r : rows) {
    const std::vector<std::string> arcs = split(r.at("arcs"), " ");
    const std::vector<std::string> ratios = split(r.at("ratios"), " ");
    std::string table = "source,target,pdr\n";
    for (std::size_t k = 0; k < arcs.size(); ++k)
      table += fmt::format("{},{}\n", test::edited(arcs[k], ">", ","), ratios.at(k));
    w.write("links.csv", table);
    const json found =
        result_of(w, fmt::format("risk --topology links.csv --tsn {} --frame {} --k0 {} -g {} -t {} --ppm 20",
                                 join(split(r.at("tsn"), " "), ","), r.at("frame"), r.at("k0"), r.at("guard"),
                                 r.at("tail")));
    INFO(r.at("group"), " at guard ", r.at("guard"));
    CHECK(found.at("risk").get<double>() >= std::stod(r.at("low")));
    CHECK(found.at("risk").get<double>() <= 1.1 * std::stod(r.at("high")));
    CHECK(found.at("risk_low").get<double>() <= std::stod(r.at("high")));
  }
}

TEST_CASE("risk: without losses it is 0 where the bounds hold, and at least 1 where one fails") {
  const test::workspace w;
  const std::string clique = "risk $ROOT/models/deployment.toml --loss 0 --risk 0";
  CHECK(result_of(w, clique).at("risk") == 0);
  CHECK(w.run(clique).status == 0);
  CHECK(result_of(w, clique + " --guard 2").at("risk") >= 1);
  const json short_tail = result_of(w, clique + " --tail 1");
  CHECK(short_tail.at("risk") >= 1);
  CHECK(short_tail.at("riskiest_links").at(0).at("slip") == "tail");
  CHECK(w.run(clique + " --tail 1").status == 1);
}

TEST_CASE("risk: the chance within a time is the frames in it times the risk, and the worst link is named") {
  const test::workspace w;
  w.write("links.csv", "source,target,pdr\na,b,0.999\nb,a,0.999\nb,c,0.7\nc,b,0.7\n");
  const std::string command =
      "risk --topology links.csv --frame 256 --k0 128 -g 50 -t 50 --ppm 20 --clock 32768Hz";
  const json found = result_of(w, command + " --mission 2h");
  const double risk = found.at("risk");
  const double frames_in_two_hours = found.at("chance_within").at("mission").get<double>() / risk;
  CHECK(frames_in_two_hours >= 7200);
  CHECK(frames_in_two_hours <= 7202);
  CHECK(found.at("chance_within").at("day").get<double>() / risk == doctest::Approx(86400).epsilon(1e-3));
  CHECK(result_of(w, command + " --mission 1000").at("chance_within").at("mission") == 1000 * risk);
  CHECK(found.at("riskiest_links").at(0).at("delivery_ratio") == 0.7);
  const test::finished text = w.run(command);
  CHECK(text.says("independent losses"));
  CHECK(text.says("not a violation"));
}

TEST_CASE("risk: solve guard ends exactly where risk stops accepting") {
  const test::workspace w;
  const std::string flags = fmt::format("{} --k0 128 --tail 40 --loss 5% --risk 1e-8", line);
  const json found = result_of(w, "solve guard " + flags);
  const auto status_at = [&](int guard) { return w.run(fmt::format("risk {} -g {}", flags, guard)).status; };
  const int smallest = found.at("smallest");
  CHECK(status_at(smallest) == 0);
  CHECK(status_at(smallest - 1) == 1);
  CHECK(status_at(found.at("largest")) == 0);
  CHECK(found.at("risk") <= 1e-8);
  const test::finished short_tail = w.run("solve guard " + flags + " --tail 3");
  CHECK(short_tail.status == 1);
  CHECK(short_tail.says("the tail must be about as long as the guard"));
}

TEST_CASE(
    "risk: solve guard stops before a guard that is too risky, though larger ones are acceptable again") {
  const test::workspace w;
  const std::string flags = "--nodes 3 --frame 2500 --k0 53 --tail 20 --ppm 30 --loss 2% --risk 2.42e-9";
  std::vector<int> acceptable;
  for (int guard = 18; guard <= 31; ++guard)
    if (w.run(fmt::format("risk {} -g {}", flags, guard)).status == 0)
      acceptable.push_back(guard);
  REQUIRE(acceptable == std::vector{21, 22, 23, 29, 30, 31});
  const json found = result_of(w, "solve guard " + flags);
  CHECK(found.at("smallest") == 21);
  CHECK(found.at("largest") == 23);
}

TEST_CASE("risk: solve timing finds a slot that no shorter one matches") {
  constexpr int airtime = 20;
  const test::workspace w;
  const std::string flags = fmt::format("{} --loss 5% --risk 1e-6", line);
  const json found = result_of(w, fmt::format("solve timing {} --airtime {}", flags, airtime));
  const int k0 = found.at("k0");
  const auto status_at = [&](int slot, int guard) {
    return w.run(fmt::format("risk {} --k0 {} -g {} -t {}", flags, slot, guard, slot - guard - airtime))
        .status;
  };
  CHECK(status_at(k0, found.at("guard")) == 0);
  for (int guard = 1; guard + airtime + 1 < k0; ++guard)
    CHECK(status_at(k0 - 1, guard) == 1);
  const std::string timing = fmt::format("solve timing {} --airtime {}", line, airtime);
  CHECK(w.run(timing + " --loss 5% --risk 0").status == 1);
  CHECK(result_of(w, timing + " --loss 0 --risk 0").at("k0") == result_of(w, timing).at("k0"));
}

TEST_CASE("risk: what it cannot use is refused by name") {
  const test::workspace w;
  const std::string command = fmt::format("risk {} --k0 128 -g 30 -t 30", line);
  for (const auto& [flags, cause] :
       std::map<std::string, std::string>{{"", "--loss"},
                                          {"--loss 2", "--loss 2"},
                                          {"--loss 1% --risk 3", "from 0 to 1"},
                                          {"--loss 1% --risk nan", "from 0 to 1"},
                                          {"--loss 1% --mission 3m", "s, min, h"},
                                          {"--loss 1% --mission 0d", "s, min, h"}}) {
    const test::finished done = w.run(fmt::format("{} {}", command, flags));
    CHECK_MESSAGE(done.status == 2, flags);
    CHECK_MESSAGE(done.says(cause), done.err);
  }
  CHECK(w.run("check $ROOT/models/small-clique.toml --model $ROOT/models/gmac.xta --loss 1%").status == 2);
}
