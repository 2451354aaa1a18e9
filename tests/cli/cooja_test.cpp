#include "common/cases.hpp"
#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using doctest::Contains;

namespace {

std::string element(const std::string& name, const std::string& content) {
  return fmt::format("<{0}>{1}</{0}>\n", name, content);
}

std::string mote(const std::string& id, const std::string& position) {
  return element("mote", element("interface_config", "org.contikios.cooja.interfaces.Position" + position) +
                             element("interface_config",
                                     "se.sics.cooja.mspmote.interfaces.MspMoteID" + element("id", id)));
}

std::string edge(const std::string& from, const std::string& to, const std::string& more = "") {
  return element("edge",
                 element("source", from) + element("dest", "se.sics.cooja.radiomediums.DGRMDestinationRadio" +
                                                               element("radio", to) + more));
}

/// From 1 it is 25 m to 2 and 50 m to 10, which is 67 m from 2.
std::string three_motes() {
  return mote("10", "<pos x='-3.0E1' y='0' z='40'/>") + mote("1", "<pos x='0' y='0'/>") +
         mote("2", "<x>25.0</x><y>0.0</y>");
}

std::string simulation(const std::string& medium, const std::string& motes = three_motes(),
                       const std::string& plugins = "") {
  return element(
      "simconf",
      element("simulation", element("radiomedium", "org.contikios.cooja.radiomediums." + medium) + motes) +
          plugins);
}

std::string with_plugin(const std::string& name, const std::string& config = "") {
  return simulation(
      "UDGM", three_motes(),
      element("plugin", "org.contikios.cooja.plugins." + name + element("plugin_config", config)));
}

/// Each arc, as a>b or, if it is weak, a~b, with its ratio if it has one; or the message that refuses the
/// file.
doctest::String read(const std::string& content, const std::string& flags = "") try {
  const test::workspace here;
  here.write("moves.js", "mote.getInterfaces().getPosition().setCoordinates(1, 2, 3);");
  here.write("waits.js", "YIELD();");
  notes remarks;
  const network::topology graph = network::resolve_topology(
      test::settings_of("--allow-disconnected true --topology " + here.write("net", content) + " " + flags),
      remarks);
  std::vector<std::string> parts;
  for (network::node_id a = 0; a < graph.size(); ++a)
    for (const network::node_id b : graph.listeners_of(a)) {
      parts.push_back(graph.names[a] + (graph.is_weak({a, b}) ? "~" : ">") + graph.names[b]);
      for (const network::listed_arc& listed : graph.ratios)
        if (listed.ends == network::arc{a, b} && !listed.ratio.empty())
          parts.back() += "=" + listed.ratio;
    }
  return join(parts, " ").c_str();
} catch (const input_error& error) {
  return error.what();
}

constexpr const char* both_links = "1>2 1>10 2>1 10>1";

} // namespace

TEST_CASE("cooja: motes are linked up to the range, in three dimensions, in both forms") {
  CHECK(read(simulation("UDGM")) == both_links);
  CHECK(read(simulation("UDGM", element("motetype", three_motes()))) == both_links);
  CHECK(read(simulation("UDGM<transmitting_range>49.99999999999999</transmitting_range>")) == "1>2 2>1");
  CHECK(read(simulation("UDGM<interference_range>50.0</interference_range>")) == "1>2 2>1");
  // Exactly, these are a little more than 50 m apart; in doubles they are not.
  CHECK(read(simulation("UDGM", mote("1", "<x>-1.0E-300</x>") +
                                    mote("2", "<x>50.0</x><y>3.0616169978683827E-15</y>"))) == "1>2 2>1");
}

TEST_CASE("cooja: ratios fall with the distance, or are constant") {
  const std::string ratios =
      "<success_ratio_tx>0.7</success_ratio_tx><success_ratio_rx>0.7</success_ratio_rx>";
  CHECK(read(simulation("UDGM" + ratios)) == Contains("--threshold 0.5"));
  CHECK(read(simulation("UDGM" + ratios), "--threshold 0.49") == "1>2=0.6475 1>10=0.49 2>1=0.6475 10>1=0.49");
  CHECK(read(simulation("UDGM" + ratios), "--threshold 0.5") == "1>2=0.6475 2>1=0.6475");
  CHECK(read(simulation("UDGM" + ratios), "--threshold 0.4 --range 25") == "1>2=0.49 2>1=0.49");
  CHECK(read(simulation("UDGM" + ratios), "--ignore ratio") == both_links);
  CHECK(read(simulation("UDGMConstantLoss" + ratios), "--threshold 0.4") ==
        "1>2=0.49 1>10=0.49 2>1=0.49 10>1=0.49");
  CHECK(read(simulation("UDGM<success_ratio>0.5</success_ratio>"), "--threshold 0.5 --range 30") ==
        "1>2=0.5 2>1=0.5");
  CHECK(read(simulation("UDGM"), "--threshold 1") == both_links);
}

