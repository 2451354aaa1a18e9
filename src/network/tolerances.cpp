#include "network/tolerances.hpp"

#include "support/cell_numbers.hpp"
#include "support/text.hpp"

namespace tdmacheck::network {
namespace {

/// The number in "±20 ppm", as a data sheet writes it.
std::string_view bare_number(std::string_view cell) {
  for (const std::string_view sign : {"±", "+/-", "+-"})
    if (cell.starts_with(sign))
      cell.remove_prefix(sign.size());
  if (const std::string_view unit = "ppm"; lower_case(cell).ends_with(unit))
    cell.remove_suffix(unit.size());
  return trim(cell);
}

/// parse_decimal leaves no zero at the end of a fraction, so equal numbers have equal parts.
bool same(decimal a, decimal b) { return a.digits == b.digits && a.places == b.places; }

} // namespace

std::string stated_value::place_in(const std::string& file) const {
  if (line == 0)
    return file;
  return fmt::format("{}:{}", file, line);
}

std::optional<std::string> broken_tolerance_rule(decimal ppm) {
  constexpr decimal million{.digits = 1'000'000};
  if (ppm.digits < 0 || ppm.digits >= million.in_places(ppm.places))
    return "ppm must be at least 0 and below 1,000,000";
  if (ppm.places > finest_ppm_places)
    return fmt::format("the limit of ppm is {} decimal places", finest_ppm_places);
  return std::nullopt;
}

void add_tolerances(topology& graph, std::span<const stated_value> stated, const std::string& file,
                    char separator) {
  if (stated.empty())
    return;
  graph.ppm.resize(graph.size());
  std::vector<std::string_view> written;
  for (const stated_value& each : stated)
    written.push_back(bare_number(each.text));
  const std::vector<std::optional<std::string>> plain = plain_numbers(written, separator);
  for (std::size_t k = 0; k < stated.size(); ++k) {
    const stated_value& each = stated[k];
    const auto refusal = [&](std::string_view reason) {
      return input_error("{}: node {} has the ppm '{:.40}', but {}", each.place_in(file),
                         graph.names[each.node], each.text, reason);
    };
    const std::optional<std::string>& number = plain[k];
    if (!number)
      throw refusal(
          "that may be thousands or a fraction; write it without a separator of thousands, or with a "
          "fourth decimal place");
    const std::optional<decimal> ppm = parse_decimal(*number);
    if (!ppm)
      throw refusal("a tolerance is one number of at most 18 digits, such as 20 or 2.5");
    if (const std::optional<std::string> rule = broken_tolerance_rule(*ppm))
      throw refusal(*rule);
    std::optional<decimal>& own = graph.ppm[each.node];
    if (own && !same(*own, *ppm))
      throw refusal(fmt::format("it has already been given {}", own->text()));
    own = ppm;
  }
}

bool has_tolerance(const topology& graph, node_id node, std::string_view cell) {
  if (graph.ppm.empty())
    return false;
  const std::optional<decimal>& own = graph.ppm[node];
  const std::optional<decimal> stated = parse_decimal(with_decimal_point(bare_number(cell)));
  return own && stated && same(*own, *stated);
}

} // namespace tdmacheck::network
