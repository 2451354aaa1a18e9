#include "analysis/sweep_file.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

namespace tdmacheck::analysis {

std::optional<shard> shard::parse(std::string_view text) {
  const std::vector<std::string> parts = split(text, "/");
  const shard read{parts.size() == 2 ? parse_integer(parts[0]).value_or(0) : 0,
                   parts.size() == 2 ? parse_integer(parts[1]).value_or(0) : 0};
  return 1 <= read.index && read.index <= read.count && read.count <= 1'000'000 ? std::optional(read)
                                                                                : std::nullopt;
}

std::string sweep_header::line() const {
  std::string text(sweep_columns);
  for (const std::string& name : lemmas)
    text += "," + name;
  text += lemmas.empty() ? "" : ",breaks_first";
  // The count has a fixed width, so that it can be filled in without moving the rows.
  return text + fmt::format(",sweep format {} grid {} points {} shard {}/{} rows {}\n", sweep_format, grid,
                            points, part.index, part.count,
                            rows ? fmt::format("{:011}", *rows) : "in-progress");
}

std::string line_of(const sweep_row& row) {
  const gmac::timing& t = row.time;
  std::string text = fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},", row.nodes,
                                 t.frame, t.active, t.k0, t.guard, t.tail, t.min, t.max, row.holds(0),
                                 row.holds(1), row.holds(2), name_of(row.answer), name_of(row.used),
                                 row.slack[0], row.slack[1], row.slack[2], row.ppm, row.clique, row.point);
  for (const std::optional<bool> holds : row.lemmas)
    text += !holds ? "unknown," : *holds ? "true," : "false,";
  return text + (row.lemmas.empty() ? "" : (row.break_first.empty() ? "none" : row.break_first) + ",") + "\n";
}

} // namespace tdmacheck::analysis