TEST_CASE("cooja: ranges may be given for UDGM alone") {
  CHECK(read(simulation("UDGM"), "--weak-range 100") == "1>2 1>10 2>1 2~10 10>1 10~2");
  CHECK(read(simulation("UDGM"), "--range 25 --weak-range 50") == "1>2 1~10 2>1 10~1");
  CHECK(read(simulation("UDGM"), "--weak-range 40") == Contains("below the range of 50"));
  CHECK(read(simulation("UDGM"), "--range 0") == Contains("above 0"));
  CHECK(read(simulation("UDGM"), "--ignore pos") == Contains("do not apply"));
  CHECK(read(simulation("DirectedGraphMedium"), "--range 9") == Contains("links of its own"));
  CHECK(read(simulation("DirectedGraphMedium"), "--weak-range 9") == Contains("links of its own"));
}

TEST_CASE("cooja: edges are directed") {
  const auto edges = [](const std::string& listed) { return simulation("DirectedGraphMedium" + listed); };
  CHECK(read(edges(edge("2", "10") + edge("10", "2", "<ratio>1.0</ratio>"))) == "2>10 10>2");
  CHECK(read(edges(edge("2", "10"))) == Contains("one-way link (2 -> 10)"));
  CHECK(read(edges(edge("2", "10") + edge("1", "2", "<ratio>2.5E-1</ratio>")),
             "--threshold 0.2 --one-way keep") == "1>2=0.25 2>10=1");
  CHECK(read(edges(edge("2", "3"))) == Contains("mote 3, but no mote"));
  CHECK(read(edges(edge("2", "1", "<channel>26</channel>"))) == Contains("<channel>"));
  CHECK(read(edges(edge("2", "1", "<delay>5</delay>"))) == Contains("<delay>"));
  CHECK(read(edges(edge("2", "1", "<ratio>1.5</ratio>"))) == Contains("from 0 to 1"));
  CHECK(read(edges("<edge><src>Sky 1</src></edge>")) == Contains("<src>"));
}

TEST_CASE("cooja: what may change the links later is refused until it is ignored") {
  CHECK(read(with_plugin("TimeLine", "<mote>0</mote>")) == both_links);
  CHECK(read(with_plugin("Mobility")) == Contains("moves motes; give --ignore Mobility"));
  CHECK(read(with_plugin("Mobility"), "--ignore Mobility") == both_links);
  CHECK(read(with_plugin("Weather")) == Contains("'Weather' is unknown"));
  const std::string removing =
      with_plugin("ScriptRunner", "<script>a();<![CDATA[sim.removeMote(m);]]></script>");
  CHECK(read(removing) == Contains("'removeMote'"));
  CHECK(read(removing, "--ignore ScriptRunner") == both_links);
  const auto script_file = [](const std::string& name) {
    return with_plugin("ScriptRunner", element("scriptfile", "[CONFIG_DIR]/" + name));
  };
  CHECK(read(script_file("waits.js")) == both_links);
  CHECK(read(script_file("moves.js")) == Contains("'setCoordinates'"));
  CHECK(read(script_file("gone.js")) == Contains("gone.js' is not found"));
}

TEST_CASE("cooja: what is unclear is refused by name") {
  const auto motes = [](const std::string& listed) { return read(simulation("UDGM", listed)); };
  CHECK(read(simulation("LogisticLoss")) == Contains("net:1: the radio medium 'LogisticLoss'"));
  CHECK(read(simulation("UDGM<walls>2</walls>")) == Contains("<walls>"));
  CHECK(read(simulation("UDGM<transmitting_range>0.0</transmitting_range>")) == Contains("no mote hears"));
  CHECK(read("<simconf/>") == Contains("<radiomedium>"));
  CHECK(motes("") == Contains("no motes"));
  CHECK(motes("<mote/>") == Contains("no id"));
  CHECK(motes(mote("7", "")) == Contains("mote 7 has no position"));
  CHECK(motes(three_motes() + mote("02", "<x>1</x>")) == Contains("second mote has the id 2"));
  CHECK(motes(mote("1", "<x>NaN</x>")) == Contains("'NaN'"));
  CHECK(motes(mote("1", "<x>1,5</x>")) == Contains("'1,5'"));
  CHECK(motes(mote("1", "<x>1</x><x>2</x>")) == Contains("<x> is given twice"));
  CHECK(motes(mote("1", "<pos x='1' h='2'/>")) == Contains("'h'"));
  CHECK(motes(element("motetype", "org.contikios.cooja.motes.DisturberMoteType")) == Contains("jams"));
  CHECK(motes(element("motetype", element("moteinterface", "se.sics.cooja.interfaces.Position"))) ==
        Contains("no radio"));
}
