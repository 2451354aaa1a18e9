#include "study/sweep/results_file.hpp"

#include "support/text.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

namespace tdmacheck::sweep {

std::optional<shard> shard::parse(std::string_view text) {
  constexpr std::int64_t most_shards = 1'000'000;
  const std::vector<std::string> numbers = split(text, "/");
  if (numbers.size() != 2)
    return std::nullopt;
  const shard read{.index = parse_integer(numbers[0]).value_or(0),
                   .count = parse_integer(numbers[1]).value_or(0)};
  if (read.index < 1 || read.index > read.count || read.count > most_shards)
    return std::nullopt;
  return read;
}

std::string file_header::line() const {
  std::string text = join(format.column_names(), ",");
  if (!claims.empty())
    text += "," + join(claims, ",") + ",breaks_first";
  // The count is as wide as what it replaces, so that it can be filled in without moving the rows.
  const std::string count = rows ? fmt::format("{:011}", *rows) : "in-progress";
  text += fmt::format(",sweep format {} grid {} points {} shard {}/{} rows {}", file_format, grid, points,
                      part.index, part.count, count);
  if (!format.scheme().mark.empty())
    text += " of " + format.scheme().mark;
  if (!format.extra_columns().empty())
    text += " with " + join(format.extra_columns(), " ");
  return text + "\n";
}

bool file_header::has_claims_of(const file_header& other) const {
  return std::ranges::equal(claims, other.claims, {}, lower_case, lower_case);
}

std::string line_of(const row& result, const row_format& format) {
  fmt::memory_buffer line;
  const auto add = [&](const auto& cell) { fmt::format_to(fmt::appender(line), FMT_COMPILE("{},"), cell); };
  std::ranges::for_each(result.config.values, add);
  std::ranges::for_each(result.constants, add);
  for (std::size_t k = 0; k < result.config.slack.size(); ++k)
    add(result.holds(k));
  add(result.error ? error_cell : format.word_for(result.answer));
  if (!format.has_queries())
    add(name_of(result.used));
  if (format.queries() > 1)
    for (const protocol::query_answer answer : result.by_query)
      add(query_cells.at(static_cast<std::size_t>(answer)));
  std::ranges::for_each(result.config.slack, add);
  std::ranges::for_each(result.given, add);
  if (format.constraints().exist())
    add(result.config.in_scope);
  std::ranges::for_each(result.optional, add);
  for (std::size_t k = 0; k < format.scheme().measured_columns.size(); ++k) {
    if (result.measures.empty())
      add(name_of(verdict::unknown));
    else if (std::isinf(result.measures.at(k)))
      add(unbounded_cell);
    else
      add(result.measures[k]);
  }
  if (result.risk)
    add(risk_cell(*result.risk));
  else if (format.has_risk())
    add(name_of(verdict::unknown));
  for (const bool holds : result.meets)
    add(holds);
  add(result.point);
  for (const std::optional<bool> holds : result.claims) {
    if (holds.has_value())
      add(*holds);
    else
      add(name_of(verdict::unknown));
  }
  if (!result.claims.empty())
    add(result.break_first.empty() ? "none" : result.break_first);
  line.push_back('\n');
  return fmt::to_string(line);
}

writer::writer(const std::filesystem::path& file, file_header header)
    : output(destination(file), sharing::exclusive), header_(std::move(header)) {
  append(header_.line());
}

void writer::complete(std::int64_t rows) {
  header_.rows = rows;
  rewrite_start(header_.line());
  finish();
}

} // namespace tdmacheck::sweep
