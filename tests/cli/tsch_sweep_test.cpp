#include "common/cases.hpp"
#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

const std::string line =
    "sweep --protocol tsch --topology line --root 0 --slot 10ms --early 940us --late 1100us ";
const std::string grid = line + "--nodes 2..4 --sync-period 1s..12s:1s --ppm 5,10,20 --clamp 400us ";

} // namespace

TEST_CASE("TSCH: a sweep's rows have the closed form's offsets") {
  const test::workspace w;
  REQUIRE(w.run(grid + "--out all.csv --report map.html").status == 0);
  const std::vector<test::record> rows = test::read_records(w.read("all.csv"));
  REQUIRE(rows.size() == 108);
  for (const test::record& row : rows) {
    const int drift = 2 * std::stoi(row.at("ppm")) * std::stoi(row.at("sync-period"));
    const int widest = drift * (std::stoi(row.at("nodes")) - 1);
    CHECK(row.at("widest_offset_us") == (drift > 400 ? "unbounded" : std::to_string(widest)));
    CHECK(row.at("verdict") == (drift > 400 || widest > 940 ? "unsafe" : "safe"));
  }
  CHECK(w.read("map.html").find("the map of verdicts") != std::string::npos);
}

TEST_CASE("TSCH: a sweep resumes, and its shards merge without naming the protocol") {
  const test::workspace w;
  w.run(grid + "--out all.csv");
  w.shell("head -50 all.csv > cut.csv");
  CHECK(json::parse(w.run(grid + "--out cut.csv --json").out)["resumed"] == 49);
  CHECK(w.read("cut.csv") == w.read("all.csv"));
  w.run(grid + "--shard 1/2 --out a.csv");
  w.run(grid + "--shard 2/2 --out b.csv");
  CHECK(w.run("merge a.csv b.csv --out joined.csv").status == 0);
  CHECK(w.read("joined.csv") == w.read("all.csv"));

  const std::string gmac = "sweep $ROOT/models/deployment.toml --guard 1..4 ";
  w.run(gmac + "--shard 2/2 --out gmac.csv");
  CHECK(w.run("merge a.csv gmac.csv").says("different grids"));
  CHECK(w.run(gmac + "--out all.csv").says("another protocol"));
  CHECK(w.run(grid + "--root 1 --out all.csv").says("another grid"));
  // At the first point this node's own period is that of the others.
  w.write("own.csv", "node,sync-period\n1,1s\n");
  const std::string fixed = line + "--nodes 3 --sync-period 1s..3s:1s --ppm 20 --out fixed.csv ";
  REQUIRE(w.run(fixed).status == 0);
  CHECK(w.run(fixed + "--per-node own.csv").says("another grid"));
}

TEST_CASE("TSCH: a sweep skips invalid points, and refuses what is wrong at all of them") {
  const test::workspace w;
  const std::string pair = line + "--nodes 2 --ppm 20 ";
  const json result =
      json::parse(w.run(pair + "--sync-period 1..3 --sync-error 0..60us:30us --clamp none --json").out);
  CHECK(result["skipped"] == 3);
  CHECK(result["safe"] == 6);
  CHECK(w.run(pair + "--sync-period 2..4 --keepalive 1s").status == 2);
  CHECK(w.run(pair + "--sync-period 2..4 --losses 0..2").status == 2);
}
