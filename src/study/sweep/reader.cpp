#include "study/sweep/reader.hpp"

#include "study/sweep/row_parser.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

namespace tdmacheck::sweep {
namespace {

/// As a claim's name is. It goes into a header as it stands, so it must be no formula and hold no separator.
bool is_identifier(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter == '#';
  });
}

/// As a header's cell is compared.
std::string column_key(std::string_view name) {
  std::string key = lower_case(name);
  std::ranges::replace(key, ' ', '_');
  return key;
}

/// Where the values stand among the words of the mark, which `file_header` shows.
namespace word {
constexpr std::size_t format = 2;
constexpr std::size_t grid = 4;
constexpr std::size_t points = 6;
constexpr std::size_t shard = 8;
constexpr std::size_t rows = 10;
} // namespace word

} // namespace

reader::reader(protocol::definitions known, std::filesystem::path file)
    : records_(std::move(file)), header_{.format = row_format(*known.front())} {
  constexpr int most_tried = 12; // Users put a title or notes above the header.
  for (int tried = 0; tried < most_tried && records_.advance(); ++tried)
    for (const char separator : {',', ';', '\t', '|'})
      if (take_header(separator, known))
        return;
  throw input_error("{}: this is not a results file of 'tdmacheck sweep' in UTF-8, or the cell of its header "
                    "that begins with 'sweep format' is gone",
                    records_.file_name());
}

void reader::check_replaceable() const {
  if (added_names_.empty())
    return;
  const bool is_one = added_names_.size() == 1;
  throw input_error(
      "{}: writing the file anew would lose its added {} {}; remove {}, or choose another --out",
      records_.file_name(), is_one ? "column" : "columns", enumerate(added_names_), is_one ? "it" : "them");
}

bool reader::take_header(char separator, protocol::definitions known) {
  const std::optional<std::vector<std::string>> names = cells_of(records_.text(), separator);
  if (!names || names->size() == 1)
    return false;
  const auto mark = std::ranges::find_if(
      *names, [](const std::string& cell) { return lower_case(cell).starts_with("sweep format "); });
  if (mark == names->end())
    return false;
  read_mark(*mark, known);
  separator_ = separator;
  mark_is_last_ = mark + 1 == names->end();
  find_columns(*names, static_cast<std::size_t>(mark - names->begin()));
  return true;
}

void reader::read_mark(const std::string& cell, protocol::definitions known) {
  const auto changed = [&] {
    return input_error("{}: the header's cell that begins with 'sweep format' has been changed", where());
  };
  const std::vector<std::string> words = split(lower_case(cell), " ");
  if (words.size() <= word::format)
    throw changed();
  if (parse_integer(words[word::format]) != file_format)
    throw input_error("{}: the file has format {}, and this version reads format {}", where(),
                      words[word::format], file_format);
  std::size_t next = word::rows + 1;
  const auto continues_with = [&](std::string_view key) {
    return words.size() > next + 1 && words[next] == key;
  };
  std::string mark;
  if (continues_with("of")) {
    mark = words[next + 1];
    next += 2;
  }
  if (words.size() != next && !continues_with("with"))
    throw changed();
  const auto swept =
      std::ranges::find(known, mark, [](const protocol::definition* each) { return each->sweeps().mark; });
  if (swept == known.end())
    throw input_error("{}: the file has results of another protocol, and is left as it is", where());
  header_.format = row_format(**swept);
  const std::optional<shard> part = shard::parse(words[word::shard]);
  header_.grid = words[word::grid];
  header_.points = parse_integer(words[word::points]).value_or(0);
  header_.rows = parse_integer(words[word::rows]);
  if (header_.points < 1 || header_.points > max_points || !part || !is_identifier(header_.grid))
    throw changed();
  header_.part = *part;
  header_.format.set_has_published(!header_.grid.ends_with(users_model_mark));
  const std::vector<std::string> as_written = split(cell, " "); // The case of a constant's name counts.
  for (std::size_t k = next + 1; k < as_written.size(); ++k)
    read_extra_column(as_written[k]);
  if (header_.format.has_queries() != header_.format.scheme().resolved_columns.empty())
    throw changed();
}

