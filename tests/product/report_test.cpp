#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

/// Opens a page in Chromium, and reports how it was laid out. The page's own policy forbids scripts, so the
/// probe goes into a copy without it.
json rendered(const test::workspace& w, const std::string& command) {
  INFO(command);
  REQUIRE(w.shell("rm -f page.html; tdmacheck " + command + " --report page.html").status <= 1);
  const std::string page = w.read("page.html");
  for (const char* loading : {"<script", "<link", "<img", " src=\"", "href=", "@import", "url(http"})
    CHECK(page.find(loading) == std::string::npos);
  w.write("probe.html", test::edited(page, "Content-Security-Policy", "none") + R"(<script>
    const count = selector => document.querySelectorAll(selector).length;
    const seen = {title: document.querySelector('h1').textContent, facts: document.querySelector('dl').textContent,
      names: [...document.querySelectorAll('circle.node title')].slice(0, 3).map(t => t.textContent),
      places: new Set([...document.querySelectorAll('circle.node')].map(c => Math.round(c.getBBox().x) + ' ' + Math.round(c.getBBox().y))).size,
      scrolls: document.documentElement.scrollWidth > innerWidth, clipped: 0};
    for (const picture of document.querySelectorAll('svg.picture')) {
      const frame = picture.getBoundingClientRect();
      for (const part of picture.querySelectorAll('text, circle, rect')) {
        const box = part.getBoundingClientRect();
        seen.clipped += box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
      }
    }
    const names = [...document.querySelectorAll('.name')].map(name => name.getBoundingClientRect());
    seen.overlaps = names.filter((a, k) => names.slice(0, k).some(b =>
      a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1)).length;
    for (const kind of ['node', 'name', 'lineage', 'lane', 'fold', 'failure', 'resynchronisation', 'cells', 'boundary', 'picture'])
      seen[kind] = count('.' + kind);
    seen.rows = count('tr');
    seen.proved = count('td.safe');
    seen.refuted = count('td.unsafe');
    document.body.textContent = '@@' + encodeURIComponent(JSON.stringify(seen)) + '@@';
  </script>)");
  const test::finished browser =
      w.shell("timeout 120 chromium --headless $([ $(id -u) = 0 ] && echo --no-sandbox) --disable-gpu "
              "--disable-dev-shm-usage "
              "--disable-background-networking "
              "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size=1000,800 "
              "--dump-dom probe.html > dom && "
              R"sh(printf %b "$(sed -n 's/.*@@\(.*\)@@.*/\1/p' dom | sed 's/%/\\x/g')")sh");
  INFO(browser.err);
  json seen = json::parse(browser.out);
  CHECK(seen["clipped"] == 0);
  CHECK(seen["overlaps"] == 0);
  CHECK(seen["scrolls"] == false);
  for (const char* fact : {"Assumes", "tdmacheck 0.", "Hash of the inputs"})
    CHECK(seen["facts"].get<std::string>().find(fact) != std::string::npos);
  return seen;
}

bool opens_with(const json& seen, const std::string& text) {
  return seen["title"].get<std::string>().starts_with(text);
}

} // namespace

TEST_CASE("a violation on three nodes is drawn, and their names stay text") {
  const test::workspace w;
  w.write("links.csv", "source,target\n<script>alert(1)</script>,\"a\"\" "
                       "onload='x'\"\n<script>alert(1)</script>,</svg>&amp; Zoë\n");
  const json seen =
      rendered(w, "check $ROOT/models/deployment.toml --topology links.csv --guard 2 --trace run.json");
  CHECK(opens_with(seen, "unsafe"));
  CHECK(seen["names"] ==
        json{"<script>alert(1)</script>, slot 0", "a\" onload='x', slot 1", "</svg>&amp; Zoë, slot 2"});
  CHECK(seen["lane"] == 3);
  CHECK(seen["failure"] == 1);
  for (const char* kind : {"fold", "lineage", "resynchronisation"})
    CHECK(seen[kind] > 0);
  CHECK(rendered(w, "replay run.json")["lane"] == 3);
}

