#include "common/random.hpp"
#include "common/workspace.hpp"
#include "network/readers/readers.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using namespace tdmacheck;

namespace {

class random_dot {
public:
  explicit random_dot(std::uint64_t seed) : draw_(seed), directed_(draw_.one_in(2)) {}

  std::string graph() {
    const std::string strict = one_of({"", "strict "});
    strict_ = !strict.empty();
    return strict + (directed_ ? "DiGraph g " : "graph ") + body(0) + "\n";
  }

private:
  std::string one_of(const std::vector<std::string>& choices) {
    return choices[draw_.between<std::size_t>(0, std::ssize(choices) - 1)];
  }

  std::string node() {
    const std::string form = one_of({"n{}", "\"n{}\"", "<n{}>", "\"n\" + \"{}\"", "{}", "-{}.5", "é{}",
                                     "n{}:p:ne", R"("a \"{}\" -- #b\\")", "\"n\\\n{}\""});
    return fmt::format(fmt::runtime(form), draw_.between(0, 11));
  }

  /// `ratio` is for drawing on nodes and graphs, so it may stand anywhere.
  std::string attributes() {
    if (!strict_ && draw_.one_in(3))
      return one_of({"[key=k]", "[key=k, ratio=0.4]", "[key=l, ratio=0.3]"});
    return one_of({"[]", "[ratio=0.2]", "[ratio=\"0.9\", color=\"#f00\"]",
                   "[label=<x<br/><b>--</b>>; ratio=1][style=bold]"});
  }

  std::string end(int depth) {
    if (depth < 3 && draw_.one_in(4)) {
      const std::string opening = one_of({"", "subgraph ", "subgraph s ", "SUBGRAPH \"t\" "});
      return opening + body(depth + 1);
    }
    const std::string first = node();
    return draw_.one_in(6) ? first + ", " + node() : first;
  }

  std::string body(int depth) {
    std::string text = "{";
    for (auto left = draw_.between(0, depth == 0 ? 6 : 2); left > 0; --left) {
      if (draw_.one_in(4)) {
        text += one_of({"edge ", "edge ", "node ", "graph "});
        text += attributes();
      } else {
        text += end(depth);
        for (auto edges = draw_.between(0, 2); edges > 0; --edges)
          text += (directed_ ? " -> " : " -- ") + end(depth);
        text += draw_.one_in(2) ? attributes() : "";
      }
      text += one_of({";", "\n", "; rank=same ", " /* } */ ", " // }\n"});
    }
    return text + "}";
  }

  test::random draw_;
  bool directed_;
  bool strict_ = false;
};

/// Lines of "N name" in order, then of "E end|end|ratio" sorted and each once; or "loop".
std::string summary(std::vector<std::string> lines) {
  const auto edges =
      std::stable_partition(lines.begin(), lines.end(), [](const std::string& l) { return l[0] == 'N'; });
  std::sort(edges, lines.end());
  lines.erase(std::unique(edges, lines.end()), lines.end());
  return std::ranges::count(lines, "loop") != 0 ? "loop" : join(lines, "\n");
}

std::string read_here(const std::string& text) try {
  network::raw_graph graph("g", {});
  network::read_dot(text, graph);
  std::vector<std::string> lines;
  lines.reserve(graph.names.size());
  for (const std::string& name : graph.names)
    lines.push_back("N " + name);
  for (const network::raw_graph::arc& a : graph.arcs)
    lines.push_back(
        fmt::format("E {}|{}|{}", graph.names[a.from], graph.names[a.to], a.values[network::role::ratio]));
  return summary(lines);
} catch (const input_error& error) {
  return std::string(error.what()).ends_with("linked to itself") ? "loop" : error.what();
}

} // namespace

TEST_CASE("random DOT files have the nodes, links and ratios that Graphviz finds") {
  const test::workspace here;
  std::vector<std::string> graphs;
  graphs.reserve(600);
  for (std::uint64_t seed = 0; seed < 600; ++seed)
    graphs.push_back(random_dot(seed).graph());
  here.write("all.dot", join(graphs, ""));
  here.write("list.gvpr", R"(BEG_G { printf("@G\n"); } N { printf("N %s\n", name); }
    E { if (tail == head) printf("loop\n");
        else printf("E %s|%s|%s\n", tail.name, head.name, isAttr($G, "E", "ratio") ? aget($, "ratio") : ""); })");
  const test::finished peer = here.shell("gvpr -f list.gvpr all.dot");
  const std::vector<std::string> listings = split(peer.out, "@");
  REQUIRE_MESSAGE(listings.size() == graphs.size(), peer.err);
  std::size_t with_links = 0;
  for (std::size_t k = 0; k < graphs.size(); ++k) {
    const std::string expected = summary(split(listings[k].substr(1), "\n"));
    with_links += expected.find("\nE ") != std::string::npos ? 1 : 0;
    CHECK_MESSAGE(read_here(graphs[k]) == expected, graphs[k]);
  }
  CHECK(with_links > 200);
}
