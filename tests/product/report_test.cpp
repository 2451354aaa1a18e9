#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <set>

using namespace tdmacheck;
using nlohmann::json;

namespace {

/// Opens the last page in Chromium under its own policy, and gives the object `seen` that `probe` makes.
json probed(const test::workspace& w, const std::string& probe) {
  std::string page = w.read("page.html");
  std::string nonce = "probe";
  if (const std::size_t at = page.find("'nonce-"); at != std::string::npos)
    nonce = page.substr(at + 7, 32);
  else
    page = test::edited(page, "default-src 'none';", "default-src 'none'; script-src 'nonce-probe';");
  w.write("probe.html",
          page + "<script nonce=\"" + nonce + "\">" + probe +
              "document.body.textContent = '@@' + encodeURIComponent(JSON.stringify(seen)) + '@@';"
              "</script>");
  const test::finished browser =
      w.shell("timeout 120 chromium --headless $([ $(id -u) = 0 ] && echo --no-sandbox) --disable-gpu "
              "--disable-dev-shm-usage "
              "--disable-background-networking "
              "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size=1000,800 "
              "--dump-dom probe.html > dom && "
              R"sh(printf %b "$(sed -n 's/.*@@\(.*\)@@.*/\1/p' dom | sed 's/%/\\x/g')")sh");
  INFO(browser.err);
  return json::parse(browser.out);
}

/// Makes a page, and reports how it is laid out.
json rendered(const test::workspace& w, const std::string& command) {
  INFO(command);
  REQUIRE(w.shell("rm -f page.html; tdmacheck " + command + " --report page.html").status <= 1);
  const std::string page = w.read("page.html");
  for (const char* loading : {"<link", "<img", " src=\"", "href=", "@import", "url(http"})
    CHECK(page.find(loading) == std::string::npos);
  json seen = probed(w, R"(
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
    for (const kind of ['node', 'name', 'lineage', 'lane', 'fold', 'failure', 'resynchronisation', 'cells', 'boundary', 'picture', 'failed-link', 'loop'])
      seen[kind] = count('.' + kind);
    seen.rows = count('tr');
    seen.proved = count('td.safe');
    seen.refuted = count('td.unsafe');
    seen.scripts = count('script');
    seen.schedule = [...document.querySelectorAll('.table:last-of-type tr[data-about]')].map(row => [...row.cells].map(cell => cell.textContent));
    seen.legend = [...document.querySelectorAll('.legend')].map(entry => entry.textContent).join(';');
    seen.brokenWords = 0;
    for (const header of document.querySelectorAll('h1, h2, dt, th:not(:has(.lifelines))'))
      for (const word of header.textContent.matchAll(/\w+/g)) {
        const range = new Range();
        range.setStart(header.firstChild, word.index);
        range.setEnd(header.firstChild, word.index + word[0].length);
        seen.brokenWords += range.getClientRects().length > 1;
      }
  )");
  CHECK(seen["brokenWords"] == 0);
  CHECK(seen["scripts"] <= 2);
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
  CHECK(seen["failed-link"] == 1);
  const json replayed = rendered(w, "replay run.json");
  CHECK(replayed["lane"] == 3);
  const json ends = json::parse(w.run("replay run.json --json").out);
  const std::string failed = "the link that fails: " + ends["sender"].get<std::string>() + " to " +
                             ends["neighbour"].get<std::string>();
  for (const json& page : {seen, replayed})
    CHECK(page["legend"].get<std::string>().find(failed) != std::string::npos);

  const json picked = probed(w, R"(
    document.querySelector('.table:last-of-type tr[data-about]').click();
    const seen = {title: document.querySelector('.picked b').textContent, scripts: document.scripts.length};
  )");
  CHECK(picked == json{{"title", "<script>alert(1)</script>, slot 0"}, {"scripts", 2}});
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
    CHECK(seen["schedule"].size() == 1000);
    CHECK(seen["lane"] <= 10);
    CHECK(seen["lineage"] > 10);
  }
}

TEST_CASE("the schedule has every node, and marks those that --failures finds critical") {
  const test::workspace w;
  const std::string check = "check --frame 1129 --k0 200 --guard 30 --tail 2 --ppm 20 --topology grid:4x3";
  const json expected = json::parse(w.run(check + " --failures 1 --json").out)["critical_nodes"];
  REQUIRE(!expected.empty());
  const json seen = rendered(w, check);
  CHECK(seen["schedule"].size() == 12);
  std::set<std::string> marked;
  for (const json& row : seen["schedule"])
    if (row.back() == "yes")
      marked.insert(row.front().get<std::string>());
  CHECK(marked == expected.get<std::set<std::string>>());
  CHECK(w.run(check + " --json").out == w.run(check + " --json --report page.html").out);
}

