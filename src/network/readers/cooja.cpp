#include "network/readers/cooja.hpp"

#include "network/readers/nearby.hpp"
#include "network/readers/xml_text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tdmacheck::network {
namespace {

using position = std::array<double, 3>;
using words = std::initializer_list<std::string_view>;

/// Those of Cooja's own that leave the links alone, unless somebody works them by hand.
const words idle_plugins{"BaseRSSIconf",
                         "BufferListener",
                         "DGRMConfigurator",
                         "EventListener",
                         "LogListener",
                         "MoteInformation",
                         "MoteInterfaceViewer",
                         "MoteTypeInformation",
                         "MspCLI",
                         "MspCodeWatcher",
                         "MspCycleWatcher",
                         "MspStackWatcher",
                         "Notes",
                         "PowerTracker",
                         "RadioLogger",
                         "SerialSocketClient",
                         "SerialSocketServer",
                         "SimControl",
                         "SimInformation",
                         "TimeLine",
                         "VariableWatcher",
                         "VisBattery",
                         "VisState",
                         "VisTraffic",
                         "VisUDGM",
                         "Visualizer"};

/// What a script needs to change motes or links, or to run code from elsewhere.
const words changing_calls{"setCoordinates", "addMote",     "removeMote",  "setMoteID", "RadioMedium",
                           "radioMedium",    "startPlugin", "StartPlugin", "load(",     "eval("};

bool is_among(std::string_view word, words list) { return std::ranges::count(list, word) != 0; }

/// Comments and child elements may cut it into pieces.
std::string text_of(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node piece : element.children())
    text += piece.value();
  return std::string(trim(text));
}

/// The Java class that an element names, without its package if that is Cooja's, old or new.
std::string class_of(pugi::xml_node element) {
  std::string name = text_of(element);
  if (name.starts_with("org.contikios.") || name.starts_with("se.sics."))
    name.erase(0, name.rfind('.') + 1);
  return name;
}

/// Nothing for other text, or where a square could overflow.
std::optional<double> parse_double(std::string_view text) {
  constexpr double largest = 1e100;
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !(std::abs(number) < largest))
    return std::nullopt;
  return number;
}

double reach_of(const setting& range) {
  const std::optional<double> reach = parse_double(range.text);
  if (!reach || *reach <= 0)
    range.refuse("expected one distance above 0 in metres, such as 50 or 62.5");
  return *reach;
}

/// Rounded step by step as in Cooja, since that decides the links of motes that were put at the range.
double distance_between(const position& a, const position& b) {
  const position squares{std::pow(a[0] - b[0], 2), std::pow(a[1] - b[1], 2), std::pow(a[2] - b[2], 2)};
  return std::sqrt(squares[0] + squares[1] + squares[2]);
}

exact_length in_fine_units(double metres) {
  constexpr int binary_places = 64;
  return exact_length(std::trunc(std::ldexp(metres, binary_places)));
}

/// Cooja's Unit Disk Graph Medium, with its defaults.
struct unit_disk {
  double range = 50;
  double interference_range = 100;
  double success_tx = 1;
  double success_rx = 1;
  bool constant_loss = false;

  /// To 15 places, so that 0.7 times 0.7 reaches a threshold of 0.49.
  [[nodiscard]] double ratio_at(double distance) const {
    constexpr double scale = 1e15;
    double received = success_rx;
    if (!constant_loss)
      received = 1 - std::pow(distance / range, 2) * (1 - success_rx);
    return std::round(success_tx * received * scale) / scale;
  }
};

class cooja_reader {
public:
  cooja_reader(const std::string& text, const settings& given, raw_graph& graph, notes& remarks)
      : text_(text), given_(given), graph_(graph), remarks_(remarks) {}

  void read(pugi::xml_node root) {
    const pugi::xml_node simulation = only_child(root, "simulation");
    const pugi::xml_node medium = only_child(simulation, "radiomedium");
    if (!medium)
      throw input_error("{}: expected a <simconf> that has a <simulation> with a <radiomedium>", graph_.file);
    const std::string kind = class_of(medium);
    const bool by_distance = is_among(kind, {"UDGM", "UDGMConstantLoss"});
    if (!by_distance && kind != "DirectedGraphMedium")
      throw input_error("{}: the radio medium '{:.80}' is not supported; only UDGM, UDGMConstantLoss and "
                        "DirectedGraphMedium are",
                        where(medium), kind);
    for (const pugi::xml_node plugin : root.children("plugin"))
      check_plugin(plugin);
    for (const pugi::xml_node type : simulation.children("motetype")) {
      check_mote_type(type);
      for (const pugi::xml_node mote : type.children("mote"))
        read_mote(mote, by_distance);
    }
    for (const pugi::xml_node mote : simulation.children("mote"))
      read_mote(mote, by_distance);
    if (graph_.names.empty())
      throw input_error("{}: the simulation has no motes", graph_.file);
    if (by_distance)
      link_by_distance(read_unit_disk(medium));
    else
      read_edges(medium);
    state_ratios();
  }

private:
  [[nodiscard]] std::string where(pugi::xml_node element) const {
    return place_in(text_, element.offset_debug(), graph_.file);
  }