TEST_CASE("long names of close nodes do not overlap") {
  const test::workspace w;
  std::string places = "node,x,y\nfar,0,30\n";
  for (int k = 0; k < 40; ++k)
    places += "WEST-WING-MEETING-ROOM-" + std::to_string(k) + "," + std::to_string(k % 20 * 2) + "," +
              std::to_string(k / 20 * 2) + "\n";
  w.write("places.csv", places);
  const json seen =
      rendered(w, "check --frame 1129 --k0 200 --guard 30 --tail 2 --ppm 20 --topology places.csv --range 2 "
                  "--allow-disconnected");
  CHECK(seen["name"] >= 15);
  CHECK(seen["facts"].get<std::string>().find("places.csv (range 2)") != std::string::npos);
  CHECK(w.read("page.html").find("There is no room for " + std::to_string(41 - seen["name"].get<int>())) !=
        std::string::npos);
}

TEST_CASE("a thousand nodes are drawn apart, with positions or without") {
  const test::workspace w;
  std::string links;
  for (int k = 0; k < 1000; ++k)
    links += (k % 40 == 0 ? "" : std::to_string(k - 1) + " " + std::to_string(k) + "\n") +
             (k < 40 ? "" : std::to_string(k - 40) + " " + std::to_string(k) + "\n");
  w.write("links.txt", links);
  for (const std::string topology : {"grid:40x25", "links.txt"}) {
    const json seen =
        rendered(w, "check --frame 1129 --k0 200 --guard 2 --tail 2 --ppm 20 --topology " + topology);
    CHECK(opens_with(seen, "unsafe"));
    CHECK(seen["lane"] >= 2);
    CHECK(seen["places"] == 1000);
    CHECK(seen["lane"] <= 10);
    CHECK(seen["lineage"] > 10);
  }
}

TEST_CASE("sweep, solve, prove and a model's trace have their pages") {
  const test::workspace w;
  const json map =
      rendered(w, "sweep $ROOT/models/deployment.toml --guard 1..28 --ppm 10..200:5 --frame 1129,1130");
  CHECK(map["picture"] == 2);
  CHECK(map["boundary"] == 4);
  const json range = rendered(w, "solve guard $ROOT/models/multi-hop.toml");
  CHECK(opens_with(range, "guard is safe from"));
  CHECK(range["node"] == 12);
  CHECK(range["failure"] == 2);
  w.write("two.proof", "invariant Low(i): clk[i] >= 0;\ninvariant Still(i): clk[i] == 0;\n");
  const json matrix = rendered(w, "prove two.proof $ROOT/models/small-clique.toml");
  CHECK(matrix["refuted"] == 1);
  CHECK(matrix["proved"] >= 7);
  w.run("verify $ROOT/models/lock.xta --fair --trace run.json");
  CHECK(rendered(w, "replay run.json")["rows"] == 5);
}

TEST_CASE("the hash follows the inputs, and a report replaces no input") {
  const test::workspace w;
  const auto hash = [&](const std::string& flags) {
    return w
        .shell("tdmacheck check $ROOT/models/small-clique.toml --report page.html " + flags +
               " >/dev/null; grep 'Hash of' page.html")
        .out;
  };
  w.write("a.txt", "0 1\n1 2\n");
  w.write("b.txt", "0 1\n1 2\n");
  const std::string first = hash("--topology a.txt");
  CHECK(first == hash("--topology b.txt"));
  w.write("a.txt", "0 1\n0 2\n");
  CHECK(first != hash("--topology a.txt"));
  CHECK(w.run("check $ROOT/models/small-clique.toml --topology a.txt --report ./a.txt").status == 2);
  CHECK(w.read("a.txt") == "0 1\n0 2\n");
  CHECK(w.run("check $ROOT/models/small-clique.toml --report /dev/full").says("No space left"));
}
