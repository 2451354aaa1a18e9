#include "support/cell_numbers.hpp"
#include "support/text.hpp"
#include "tdma/topology_file.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace tdmacheck::tdma {
namespace {

using integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
using point = std::array<integer, 3>;

/// Lengths are whole multiples of 10^-60, so that a distance equal to the range is equal here too.
std::optional<integer> length_of(std::string_view text) {
  const std::string number = with_decimal_point(text);
  const std::size_t e = std::min(number.find_first_of("eE"), number.size());
  const std::optional<decimal> exponent =
      e == number.size() ? decimal{} : parse_decimal(number.substr(e + 1));
  const std::size_t start = number.starts_with('-') || number.starts_with('+') ? 1 : 0;
  std::string digits = number.substr(start, std::max(e, start) - start);
  const std::size_t dot = std::min(digits.find('.'), digits.size());
  digits.erase(dot, 1);
  if (!exponent || exponent->places != 0 || digits.empty() || digits.size() > 60 ||
      digits.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  const std::int64_t shift = 60 + exponent->digits - static_cast<std::int64_t>(digits.size() - dot);
  if (shift < 0 || shift > 120)
    return std::nullopt;
  integer value;
  for (const char digit : digits)
    value = value * 10 + (digit - '0');
  return value * pow(integer(10), static_cast<unsigned>(shift)) * (number[0] == '-' ? -1 : 1);
}

struct position_columns {
  std::optional<std::size_t> name;
  std::vector<std::size_t> axes;
  const table::row* header = nullptr;
};

std::vector<std::string> words_of(std::string_view cell) { return split(lower_case(cell), " _-./()[]"); }

/// Empty if the cell names none.
std::string unit_of(std::string_view cell) {
  const std::vector<std::string> words = words_of(cell);
  const auto unit =
      std::ranges::find_first_of(words, std::array{"mm", "cm", "dm", "m", "km", "ft", "feet", "yd", "px"});
  return unit == words.end() ? "" : *unit;
}

/// One word, and perhaps a unit.
bool is_bare(std::string_view cell) { return words_of(cell).size() == (unit_of(cell).empty() ? 1 : 2); }

/// "x", "X (m)", "x_location" and "pos_x" all name the axis x, but the first two come before "x error".
std::vector<std::size_t> axis_columns(const table::row& r, const std::string& axis) {
  std::vector<std::size_t> bare;
  std::vector<std::size_t> worded;
  for (std::size_t k = 0; k < r.cells.size(); ++k)
    if (const auto words = words_of(r.cells[k]);
        std::ranges::count(words, axis) != 0 ||
        std::ranges::count(words, axis + "pos") + std::ranges::count(words, "pos" + axis) != 0)
      (is_bare(r.cells[k]) ? bare : worded).push_back(k);
  return bare.empty() ? worded : bare;
}

void check_axes(const position_columns& columns, const std::string& file) {
  const table::row& r = *columns.header;
  for (const char* axis : {"x", "y", "z"})
    if (const std::vector<std::size_t> found = axis_columns(r, axis); found.size() > 1)
      throw input_error("{}:{}: both '{}' and '{}' may be the axis {}; rename or remove one", file, r.line,
                        r.cells[found[0]], r.cells[found[1]], axis);
  for (const std::size_t a : columns.axes)
    for (const std::size_t b : columns.axes)
      if (!unit_of(r.cells[a]).empty() && unit_of(r.cells[a]) < unit_of(r.cells[b]))
        throw input_error("{}:{}: '{}' and '{}' have different units; give all in the unit of --range", file,
                          r.line, r.cells[a], r.cells[b]);
}

std::optional<position_columns> as_header(const table::row& r, const std::string& file) {
  if (r.column({"lat", "latitude"}))
    throw input_error("{}:{}: latitude and longitude are not supported; give x and y in the unit of --range",
                      file, r.line);
  position_columns columns{r.column({"node", "name", "id"}), {}, &r};
  for (const char* axis : {"x", "y", "z"})
    if (const auto found = axis_columns(r, axis);
        !found.empty() && std::ranges::count(columns.axes, found[0]) == 0)
      columns.axes.push_back(found[0]);
  if (columns.axes.size() < 2)
    return std::nullopt;
  for (const char* height : {"height", "altitude", "alt", "elevation"})
    for (const std::size_t k : axis_columns(r, height))
      if (columns.axes.size() == 2 && is_bare(r.cells[k]))
        columns.axes.push_back(k);
  for (std::size_t k = 0; !columns.name && k < r.cells.size(); ++k)
    if (std::ranges::count(columns.axes, k) == 0)
      columns.name = k;
  return columns;
}

/// Prose such as "# x y coordinates" must not pass for one, so every word has to be known.
std::optional<position_columns> as_commented_header(const table::row& r, const std::string& file) {
  const std::optional<position_columns> columns = as_header(r, file);
  const std::size_t named = r.column({"node", "name", "id"}) ? 1 : 0;
  return columns && columns->axes.size() + named == r.cells.size() ? columns : std::nullopt;
}

/// Sorting a sheet can take its header along, and the rows above it are then no titles.
void check_titles(std::span<const table::row> above, const position_columns& columns,
                  const std::string& file) {
  for (const table::row& r : above)
    if (std::ranges::count_if(columns.axes, [&](std::size_t k) { return looks_numeric(r.cell(k)); }) >= 2)
      throw input_error("{}:{}: this looks like a position, but the header is below it, in line {}; move the "
                        "header up, or start a title with #",
                        file, r.line, columns.header->line);
}

/// Row by row, then axis by axis.
std::vector<std::optional<std::string>> coordinates_of(std::span<const table::row> body,
                                                       std::span<const std::size_t> axes, char separator) {
  std::vector<std::string_view> numbers;
  for (const table::row& r : body)
    for (const std::size_t axis : axes)
      numbers.push_back(r.cell(axis));
  return plain_numbers(numbers, separator);
}

position_columns without_header(std::span<const table::row> body, const std::string& file) {
  const std::size_t width = body.front().cells.size();
  std::set<std::string_view> names;
  for (const table::row& r : body) {
    const bool coordinate = length_of(r.cell(0)) && !parse_integer(r.cell(0));
    if (width < 3 || width > 4 || r.cells.size() != width || coordinate || !names.insert(r.cell(0)).second)
      throw input_error(
          "{}:{}: without a header such as node,x,y each line needs a name of its own and 2 or 3 coordinates",
          file, r.line);
  }
  return {0, width == 3 ? std::vector<std::size_t>{1, 2} : std::vector<std::size_t>{1, 2, 3}};
}

/// Only nodes in touching cubes of the range's size can be linked.
void link_within(const std::vector<point>& points, const integer& range, drawn_graph& graph) {
  const integer squared = range * range;
  std::map<point, std::vector<node_id>> cubes;
  for (node_id i = 0; i < points.size(); ++i) {
    const point& p = points[i];
    const point home{p[0] / range, p[1] / range, p[2] / range};
    for (int k = 0; k < 27; ++k) {
      const auto cube = cubes.find({home[0] + k % 3 - 1, home[1] + k / 3 % 3 - 1, home[2] + k / 9 - 1});
      for (const node_id j : cube == cubes.end() ? std::span<const node_id>() : cube->second) {
        const point d{p[0] - points[j][0], p[1] - points[j][1], p[2] - points[j][2]};
        if (d[0] * d[0] + d[1] * d[1] + d[2] * d[2] <= squared)
          graph.add({j, i, false});
      }
    }
    cubes[home].push_back(i);
  }
}

} // namespace

void read_positions(const table& rows, const setting& range, drawn_graph& graph) {
  const std::optional<integer> reach = length_of(range.text);
  if (!reach || *reach <= 0 || range.text.find(',') != std::string::npos)
    range.refuse("expected one distance above 0 in the unit of the positions, such as 6 or 6.5");
  const auto first_data = std::ranges::find_if(rows.rows, [](const table::row& r) {
    return std::ranges::count_if(r.cells,
                                 [](const std::string& cell) { return length_of(cell).has_value(); }) >= 2;
  });
  std::optional<position_columns> header;
  auto top = rows.rows.begin();
  for (auto r = top; r != rows.rows.end() && std::cmp_less(r - rows.rows.begin(), max_headings) &&
                     (!header || r < first_data);
       ++r)
    if (auto columns = as_header(*r, graph.file)) {
      header = std::move(columns);
      top = r + 1;
    }
  if (header) {
    check_titles({rows.rows.begin(), top - 1}, *header, graph.file);
    check_axes(*header, graph.file);
  }
  if (!header && rows.caption)
    header = as_commented_header(*rows.caption, graph.file);
  // Without a header, only what holds no number in the place of a coordinate is a title.
  while (!header && top < first_data && !length_of(top->cell(1)) && !length_of(top->cell(2)))
    ++top;
  // A row of units, such as ",m,m".
  if (header && top != rows.rows.end() && header->name && top->cell(*header->name).empty() &&
      top + 1 == first_data)
    ++top;
  const std::span body(top, rows.rows.end());
  if (body.empty())
    throw input_error(
        "{}: --range needs positions (a name and 2 or 3 coordinates a line), and there are none", graph.file);
  const position_columns columns = header ? *header : without_header(body, graph.file);
  check_no_total(body, graph.file);
  const auto coordinates = coordinates_of(body, columns.axes, rows.separator);

  std::vector<point> points;
  for (const table::row& r : body) {
    if (header)
      check_width(r, *header->header, graph.file);
    if (columns.name && r.cell(*columns.name).empty())
      throw input_error("{}:{}: the node has no name", graph.file, r.line);
    const node_id node =
        graph.node(columns.name ? std::string(r.cell(*columns.name)) : std::to_string(points.size()), r.line);
    if (node != points.size())
      throw input_error("{}:{}: node {} is given a second position", graph.file, r.line, graph.names[node]);
    point& p = points.emplace_back();
    const auto plain = std::span(coordinates).subspan(node * columns.axes.size());
    for (std::size_t axis = 0; axis < columns.axes.size(); ++axis) {
      if (!plain[axis])
        throw input_error(
            "{}:{}: the coordinate '{}' may be thousands or a fraction; write it without a separator "
            "of thousands, or with a fourth decimal place",
            graph.file, r.line, r.cell(columns.axes[axis]));
      if (plain[axis]->empty())
        throw input_error("{}:{}: '{}' lacks a coordinate; if the line is a remark, start it with #",
                          graph.file, r.line, join(r.cells, " "));
      const std::optional<integer> value = length_of(*plain[axis]);
      if (!value)
        throw input_error("{}:{}: the coordinate '{}' is not a plain number", graph.file, r.line,
                          r.cell(columns.axes[axis]));
      p.at(axis) = *value;
    }
    graph.place(node, *plain[0], *plain[1]);
  }
  link_within(points, *reach, graph);
}

} // namespace tdmacheck::tdma