  /// Empty if there is none.
  pugi::xml_node only_child(pugi::xml_node parent, const char* name) const {
    const pugi::xml_node child = parent.child(name);
    if (const pugi::xml_node second = child.next_sibling(name))
      throw input_error("{}: <{}> is given twice; keep one", where(second), name);
    return child;
  }

  void check_children(pugi::xml_node parent, words known) const {
    for (const pugi::xml_node child : parent.children())
      if (child.type() == pugi::node_element && !is_among(child.name(), known))
        throw input_error("{}: <{:.40}> in <{}> is not supported", where(child), child.name(), parent.name());
  }

  [[nodiscard]] double number_in(pugi::xml_node element, std::string_view text) const {
    const std::optional<double> number = parse_double(trim(text));
    if (!number)
      throw input_error("{}: <{}> has '{:.40}', but needs a number such as 12.5 or 1.0E-4, below 1E100",
                        where(element), element.name(), text);
    return *number;
  }

  double number_of(pugi::xml_node parent, const char* name, double otherwise) const {
    if (const pugi::xml_node element = only_child(parent, name))
      return number_in(element, text_of(element));
    return otherwise;
  }

  double ratio_of(pugi::xml_node parent, const char* name, double otherwise) const {
    const double ratio = number_of(parent, name, otherwise);
    if (ratio < 0 || ratio > 1)
      throw input_error("{}: <{}> is {}, but a ratio is from 0 to 1", where(parent.child(name)), name, ratio);
    return ratio;
  }

  std::string id_of(pugi::xml_node parent, const char* name) const {
    const pugi::xml_node element = only_child(parent, name);
    if (!element)
      throw input_error("{}: <{}> lacks <{}>, the id of a mote", where(parent), parent.name(), name);
    const std::optional<std::int64_t> id = parse_integer(text_of(element));
    if (!id)
      throw input_error("{}: the mote id '{:.40}' is no whole number", where(element), text_of(element));
    return std::to_string(*id);
  }

  /// Why a script may change the links, if it may. An inactive one counts, since a click starts it.
  [[nodiscard]] std::optional<std::string> objection_to_script(pugi::xml_node element) const {
    std::string script = text_of(element);
    if (element.name() == std::string_view("scriptfile")) {
      constexpr std::string_view own_folder = "[CONFIG_DIR]/";
      std::filesystem::path file = script;
      if (script.starts_with(own_folder))
        file = std::filesystem::path(graph_.file).parent_path() / script.substr(own_folder.size());
      if (std::error_code error; !std::filesystem::is_regular_file(file, error))
        return fmt::format("the script '{:.200}' is not found, and may change the links", script);
      script = read_text(file);
    }
    for (const std::string_view call : changing_calls)
      if (script.find(call) != std::string::npos)
        return fmt::format("the script uses '{}', and so may change the links", call);
    return std::nullopt;
  }

  /// A plugin that is not plainly idle is a field of the file, so the result lists it and --ignore takes it.
  void check_plugin(pugi::xml_node plugin) {
    const std::string name = class_of(plugin);
    if (is_among(name, idle_plugins) || graph_.fields.attribute(subject::graph, name).meaning == role::unused)
      return;
    const auto refuse = [&](pugi::xml_node at, const std::string& cause) {
      throw input_error("{}: {}; give --ignore {:.80} to check the network as it starts", where(at), cause,
                        name);
    };
    if (name == "Mobility")
      refuse(plugin, "the plugin Mobility moves motes");
    if (name != "ScriptRunner")
      refuse(plugin, fmt::format("the plugin '{:.80}' is unknown, and may change the links", name));
    for (const pugi::xml_node config : plugin.children("plugin_config"))
      for (const pugi::xml_node script : config.children())
        if (const std::optional<std::string> objection = objection_to_script(script))
          refuse(script, *objection);
  }

