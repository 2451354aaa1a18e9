#include "network/readers/vocabulary.hpp"

#include "support/cell_numbers.hpp"
#include "support/text.hpp"

#include <boost/algorithm/string/erase.hpp>

#include <algorithm>

namespace tdmacheck::network {
namespace {

/// Words, each with a space on both sides.
using word_list = std::string_view;
using words = std::vector<std::string>;

constexpr word_list units = " mm cm dm m km ft feet yd px metres meters ";
constexpr word_list harmless =
    " distance dist length rows samples slot id index key name note notes comment comments remark remarks"
    " description date time timestamp color colour mac ip address serial room lat latitude lon longitude ";
/// What Graphviz and Gephi use to draw, as far as it can be a number or a truth value: any element, and then
/// nodes and graphs only. The margin of a link is something else.
constexpr word_list drawing =
    " arrowsize colorscheme constraint decorate fillcolor fontcolor fontsize headclip headlp labelangle"
    " labeldistance labelfloat labelfontsize len lp minlen penwidth pos tailclip taillp tooltip width xlp ";
constexpr word_list node_drawing =
    " b bb bgcolor center compound concentrate dpi esep fixedsize forcelabels g height label lheight lwidth"
    " margin maxiter mindist newrank nodesep normalize orientation overlap pack pad page peripheries pin r"
    " ranksep ratio rects regular rotate scale sep sides size splines start xdotversion xlabel ";
constexpr word_list truth_values =
    " true false t f yes no y n on off up down x ✓ ✔ ✗ ✘ active inactive enabled disabled connected"
    " disconnected dead broken failed inf -inf infinity wahr falsch ja nein vrai faux oui non waar onwaar nee"
    " verdadero falso vero sí si ";

bool is_in(word_list list, std::string_view word) {
  return word.find(' ') == std::string_view::npos && list.find(fmt::format(" {} ", word)) != word_list::npos;
}

words words_of(std::string_view name) { return split(lower_case(name), " \n_-./()[]%:"); }

/// The other words, run together.
std::string without(words name, word_list list) {
  std::erase_if(name, [&](const std::string& word) { return is_in(list, word) || is_in(units, word); });
  return join(name, "");
}

std::string time_unit_in(const words& name) {
  for (const std::string& word : name)
    if (is_in(" ns us µs μs ms s sec secs seconds msec milliseconds min minutes h hours ", word))
      return word;
  return "";
}

/// Without what says only that a column holds nodes, as in "FromNodeId".
std::string without_node_words(std::string name) {
  for (const char* word : {"node", "mote", "device", "sensor", "name", "address", "label", "mac", "id"})
    boost::erase_all(name, word);
  return name;
}

role link_role(const words& name) {
  const std::string whole = join(name, "");
  const std::string end = without_node_words(whole);
  if (is_in(" source src from sender tx ", end) || is_in(" u nodea node1 ", whole))
    return role::source;
  if (is_in(" target dst dest destination to receiver rx neighbour neighbor ", end) ||
      is_in(" v nodeb node2 ", whole))
    return role::target;
  if (whole == "node")
    return role::label;
  if (whole == "weight")
    return role::weight;
  if (is_in(" weak weak? isweak weaklink ", whole))
    return role::weak;
  if (is_in(" pdr prr ratio delivery deliveryratio deliveryrate deliveryprobability receptionratio "
            "receptionrate ",
            without(name, " packet link mean average avg percent pct ")))
    return role::ratio;
  return role::unknown;
}

role node_role(subject of, const words& name) {
  const std::string whole = without(name, "");
  if (is_in(" node name nodelabel ", whole) || (whole == "id" && of != subject::node))
    return role::node;
  // A sensor's "CO2 (ppm)" is no tolerance, and neither is a measured "offset (ppm)".
  if (is_in(" ppm ±ppm ", without(name, " crystal xtal clock tolerance tol accuracy in ± + ")))
    return role::ppm;
  if (without(name, " in slots ") == "syncperiod" + time_unit_in(name))
    return role::sync_period;
  if (!whole.empty() && without_node_words(whole).empty())
    return role::label;
  if (whole == "pos" && of == subject::node)
    return role::point;
  const std::string axis = without(name, " pos position loc location coord coordinate in ");
  if (is_in(" x xpos posx ", axis))
    return role::x;
  if (is_in(" y ypos posy ", axis))
    return role::y;
  if (of == subject::place && is_in(" z zpos posz height altitude alt elevation ", axis))
    return role::z;
  // A graph has links of its own, which no height changes.
  if (axis == "z")
    return role::unused;
  return role::unknown;
}

} // namespace

role usual_role(subject of, std::string_view name) {
  const words parts = words_of(name);
  role found = role::unknown;
  if (of == subject::arc)
    found = link_role(parts);
  else if (of != subject::graph)
    found = node_role(of, parts);
  if (found != role::unknown)
    return found;
  const std::string whole = without(parts, " in link edge ");
  const bool is_row = of == subject::place || of == subject::device;
  if (is_in(harmless, whole) || (!is_row && is_in(drawing, whole)))
    return role::unused;
  if ((of == subject::node || of == subject::graph) && is_in(node_drawing, whole))
    return role::unused;
  return role::unknown;
}

bool is_value(std::string_view cell) {
  constexpr std::size_t none = std::string_view::npos;
  const std::size_t digit = cell.find_first_of("0123456789");
  if (digit == none)
    return is_in(truth_values, lower_case(cell));
  if (cell.find_first_of("([{") == 0 || looks_numeric(with_decimal_point(cell)))
    return true;
  // As in "±20 ppm" or "-85dBm", but not in "room 2" or "2 doors down".
  const std::size_t unit = std::min(cell.find_first_not_of("0123456789.,/ ", digit), cell.size());
  return cell.substr(0, digit).find_first_not_of("+-−–±~≈<>≤≥=./ ") == none && cell.find(' ', unit) == none;
}

std::optional<bool> truth_of(std::string_view cell) {
  // Spreadsheets save a truth value in their own language, and pandas a column with gaps as 1.0 and 0.0.
  const std::string word = lower_case(with_decimal_point(cell));
  if (is_in(" true t yes y 1 1.0 wahr vrai waar verdadero vero ", word))
    return true;
  if (is_in(" false f no n 0 0.0 falsch faux onwaar falso ", word))
    return false;
  return std::nullopt;
}

bool is_unit(std::string_view cell) {
  return without(words_of(cell), " db dbm ppm s ms us slots percent unit units ").empty();
}

std::string time_unit_of(std::string_view name) {
  std::string unit = time_unit_in(words_of(name));
  if (is_in(" sec secs seconds ", unit))
    return "s";
  if (is_in(" msec milliseconds ", unit))
    return "ms";
  return unit;
}

std::string unit_of(std::string_view name) {
  for (const std::string& word : words_of(name))
    if (is_in(units, word))
      return word;
  return "";
}

} // namespace tdmacheck::network
