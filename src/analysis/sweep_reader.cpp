#include "analysis/sweep_reader.hpp"

#include "support/cell_numbers.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tdmacheck::analysis {
namespace {

constexpr auto column_count = static_cast<std::size_t>(std::ranges::count(sweep_columns, ',') + 1);
constexpr std::size_t max_row_bytes = std::size_t{1} << 20U;

/// As a claim's name is. It goes into a header as it stands, so it must be no formula and hold no separator.
bool is_identifier(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter == '#';
  });
}

std::optional<wide> parse_wide(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || digits.size() > 37 ||
      digits.find_first_not_of("0123456789") != std::string_view::npos)
    return std::nullopt;
  wide value = 0;
  for (const char digit : digits)
    value = 10 * value + (digit - '0');
  return text.starts_with('-') ? -value : value;
}

} // namespace

sweep_reader::sweep_reader(std::filesystem::path file)
    : file_(std::move(file)), in_(file_, std::ios::binary) {
  if (in_.peek(); in_.fail())
    throw input_error("{}: cannot read the file: {}", file_.string(), std::strerror(errno));
  for (int tried = 0; tried < 12 && read_record(); ++tried)
    for (const char separator : {',', ';', '\t', '|'})
      if (take_header(separator))
        return;
  throw input_error("{}: this is not a results file of 'tdmacheck sweep' in UTF-8, or the cell of its header "
                    "that begins with 'sweep format' is gone",
                    file_.string());
}

std::string sweep_reader::where() const { return fmt::format("{}:{}", file_.string(), line_); }

void sweep_reader::check_replaceable() const {
  if (!added_names_.empty())
    throw input_error(
        "{}: writing the file anew would lose its added {} {}; remove {}, or choose another --out",
        file_.string(), added_names_.size() == 1 ? "column" : "columns", enumerate(added_names_),
        added_names_.size() == 1 ? "it" : "them");
}

bool sweep_reader::read_record() {
  constexpr int end = std::char_traits<char>::eof();
  std::streambuf& bytes = *in_.rdbuf();
  record_.clear();
  for (bool open = false; bytes.sgetc() != end;) {
    ++line_;
    const std::size_t start = record_.size();
    int letter = 0;
    while ((letter = bytes.sbumpc()) != end && letter != '\n' && letter != '\r' &&
           record_.size() <= max_row_bytes)
      record_.push_back(static_cast<char>(letter));
    if (record_.size() > max_row_bytes)
      throw input_error("{}: the row is longer than the limit of 1 MiB", where());
    if (letter == '\r' && bytes.sgetc() == '\n')
      bytes.sbumpc();
    if (line_ == 1 && record_.starts_with("\xEF\xBB\xBF"))
      record_.erase(0, 3);
    unterminated_ = letter == end;
    open = ends_in_quotes(std::string_view(record_).substr(start), open);
    if (open)
      record_.push_back('\n');
    else if (record_.find_first_not_of(" \t,;|\"\x1A") == std::string::npos)
      record_.clear();
    else
      break;
  }
  return !record_.empty();
}

bool sweep_reader::take_header(char separator) {
  std::vector<std::string> names = cells_of(record_, separator).value_or(std::vector<std::string>());
  const auto mark = std::ranges::find_if(
      names, [](const std::string& cell) { return lower_case(cell).starts_with("sweep format "); });
  if (mark == names.end() || names.size() == 1)
    return false;
  const std::vector<std::string> words = split(lower_case(*mark), " ");
  if (parse_integer(words[2]) != sweep_format)
    throw input_error("{}: the file has format {}, and this version reads format {}", where(), words[2],
                      sweep_format);
  const point_id points = words.size() == 11 ? parse_integer(words[6]).value_or(0) : 0;
  if (points < 1 || points > grid::max_points || !shard::parse(words[8]) || !is_identifier(words[4]))
    throw input_error("{}: the header's cell that begins with 'sweep format' has been changed", where());
  header_ = {words[4], points, *shard::parse(words[8]), {}, parse_integer(words[10])};
  separator_ = separator;
  mark_is_last_ = mark + 1 == names.end();
  const auto mark_place = static_cast<std::size_t>(mark - names.begin());
  find_columns(std::move(names), mark_place);
  return true;
}