  void check_mote_type(pugi::xml_node type) const {
    if (class_of(type) == "DisturberMoteType")
      throw input_error("{}: a DisturberMoteType jams the radio and is no node; remove it", where(type));
    bool has_radio = !type.child("moteinterface"); // Without a list it has Cooja's default ones.
    for (const pugi::xml_node part : type.children("moteinterface"))
      has_radio = has_radio || class_of(part).ends_with("Radio");
    if (!has_radio)
      throw input_error("{}: this mote type has no radio among its interfaces", where(type));
  }

  /// Each kind of mote has its own class for an interface, such as MspMoteID. Empty if there is none.
  [[nodiscard]] pugi::xml_node interface_of(pugi::xml_node mote, std::string_view kind) const {
    pugi::xml_node found;
    for (const pugi::xml_node config : mote.children("interface_config")) {
      if (!class_of(config).ends_with(kind))
        continue;
      if (found)
        throw input_error("{}: the mote has a second {}; keep one", where(config), kind);
      found = config;
    }
    return found;
  }

  [[nodiscard]] position position_in(pugi::xml_node config) const {
    const pugi::xml_node packed = only_child(config, "pos");
    if (!packed) {
      check_children(config, {"x", "y", "z"});
      return {number_of(config, "x", 0), number_of(config, "y", 0), number_of(config, "z", 0)};
    }
    check_children(config, {"pos"});
    std::map<std::string_view, double> axes;
    for (const pugi::xml_attribute axis : packed.attributes())
      if (!is_among(axis.name(), {"x", "y", "z"}) ||
          !axes.emplace(axis.name(), number_in(packed, axis.value())).second)
        throw input_error("{}: <pos> takes x, y and z once each, but has a further '{:.40}'", where(packed),
                          axis.name());
    return {axes["x"], axes["y"], axes["z"]};
  }

  void read_mote(pugi::xml_node mote, bool needs_position) {
    const pugi::xml_node identity = interface_of(mote, "MoteID");
    if (!identity)
      throw input_error("{}: the mote has no id", where(mote));
    const std::string id = id_of(identity, "id");
    if (graph_.ids.contains(id))
      throw input_error("{}: a second mote has the id {}", where(identity), id);
    const node_id node = graph_.node(id);
    const pugi::xml_node place = interface_of(mote, "Position");
    if (!place.child("pos") && !place.child("x") && !place.child("y") && !place.child("z")) {
      if (needs_position)
        throw input_error("{}: mote {} has no position", where(mote), id);
      return;
    }
    const position& at = positions_.emplace_back(position_in(place));
    const field& drawn = graph_.fields.attribute(subject::node, "pos");
    if (drawn.meaning != role::point)
      throw input_error("{}: --column and --ignore do not apply to the motes' positions", graph_.file);
    graph_.fields.take(graph_.nodes[node].values, drawn, fmt::format("{},{}", at[0], at[1]), 0);
  }

  [[nodiscard]] unit_disk read_unit_disk(pugi::xml_node medium) const {
    check_children(medium, {"transmitting_range", "interference_range", "success_ratio", "success_ratio_tx",
                            "success_ratio_rx", "BaseRSSIConfig", "SendRSSIConfig"});
    if (medium.child("success_ratio") && medium.child("success_ratio_tx"))
      throw input_error("{}: <success_ratio> is the old name of <success_ratio_tx>; keep one", where(medium));
    unit_disk disk{.constant_loss = class_of(medium) == "UDGMConstantLoss"};
    disk.range = number_of(medium, "transmitting_range", disk.range);
    disk.interference_range = number_of(medium, "interference_range", disk.interference_range);
    disk.success_tx =
        ratio_of(medium, "success_ratio_tx", ratio_of(medium, "success_ratio", disk.success_tx));
    disk.success_rx = ratio_of(medium, "success_ratio_rx", disk.success_rx);
    if (const setting* range = given_.find("range"))
      disk.range = reach_of(*range);
    if (disk.range <= 0)
      throw input_error("{}: <transmitting_range> is {}, so no mote hears another", where(medium),
                        disk.range);
    return disk;
  }