TEST_CASE("the reader can zoom, pan and pick out links") {
  const test::workspace w;
  w.run("check --frame 1129 --k0 200 --guard 90 --tail 2 --ppm 20 --topology grid:20x20 --report page.html");
  const json seen = probed(w, R"(
    const all = selector => [...document.querySelectorAll(selector)];
    const svg = document.querySelector('svg.picture');
    const press = text => all('button').find(button => button.textContent === text).click();
    const box = node => all('circle.node')[node].getBoundingClientRect();
    const middle = node => ({clientX: box(node).x + box(node).width / 2, clientY: box(node).y + box(node).height / 2});
    const pitch = () => middle(211).clientX - middle(210).clientX;
    const point = (type, at) => svg.dispatchEvent(new PointerEvent(type, {...at, buttons: 1}));
    const click = at => { point('pointerdown', at); point('pointerup', at); };
    const texts = selector => all(selector).map(each => each.textContent).sort();
    const [wholePitch, wholeSize] = [pitch(), box(210).width];
    const seen = {};

    press('Zoom in'); press('Zoom in');
    seen.zoom = pitch() / wholePitch;
    seen.growth = box(210).width / wholeSize;
    seen.namesWhenZoomed = all('.overlay text').length;
    const before = middle(210);
    point('pointerdown', {clientX: 300, clientY: 300});
    point('pointermove', {clientX: 360, clientY: 300});
    point('pointerup', {clientX: 360, clientY: 300});
    seen.dragged = middle(210).clientX - before.clientX;
    const held = middle(210);
    svg.dispatchEvent(new WheelEvent('wheel', {...held, deltaY: -200, ctrlKey: true}));
    seen.wheelZoom = pitch() / wholePitch;
    seen.slipped = Math.abs(middle(210).clientX - held.clientX);

    click(middle(210));
    seen.ofNode = texts('.overlay text');
    click({...middle(210), clientX: middle(210).clientX + pitch() / 2});
    seen.ofLink = texts('.overlay text');
    seen.note = texts('.picked div');
    const search = document.querySelector('input');
    search.value = '0';
    search.dispatchEvent(new Event('change'));
    seen.found = texts('.overlay text');
    const row = document.querySelector('tr[data-about]');
    row.click();
    seen.ofRow = texts('.overlay text');
    seen.row = [row.cells[0].textContent, row.cells[1].textContent].sort();
    press('the tightest links');
    seen.tightest = all('.overlay line').length;
    press('Show all');
    seen.zoomAtLast = pitch() / wholePitch;
    seen.leftOver = all('.overlay *, .picked *').length;
  )");
  CHECK(seen["zoom"].get<double>() == doctest::Approx(4).epsilon(0.01));
  CHECK(seen["growth"].get<double>() == doctest::Approx(1).epsilon(0.01));
  CHECK(seen["namesWhenZoomed"] >= 20);
  CHECK(seen["dragged"].get<double>() == doctest::Approx(60).epsilon(0.01));
  CHECK(seen["wheelZoom"].get<double>() == doctest::Approx(8).epsilon(0.01));
  CHECK(seen["slipped"] < 1.5);
  CHECK(seen["ofNode"] == json{"190", "209", "210", "211", "230"});
  CHECK(seen["ofLink"] == json::array({"210", "211"}));
  CHECK(seen["note"].at(0).get<std::string>().ends_with(" ticks"));
  CHECK(seen["found"] == json{"0", "1", "20"});
  CHECK(seen["ofRow"] == seen["row"]);
  CHECK(seen["tightest"] == 10);
  CHECK(seen["zoomAtLast"].get<double>() == doctest::Approx(1).epsilon(0.01));
  CHECK(seen["leftOver"] == 0);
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
  CHECK(range["failed-link"] == 2);
  w.write("two.proof", "invariant Low(i): clk[i] >= 0;\ninvariant Still(i): clk[i] == 0;\n");
  const json matrix = rendered(w, "prove two.proof $ROOT/models/small-clique.toml");
  CHECK(matrix["refuted"] == 1);
  CHECK(matrix["proved"] >= 7);
  w.run("verify $ROOT/models/lock.xta --fair --trace run.json");
  CHECK(rendered(w, "replay run.json")["loop"] == 4);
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

TEST_CASE("a sequence chart's arrows join their lifelines, before and after it is filtered") {
  const test::workspace w;
  w.write("<i>.xta", R"(chan ask; broadcast chan tell; int n;
    process A() { state a, b, c; init a; trans a -> b { guard n == 1; sync ask!; }, b -> c { sync tell?; }; }
    process B() { state a, b, c; init a; trans a -> b { assign n = 1; }, b -> c { sync tell?; }; }
    process C() { state a, b, c; init a; trans a -> b { sync ask?; }, b -> c { sync tell!; }; }
    system A, B, C;)");
  CHECK(opens_with(rendered(w, "verify '<i>.xta' --query 'A[] not C.c'"), "<i>.xta: 1 violated"));
  const json seen = probed(w, R"(
    const visible = selector => [...document.querySelectorAll(selector)].filter(each => each.getClientRects().length);
    const nameAt = x => visible('.process').find(head => {
      const box = head.getBoundingClientRect();
      return Math.abs((box.left + box.right) / 2 - x) < 2;
    })?.textContent;
    const look = () => ({
      steps: visible('tr.step').map(row => row.cells[0].textContent).join(),
      channels: visible('.channel').map(name => name.textContent).join(),
      arrows: visible('.arrow').map(arrow => {
        const box = arrow.getBoundingClientRect();
        return nameAt(box.left) + (arrow.matches('.left') ? '<' : '>') + nameAt(box.right);
      }).join()});
    const seen = {all: look(), state: document.querySelector('tr.step pre').textContent};
    const boxes = document.querySelectorAll('.filter input');
    boxes[1].click();
    seen.withoutB = look();
    boxes[2].click();
    seen.onlyA = look();
    document.querySelector('.filter button').click();
    seen.again = look();
  )");
  CHECK(seen["all"] == json{{"steps", "1,2,3"}, {"channels", "ask!,tell!"}, {"arrows", "A>C,A<C,B<C"}});
  CHECK(seen["withoutB"] == json{{"steps", "2,3"}, {"channels", "ask!,tell!"}, {"arrows", "A>C,A<C"}});
  CHECK(seen["onlyA"] == json{{"steps", "2,3"}, {"channels", "ask!,tell?"}, {"arrows", ""}});
  CHECK(seen["again"] == seen["all"]);
  CHECK(seen["state"] == "B: a -> b\nThe property reads: C.a\nGlobal: n=1\nA in a\nB in b\nC in a\n");
}
