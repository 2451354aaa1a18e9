#include "analysis/sweep_reader.hpp"

#include "support/cell_numbers.hpp"
#include "support/files.hpp"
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

/// The cells of a row under a sweep's own columns, each refused by name if it is not what a sweep writes.
struct row_cells {
  std::vector<std::string> cells;
  std::span<const std::string> names;

  [[noreturn]] void refuse(std::size_t k, std::string_view expected) const {
    throw input_error("the column {} has '{:.60}' where a sweep writes {}", names[k], cells[k], expected);
  }

  [[nodiscard]] wide wide_integer(std::size_t k) const {
    const std::string text = whole_number(cells[k]).value_or("");
    if (text.empty() || text.size() > 38)
      refuse(k, "a plain whole number");
    wide value = 0;
    for (const char digit : std::string_view(text).substr(text[0] == '-' ? 1 : 0))
      value = 10 * value + (digit - '0');
    return text[0] == '-' ? -value : value;
  }

  [[nodiscard]] std::int64_t integer(std::size_t k) const {
    const wide value = wide_integer(k);
    if (value < 0 || value > INT64_MAX)
      refuse(k, "a whole number from 0 to 2^63 - 1");
    return static_cast<std::int64_t>(value);
  }

  [[nodiscard]] std::ptrdiff_t choice(std::size_t k, std::initializer_list<std::string> words) const {
    const auto* found = std::ranges::find(words, lower_case(cells[k]));
    if (found == words.end())
      refuse(k, "one of " + join(words, ", "));
    return found - words.begin();
  }
};

/// As a header's cell is compared.
std::string column_key(std::string_view name) {
  std::string key = lower_case(name);
  std::ranges::replace(key, ' ', '_');
  return key;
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
    if (line_ == 1 && record_.starts_with(byte_order_mark))
      record_.erase(0, byte_order_mark.size());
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
    const auto found = std::ranges::find(names, wanted, column_key);
    if (found == names.end())
      throw input_error("{}: the column {} is missing", where(), wanted);
    taken[places_.emplace_back(static_cast<std::size_t>(found - names.begin()))] = true;
  }
  // Nothing else lists the claims, so they must still be all that stands between point and breaks_first.
  const bool has_claims = std::ranges::count(names, "breaks_first", column_key) != 0;
  if (has_claims && (mark < places_.back() + 3 || column_key(names[mark - 1]) != "breaks_first"))
    throw input_error("{}: the columns of the claims have been moved; they belong between point and "
                      "breaks_first, just before the cell 'sweep format'",
                      where());
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (taken[k])
      continue;
    const bool of_claims = has_claims && places_.back() < k && k < mark;
    if (of_claims && k + 1 < mark)
      header_.lemmas.push_back(names[k]);
    if (!of_claims && std::ranges::count(own, column_key(names[k])) != 0)
      throw input_error("{}: there are two columns called {}", where(), names[k]);
    if (!of_claims && !names[k].empty())
      added_names_.push_back(names[k]);
    if (of_claims || !names[k].empty())
      (of_claims ? places_ : added_places_).push_back(k);
  }
  for (const std::size_t place : places_)
    names_.push_back(names[place]);
  if (has_claims && (header_.lemmas.empty() || !std::ranges::all_of(header_.lemmas, is_identifier)))
    throw input_error("{}: the name of a claim's column has been changed", where());
}

sweep_row sweep_reader::parse_row() const {
  std::optional<std::vector<std::string>> written = cells_of(record_, separator_);
  if (!written)
    throw input_error("a quotation mark is misplaced or not closed");
  const auto take = [&](std::size_t place) {
    return place < written->size() ? std::exchange((*written)[place], {}) : std::string();
  };
  row_cells c{std::vector<std::string>(places_.size()), names_};
  std::ranges::transform(places_, c.cells.begin(), take);
  std::ranges::for_each(added_places_, take);
  if (const auto stray = std::ranges::find_if_not(*written, &std::string::empty); stray != written->end())
    throw input_error("'{:.60}' stands in a column without a name", *stray);

  sweep_row row{c.integer(18), c.integer(0)};
  row.time = {c.integer(1), c.integer(2), c.integer(3), c.integer(4),
              c.integer(5), c.integer(6), c.integer(7)};
  for (std::size_t k = 0; k < 3; ++k) {
    row.slack.at(k) = c.wide_integer(13 + k);
    if ((c.choice(8 + k, {"false", "true"}) == 1) != row.holds(k))
      c.refuse(8 + k, "whether the slack is above 0");
  }
  row.answer = static_cast<verdict>(c.choice(11, {"safe", "unsafe", "unknown"}));
  row.used = c.choice(12, {"zones", "messages"}) == 0 ? engine::zones : engine::messages;
  if (const std::optional<decimal> ppm = parse_decimal(with_decimal_point(c.cells[16])))
    row.ppm = ppm->text();
  else if (!c.cells[16].empty())
    c.refuse(16, "a number or nothing");
  row.clique = c.choice(17, {"false", "true"}) == 1;
  for (std::size_t k = column_count; k < column_count + header_.lemmas.size(); ++k) {
    const auto holds = c.choice(k, {"false", "true", "unknown"});
    row.lemmas.push_back(holds == 2 ? std::nullopt : std::optional(holds == 1));
  }
  if (row.lemmas.empty() || lower_case(c.cells.back()) == "none")
    return row;
  const std::vector<std::string> first = split(c.cells.back(), " ");
  if (first.empty() || std::ranges::any_of(first, [&](const std::string& name) {
        return std::ranges::count(header_.lemmas, name) == 0;
      }))
    c.refuse(c.cells.size() - 1, "names of claims, or none");
  row.break_first = join(first, " ");
  return row;
}

std::optional<sweep_row> sweep_reader::next() {
  if (!read_record())
    return std::nullopt;
  const bool may_be_cut = unterminated_ && mark_is_last_;
  if (may_be_cut && !record_.ends_with(separator_) && !record_.ends_with('"'))
    return std::nullopt;
  try {
    return parse_row();
  } catch (const input_error& cause) {
    if (may_be_cut)
      return std::nullopt;
    throw input_error("{}: the row is damaged: {}", where(), cause.what());
  }
}

} // namespace tdmacheck::analysis