  /// The exact search finds the candidates, with room for what `distance_between` rounds.
  void link_by_distance(const unit_disk& disk) {
    // Cooja considers only motes that are nearer than the greater of its two ranges.
    double firm_reach = disk.range;
    if (disk.interference_range <= disk.range && given_.find("range") == nullptr)
      firm_reach = std::nextafter(disk.range, 0.0);
    double reach = firm_reach;
    if (const setting* weak_range = given_.find("weak-range")) {
      reach = reach_of(*weak_range);
      if (reach < disk.range)
        weak_range->refuse("this is below the range of {}, but weak links are those past it", disk.range);
    }
    std::vector<exact_point> points;
    points.reserve(positions_.size());
    for (const position& p : positions_)
      points.push_back({in_fine_units(p[0]), in_fine_units(p[1]), in_fine_units(p[2])});
    constexpr double room = 1.000001;
    constexpr int cut_off = 3; // Less than one unit along each axis.
    for_each_pair_within(points, in_fine_units(reach * room) + cut_off,
                         [&](node_id a, node_id b, const exact_length&) {
                           const double distance = distance_between(positions_[a], positions_[b]);
                           if (distance <= firm_reach)
                             add({.from = a, .to = b, .directed = false}, disk.ratio_at(distance));
                           else if (distance <= reach)
                             add({.from = a, .to = b, .directed = false, .distant = true}, 0);
                         });
    if (disk.interference_range > std::max(reach, disk.range))
      remarks_.push_back(fmt::format("Cooja's interference range of {0} m makes no links; --weak-range {0} "
                                     "counts it for collisions.",
                                     disk.interference_range));
  }

  node_id end_of_edge(pugi::xml_node parent, const char* name) const {
    const std::string id = id_of(parent, name);
    const auto found = graph_.ids.find(id);
    if (found == graph_.ids.end())
      throw input_error("{}: the edge names mote {}, but no mote has that id", where(parent), id);
    return found->second;
  }

  void read_edges(pugi::xml_node medium) {
    for (const char* key : {"range", "weak-range"})
      if (const setting* range = given_.find(key))
        range->refuse("this applies to UDGM, but {} has links of its own", graph_.file);
    check_children(medium, {"edge", "BaseRSSIConfig", "SendRSSIConfig"});
    for (const pugi::xml_node edge : medium.children("edge")) {
      if (edge.child("src"))
        throw input_error("{}: <src> names a mote by its description; save the file with a newer Cooja",
                          where(edge));
      check_children(edge, {"source", "dest"});
      const pugi::xml_node dest = only_child(edge, "dest");
      if (class_of(dest) != "DGRMDestinationRadio")
        throw input_error("{}: the edge needs a <dest> of the class DGRMDestinationRadio", where(edge));
      check_children(dest, {"radio", "ratio", "signal", "lqi", "delay", "channel"});
      if (number_of(dest, "channel", -1) >= 0)
        throw input_error("{}: an edge for one <channel> is not supported; -1 stands for all", where(edge));
      if (number_of(dest, "delay", 0) != 0)
        throw input_error("{}: an edge with a <delay> is not supported", where(edge));
      add({.from = end_of_edge(edge, "source"), .to = end_of_edge(dest, "radio"), .directed = true},
          ratio_of(dest, "ratio", 1));
    }
  }

  void add(raw_graph::arc added, double ratio) {
    some_lose_ = some_lose_ || (!added.distant && ratio < 1);
    graph_.add(std::move(added));
    ratios_.push_back(ratio);
  }

  /// Ratios that are all 1 are Cooja's default and no measurement, so --loss applies to such links.
  void state_ratios() {
    graph_.lossless = !some_lose_;
    if (graph_.lossless)
      return;
    const field& ratio = graph_.fields.attribute(subject::arc, "ratio");
    for (std::size_t k = 0; k < ratios_.size(); ++k)
      graph_.fields.take(graph_.arcs[k].values, ratio, fmt::format("{}", ratios_[k]), 0);
  }

  const std::string& text_;
  const settings& given_;
  raw_graph& graph_;
  notes& remarks_;
  /// Of each node, where the medium needs them.
  std::vector<position> positions_;
  /// Of each arc.
  std::vector<double> ratios_;
  bool some_lose_ = false;
};

} // namespace

bool is_cooja(std::string_view text) {
  return trim(text).starts_with('<') && text.find("<simconf") < text.find("<graphml");
}

void read_cooja(const std::string& text, const settings& given, raw_graph& graph, notes& remarks) {
  const pugi::xml_document document = parse_xml(text, graph.file);
  const pugi::xml_node root = document.child("simconf");
  if (root.next_sibling("simconf"))
    throw input_error("{}: there is more than one <simconf>", graph.file);
  cooja_reader(text, given, graph, remarks).read(root);
}

} // namespace tdmacheck::network