void reader::read_extra_column(const std::string& written) {
  const std::string key = lower_case(written);
  if (key == risk_column)
    return header_.format.add_risk();
  if (key.starts_with(constant_word) && is_identifier(written.substr(constant_word.size())))
    return header_.format.add_constant(written.substr(constant_word.size()));
  if (key.starts_with(tested_word) && is_identifier(written.substr(tested_word.size())))
    return header_.format.add_tested(written.substr(tested_word.size()));
  if (key.starts_with(queries_word)) {
    // Several queries have a column each, so there are fewer than the header has letters.
    const std::int64_t count = parse_integer(key.substr(queries_word.size())).value_or(0);
    if (count > 0 && count < std::ssize(records_.text()))
      return header_.format.set_queries(static_cast<std::size_t>(count));
  }
  if (!header_.format.add_if_optional(key))
    throw input_error("{}: the sweep varied '{:.60}', which is no optional parameter of this version",
                      where(), key);
}

void reader::find_columns(const std::vector<std::string>& names, std::size_t mark) {
  const std::vector<std::string> own = header_.format.column_names();
  // The first of a name is the sweep's own, since a claim may be called as one of them is.
  for (const std::string& wanted : own) {
    // Letter case tells a constant from another column; elsewhere a spreadsheet may have changed it.
    const bool has_twin = std::ranges::count(own, column_key(wanted), column_key) > 1;
    const auto found = has_twin ? std::ranges::find(names, wanted)
                                : std::ranges::find(names, column_key(wanted), column_key);
    if (found == names.end())
      throw input_error("{}: the column {} is missing", where(), wanted);
    places_.push_back(static_cast<std::size_t>(found - names.begin()));
  }
  if (std::ranges::count(names, "breaks_first", column_key) != 0)
    find_claims(names, mark);

  std::vector<bool> taken(names.size());
  taken[mark] = true;
  for (const std::size_t place : places_) {
    taken[place] = true;
    names_.push_back(names[place]);
  }
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (taken[k] || names[k].empty())
      continue;
    if (std::ranges::count(own, column_key(names[k]), column_key) != 0)
      throw input_error("{}: there are two columns called {}", where(), names[k]);
    added_names_.push_back(names[k]);
    added_places_.push_back(k);
  }
}

/// Nothing else lists the claims, so they must still be all that stands between point and breaks_first.
void reader::find_claims(const std::vector<std::string>& names, std::size_t mark) {
  const std::vector<std::size_t> own_places = places_;
  const std::size_t first_claim = own_places.back() + 1;
  if (mark <= first_claim + 1 || column_key(names[mark - 1]) != "breaks_first")
    throw input_error("{}: the columns of the claims have been moved; they belong between point and "
                      "breaks_first, just before the cell 'sweep format'",
                      where());
  const std::size_t breaks_first = mark - 1;
  for (std::size_t k = first_claim; k < breaks_first; ++k)
    if (std::ranges::count(own_places, k) == 0) {
      header_.claims.push_back(names[k]);
      places_.push_back(k);
    }
  places_.push_back(breaks_first);
  if (header_.claims.empty() || !std::ranges::all_of(header_.claims, is_identifier))
    throw input_error("{}: the name of a claim's column has been changed", where());
}

std::vector<std::string> reader::own_cells() const {
  std::optional<std::vector<std::string>> written = cells_of(records_.text(), separator_);
  if (!written)
    throw input_error("a quotation mark is misplaced or not closed");
  // Each cell of a known column is taken out, so that what remains stands under no name.
  std::vector<std::string> own(places_.size());
  for (std::size_t k = 0; k < places_.size(); ++k)
    if (places_[k] < written->size())
      own[k].swap((*written)[places_[k]]);
  for (const std::size_t place : added_places_)
    if (place < written->size())
      (*written)[place].clear();
  for (const std::string& stray : *written)
    if (!stray.empty())
      throw input_error("'{:.60}' stands in a column without a name", stray);
  return own;
}

std::optional<row> reader::next() {
  if (!records_.advance())
    return std::nullopt;
  const bool may_be_cut = records_.is_unterminated() && mark_is_last_;
  if (may_be_cut && !records_.text().ends_with(separator_) && !records_.text().ends_with('"'))
    return std::nullopt;
  try {
    return parse_row(header_, names_, own_cells());
  } catch (const input_error& cause) {
    if (may_be_cut)
      return std::nullopt;
    throw input_error("{}: the row is damaged: {}", where(), cause.what());
  }
}

} // namespace tdmacheck::sweep
