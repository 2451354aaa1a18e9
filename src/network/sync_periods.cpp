#include "network/sync_periods.hpp"

#include "support/cell_numbers.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace tdmacheck::network {
namespace {

std::string_view number_in(std::string_view cell) {
  return cell.substr(0, cell.find_last_of("0123456789") + 1);
}

std::optional<sync_period> period_of(const std::string& number, std::string_view unit) {
  if (unit.empty() || lower_case(unit) == "slots") {
    const std::optional<decimal> count = parse_decimal(number);
    if (!count || count->places != 0)
      return std::nullopt;
    return sync_period{.amount = *count};
  }
  const std::optional<decimal> seconds =
      seconds_of({.key = "sync-period", .text = number + std::string(unit)});
  if (!seconds)
    return std::nullopt;
  return sync_period{.amount = *seconds, .in_seconds = true};
}

} // namespace

void add_periods(sync_periods& periods, const topology& graph, std::span<const stated_value> stated,
                 const std::string& file, char separator) {
  if (stated.empty())
    return;
  periods.resize(graph.size());
  std::vector<std::string_view> written;
  for (const stated_value& each : stated)
    written.push_back(number_in(each.text));
  const std::vector<std::optional<std::string>> plain = plain_numbers(written, separator);
  for (std::size_t k = 0; k < stated.size(); ++k) {
    const stated_value& each = stated[k];
    const auto refusal = [&](std::string_view reason) {
      return input_error("{}: node {} has the sync-period '{:.40}', but {}", each.place_in(file),
                         graph.names[each.node], each.text, reason);
    };
    const std::optional<std::string>& number = plain[k];
    if (!number)
      throw refusal("that may be thousands or a fraction; write it without a separator of thousands");
    const std::optional<sync_period> period = period_of(*number, trim(each.text.substr(written[k].size())));
    if (!period || period->amount.digits <= 0)
      throw refusal("a period is a whole number of slots or a time, such as 1200 or 12s, and above 0");
    std::optional<sync_period>& own = periods[each.node];
    if (own && (own->in_seconds != period->in_seconds || own->amount.text() != period->amount.text()))
      throw refusal(
          fmt::format("it has already been given {}{}", own->amount.text(), own->in_seconds ? "s" : ""));
    own = period;
  }
}

} // namespace tdmacheck::network