void sweep_reader::find_columns(std::vector<std::string> names, std::size_t mark) {
  std::vector<bool> taken(names.size());
  taken[mark] = true;
  const std::vector<std::string> own = split(sweep_columns, ",");
  // The first of a name is the sweep's own, since a claim may be called as one of them is.
  for (const std::string& wanted : own) {
    const auto found = std::ranges::find(names, wanted, lower_case);
    if (found == names.end())
      throw input_error("{}: the column {} is missing", where(), wanted);
    taken[places_.emplace_back(static_cast<std::size_t>(found - names.begin()))] = true;
  }
  // Nothing else lists the claims, so they must still be all that stands between point and breaks_first.
  const bool has_claims = std::ranges::count(names, "breaks_first", lower_case) != 0;
  if (has_claims && (mark < places_.back() + 3 || lower_case(names[mark - 1]) != "breaks_first"))
    throw input_error("{}: the columns of the claims have been moved; they belong between point and "
                      "breaks_first, just before the cell 'sweep format'",
                      where());
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (taken[k])
      continue;
    const bool of_claims = has_claims && places_.back() < k && k < mark;
    if (of_claims && k + 1 < mark)
      header_.lemmas.push_back(names[k]);
    if (!of_claims && std::ranges::count(own, lower_case(names[k])) != 0)
      throw input_error("{}: there are two columns called {}", where(), names[k]);
    if (!of_claims && !names[k].empty())
      added_names_.push_back(names[k]);
    if (of_claims || !names[k].empty())
      (of_claims ? places_ : added_places_).push_back(k);
  }
  if (has_claims && (header_.lemmas.empty() || !std::ranges::all_of(header_.lemmas, is_identifier)))
    throw input_error("{}: the name of a claim's column has been changed", where());
}

std::optional<sweep_row> sweep_reader::parse_row(std::vector<std::string> written) const {
  const auto take = [&](std::size_t place) {
    return place < written.size() ? std::exchange(written[place], {}) : std::string();
  };
  std::vector<std::string> cells(places_.size());
  std::ranges::transform(places_, cells.begin(), take);
  std::ranges::for_each(added_places_, take);
  if (!std::ranges::all_of(written, &std::string::empty) || cells.back().empty())
    return std::nullopt;
  bool valid = true;
  const auto integer = [&](std::size_t k) {
    const std::optional<std::int64_t> value = parse_integer(cells[k]);
    valid &= value.has_value();
    return value.value_or(0);
  };
  const auto choice = [&](std::size_t k, std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find(names, lower_case(cells[k]));
    valid &= found != names.end();
    return found - names.begin();
  };
  sweep_row row{integer(18),
                integer(0),
                {integer(1), integer(2), integer(3), integer(4), integer(5), integer(6), integer(7)},
                with_decimal_point(cells[16]),
                choice(17, {"false", "true"}) == 1};
  valid &= row.ppm.empty() || parse_decimal(row.ppm);
  for (std::size_t k = 0; k < 3; ++k) {
    const std::optional<wide> slack = parse_wide(cells[13 + k]);
    row.slack.at(k) = slack.value_or(0);
    valid &= slack && (choice(8 + k, {"false", "true"}) == 1) == row.holds(k);
  }
  row.answer = static_cast<verdict>(choice(11, {"safe", "unsafe", "unknown"}));
  row.used = choice(12, {"zones", "messages"}) == 0 ? engine::zones : engine::messages;
  for (std::size_t k = column_count; k < column_count + header_.lemmas.size(); ++k) {
    const auto holds = choice(k, {"false", "true", "unknown"});
    row.lemmas.push_back(holds == 2 ? std::nullopt : std::optional(holds == 1));
  }
  if (!row.lemmas.empty() && cells.back() != "none")
    row.break_first = cells.back();
  for (const std::string& name : split(row.break_first, " "))
    valid &= std::ranges::count(header_.lemmas, name) != 0;
  return valid ? std::optional(std::move(row)) : std::nullopt;
}

std::optional<sweep_row> sweep_reader::next() {
  if (!read_record())
    return std::nullopt;
  std::optional<std::vector<std::string>> cells = cells_of(record_, separator_);
  std::optional<sweep_row> row = cells ? parse_row(std::move(*cells)) : std::nullopt;
  const std::string_view text = trim(record_);
  const bool ends_whole = text.ends_with(separator_) || record_.ends_with(separator_) || text.ends_with('"');
  if (unterminated_ && mark_is_last_ && (!row || !ends_whole))
    return std::nullopt;
  if (!row)
    throw input_error(
        "{}: the row is damaged: a cell is missing, has no column, or is not a plain integer or "
        "word as the sweep wrote it",
        where());
  return row;
}

} // namespace tdmacheck::analysis
