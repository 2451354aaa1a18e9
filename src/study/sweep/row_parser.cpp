#include "study/sweep/row_parser.hpp"

#include "support/cell_numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cassert>
#include <charconv>
#include <cmath>

namespace tdmacheck::sweep {
namespace {

struct cell {
  const std::string& column;
  const std::string& text;

  [[noreturn]] void refuse(std::string_view expected) const {
    throw input_error("the column {} has '{:.60}' where a sweep writes {}", column, text, expected);
  }

  [[nodiscard]] wide integer() const {
    constexpr std::size_t most_letters = 38; // Any 38 digits fit in 127 bits.
    const std::string plain = whole_number(text).value_or("");
    if (plain.empty() || plain.size() > most_letters)
      refuse("a plain whole number");
    const bool is_negative = plain[0] == '-';
    wide value = 0;
    for (const char digit : std::string_view(plain).substr(is_negative ? 1 : 0))
      value = 10 * value + (digit - '0');
    return is_negative ? -value : value;
  }

  [[nodiscard]] std::int64_t natural() const {
    const wide value = integer();
    if (value < 0 || value > INT64_MAX)
      refuse("a whole number from 0 to 2^63 - 1");
    return static_cast<std::int64_t>(value);
  }

  [[nodiscard]] std::int64_t constant() const {
    const wide value = integer();
    if (value < INT64_MIN || value > INT64_MAX)
      refuse("a whole number of 64 bits");
    return static_cast<std::int64_t>(value);
  }

  [[nodiscard]] protocol::query_answer answer() const {
    return static_cast<protocol::query_answer>(choice({"satisfied", "violated", "unknown", "error"}));
  }

  [[nodiscard]] std::ptrdiff_t choice(std::initializer_list<std::string> words) const {
    const auto* found = std::ranges::find(words, lower_case(text));
    if (found == words.end())
      refuse("one of " + join(words, ", "));
    return found - words.begin();
  }

  [[nodiscard]] bool truth() const { return choice({"false", "true"}) == 1; }

  [[nodiscard]] std::optional<bool> truth_if_known() const {
    constexpr std::array<std::optional<bool>, 3> meanings{false, true, std::nullopt};
    return meanings.at(static_cast<std::size_t>(choice({"false", "true", "unknown"})));
  }

  [[nodiscard]] std::string number_or_nothing() const {
    if (text.empty())
      return text;
    const std::optional<decimal> number = parse_decimal(with_decimal_point(text));
    if (!number)
      refuse("a number or nothing");
    return number->text();
  }

  [[nodiscard]] double magnitude(std::string_view expected) const {
    constexpr double beyond_any = 1e100;
    const std::string plain = with_decimal_point(text);
    const char* last = plain.data() + plain.size();
    double number = 0;
    const auto [end, error] = std::from_chars(plain.data(), last, number);
    if (error != std::errc() || end != last || std::signbit(number) ||
        (number != 0 && !std::isnormal(number)) || number > beyond_any)
      refuse(expected);
    return number;
  }

  [[nodiscard]] bool is_unknown() const { return lower_case(text) == name_of(verdict::unknown); }

  [[nodiscard]] std::optional<double> risk_if_known() const {
    if (is_unknown())
      return std::nullopt;
    return rounded_up(magnitude("a number such as 1.25e-06, or unknown"));
  }

  [[nodiscard]] double measure() const {
    if (lower_case(text) == unbounded_cell)
      return HUGE_VAL;
    return magnitude("a number, unbounded or unknown");
  }

  /// As an axis spells it.
  [[nodiscard]] std::string number_or_time() const {
    const std::string unit = text.ends_with('s') ? "s" : "";
    const std::optional<decimal> number =
        parse_decimal(with_decimal_point(text.substr(0, text.size() - unit.size())));
    if (!number)
      refuse("a number");
    return number->text() + unit;
  }

  [[nodiscard]] std::string some_of(const std::vector<std::string>& claims) const {
    if (lower_case(text) == "none")
      return "";
    const std::vector<std::string> named = split(text, " ");
    const auto is_claim = [&](const std::string& name) { return std::ranges::count(claims, name) != 0; };
    if (named.empty() || !std::ranges::all_of(named, is_claim))
      refuse("names of claims, or none");
    return join(named, " ");
  }
};

void read_verdict(row& result, const cell& written, const row_format& format) {
  if (lower_case(written.text) == error_cell) {
    result.error.emplace();
    return;
  }
  const auto word = [&](verdict answer) { return std::string(format.word_for(answer)); };
  result.answer = static_cast<verdict>(
      written.choice({word(verdict::safe), word(verdict::unsafe), word(verdict::unknown)}));
}

} // namespace

row parse_row(const file_header& header, std::span<const std::string> names,
              std::span<const std::string> cells) {
  assert(names.size() == cells.size());
  std::size_t place = 0;
  const auto cell_at = [&](std::size_t k) {
    assert(k < cells.size());
    return cell{.column = names[k], .text = cells[k]};
  };
  const auto next = [&] { return cell_at(place++); };
  const protocol::sweep_scheme& scheme = header.format.scheme();
  const std::size_t constraints = header.format.constraints().names.size();

  row result;
  result.config.values.resize(scheme.resolved_columns.size());
  for (std::int64_t& value : result.config.values)
    value = next().natural();
  result.constants.resize(header.format.constants().size());
  for (std::int64_t& value : result.constants)
    value = next().constant();
  const std::size_t first_constraint = place;
  place += constraints; // Each is read with its slack.
  const cell overall = next();
  read_verdict(result, overall, header.format);
  if (!header.format.has_queries() && next().choice({"zones", "messages"}) == 1)
    result.used = protocol::engine::messages;
  result.by_query.resize(header.format.queries());
  for (protocol::query_answer& answer : result.by_query)
    answer = header.format.queries() == 1 ? overall.answer() : next().answer();
  result.config.slack.resize(constraints);
  for (std::size_t k = 0; k < constraints; ++k) {
    result.config.slack[k] = next().integer();
    const cell holds = cell_at(first_constraint + k);
    if (holds.truth() != result.holds(k))
      holds.refuse("whether the slack is above 0");
  }
  result.given.resize(scheme.given_columns.size());
  for (std::string& value : result.given)
    value = next().number_or_nothing();
  if (header.format.constraints().exist())
    result.config.in_scope = next().truth();
  result.optional.resize(header.format.optional_columns().size());
  for (std::string& value : result.optional)
    value = next().number_or_time();
  for (std::size_t k = 0; k < scheme.measured_columns.size(); ++k)
    if (const cell measured = next(); !measured.is_unknown())
      result.measures.push_back(measured.measure());
  if (result.measures.size() != scheme.measured_columns.size())
    result.measures.clear();
  if (header.format.has_risk())
    result.risk = next().risk_if_known();
  for (std::size_t k = 0; k < header.format.tested().size(); ++k)
    result.meets.push_back(next().truth());
  result.point = next().natural();
  result.claims.resize(header.claims.size());
  for (std::optional<bool>& holds : result.claims)
    holds = next().truth_if_known();
  if (!header.claims.empty())
    result.break_first = next().some_of(header.claims);
  assert(place == cells.size());
  return result;
}

} // namespace tdmacheck::sweep
