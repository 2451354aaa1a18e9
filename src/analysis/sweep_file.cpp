#include "analysis/sweep_file.hpp"

#include "support/table.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace tdmacheck::analysis {
namespace {

namespace fs = std::filesystem;

constexpr int sweep_format = 1;
constexpr std::string_view columns = "nodes,frame,active,k0,guard,tail,min,max,c1,c2,c3,verdict,engine,c1_"
                                     "slack,c2_slack,c3_slack,ppm,clique,point";
constexpr std::size_t column_count = 19;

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

std::optional<shard> shard::parse(std::string_view text) {
  const std::vector<std::string> parts = split(text, "/");
  const shard read{parts.size() == 2 ? parse_integer(parts[0]).value_or(0) : 0,
                   parts.size() == 2 ? parse_integer(parts[1]).value_or(0) : 0};
  return 1 <= read.index && read.index <= read.count && read.count <= 1'000'000 ? std::optional(read)
                                                                                : std::nullopt;
}

std::string sweep_header::line() const {
  std::string text(columns);
  for (const std::string& name : lemmas)
    text += "," + name;
  text += lemmas.empty() ? "" : ",breaks_first";
  // The count has a fixed width, so that it can be filled in without moving the rows.
  return text + fmt::format(",sweep format {} grid {} points {} shard {}/{} rows {}\n", sweep_format, grid,
                            points, part.index, part.count,
                            rows ? fmt::format("{:011}", *rows) : "in-progress");
}

std::string line_of(const sweep_row& row) {
  const tdma::timing& t = row.time;
  std::string text = fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},", row.nodes,
                                 t.frame, t.active, t.k0, t.guard, t.tail, t.min, t.max, row.holds(0),
                                 row.holds(1), row.holds(2), name_of(row.answer), name_of(row.used),
                                 row.slack[0], row.slack[1], row.slack[2], row.ppm, row.clique, row.point);
  for (const std::optional<bool> holds : row.lemmas)
    text += !holds ? "unknown," : *holds ? "true," : "false,";
  return text + (row.lemmas.empty() ? "" : (row.break_first.empty() ? "none" : row.break_first) + ",") + "\n";
}

sweep_reader::sweep_reader(fs::path file) : file_(std::move(file)), in_(file_, std::ios::binary) {
  if (!in_)
    throw input_error("{}: cannot read the file: {}", file_.string(), std::strerror(errno));
  for (int tried = 0; tried < 12 && header_.grid.empty() && read_line(); ++tried) {
    const auto mark = std::ranges::find_if(
        cells_, [](const std::string& cell) { return lower_case(cell).starts_with("sweep format "); });
    if (mark != cells_.end() && (mark + 1 != cells_.end() || cells_.size() <= column_count))
      throw input_error("{}: columns have been added, removed or moved; a sweep's columns are {}", where(),
                        columns);
    const std::vector<std::string> words = split(lower_case(cells_.back()), " ");
    if (cells_.size() <= column_count || words.size() != 11 || words[0] != "sweep")
      continue;
    if (parse_integer(words[2]) != sweep_format)
      throw input_error("{}: the file has format {}, and this version reads format {}", where(), words[2],
                        sweep_format);
    const point_id points = parse_integer(words[6]).value_or(0);
    if (lower_case(join(std::span(cells_).first(column_count), ",")) != columns || !shard::parse(words[8]) ||
        points < 1 || points > grid::max_points)
      throw input_error("{}: the header has been changed; a sweep's columns are {}", where(), columns);
    header_ = {words[4],
               points,
               *shard::parse(words[8]),
               {cells_.begin() + column_count, std::max(cells_.begin() + column_count, cells_.end() - 2)},
               parse_integer(words[10])};
  }
  if (header_.grid.empty())
    throw input_error("{}: this is not a results file of 'tdmacheck sweep' in UTF-8", file_.string());
}

std::string sweep_reader::where() const { return fmt::format("{}:{}", file_.string(), line_); }

bool sweep_reader::read_line() {
  for (std::string text; std::getline(in_, text);) {
    if (++line_ == 1 && text.starts_with("\xEF\xBB\xBF"))
      text.erase(0, 3);
    if (trim(text).find('\r') != std::string::npos)
      throw input_error("{}: lines end in a carriage return alone; save the file with LF or CRLF", where());
    if (header_.grid.empty())
      separator_ = text.find(';') != std::string::npos    ? ';'
                   : text.find('\t') != std::string::npos ? '\t'
                                                          : ',';
    cells_ = cells_of(text, separator_).value_or(std::vector{text});
    if (in_.eof() && !header_.grid.empty() && (!trim(text).ends_with(separator_) || !parse_row()))
      return false;
    if (!cells_.empty())
      return true;
  }
  return false;
}

std::optional<sweep_row> sweep_reader::parse_row() const {
  if (cells_.size() != column_count + header_.lemmas.size() + (header_.lemmas.empty() ? 0 : 1))
    return std::nullopt;
  bool valid = true;
  const auto integer = [&](std::size_t k) {
    const std::optional<std::int64_t> value = parse_integer(cells_[k]);
    valid &= value.has_value();
    return value.value_or(0);
  };
  const auto choice = [&](std::size_t k, std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find(names, lower_case(cells_[k]));
    valid &= found != names.end();
    return found - names.begin();
  };
  sweep_row row{integer(18),
                integer(0),
                {integer(1), integer(2), integer(3), integer(4), integer(5), integer(6), integer(7)},
                with_decimal_point(cells_[16]),
                choice(17, {"false", "true"}) == 1};
  valid &= row.ppm.empty() || parse_decimal(row.ppm);
  for (std::size_t k = 0; k < 3; ++k) {
    const std::optional<wide> slack = parse_wide(cells_[13 + k]);
    row.slack.at(k) = slack.value_or(0);
    valid &= slack && (choice(8 + k, {"false", "true"}) == 1) == row.holds(k);
  }
  row.answer = static_cast<verdict>(choice(11, {"safe", "unsafe", "unknown"}));
  row.used = choice(12, {"zones", "messages"}) == 0 ? engine::zones : engine::messages;
  for (std::size_t k = column_count; k < column_count + header_.lemmas.size(); ++k) {
    const auto holds = choice(k, {"false", "true", "unknown"});
    row.lemmas.push_back(holds == 2 ? std::nullopt : std::optional(holds == 1));
  }
  if (!row.lemmas.empty() && cells_.back() != "none")
    row.break_first = cells_.back();
  for (const std::string& name : split(row.break_first, " "))
    valid &= std::ranges::count(header_.lemmas, name) != 0;
  return valid ? std::optional(std::move(row)) : std::nullopt;
}

std::optional<sweep_row> sweep_reader::next() {
  if (!read_line())
    return std::nullopt;
  std::optional<sweep_row> row = parse_row();
  if (!row)
    throw input_error(
        "{}: the row is damaged: a cell is missing, or not a plain integer or word as the sweep wrote it",
        where());
  return row;
}

sweep_writer::sweep_writer(const fs::path& file, sweep_header header)
    : file_(fs::weakly_canonical(file)), draft_(file_.string() + ".draft"), header_(std::move(header)) {
  if (fs::exists(file_) && !fs::is_regular_file(file_))
    throw input_error("{}: results need a regular file, so that the sweep can resume", file.string());
  old_ = open(file_.c_str(), O_RDONLY | O_CLOEXEC);
  out_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  try {
    for (const int descriptor : {out_, old_})
      if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        published_ = descriptor == out_; // That draft is the other process's, and must stay.
        throw input_error("{}: another sweep is writing this file", file.string());
      }
    if (out_ < 0 || ftruncate(out_, 0) != 0)
      fail();
    append(header_.line());
  } catch (...) {
    close_all();
    throw;
  }
}

sweep_writer::~sweep_writer() { close_all(); }

void sweep_writer::close_all() {
  if (!published_ && out_ >= 0)
    unlink(draft_.c_str());
  for (const int descriptor : {out_, old_})
    if (descriptor >= 0)
      close(descriptor);
}

void sweep_writer::fail() const {
  throw input_error("{}: cannot write the file: {}", file_.string(), std::strerror(errno));
}

void sweep_writer::append(std::string_view lines) {
  while (!lines.empty()) {
    const ssize_t written = write(out_, lines.data(), lines.size());
    if (written < 0)
      fail();
    lines.remove_prefix(static_cast<std::size_t>(written));
  }
}

void sweep_writer::publish() {
  if (!published_ && (fsync(out_) != 0 || std::rename(draft_.c_str(), file_.c_str()) != 0))
    fail();
  published_ = true;
}

void sweep_writer::complete(std::int64_t rows) {
  header_.rows = rows;
  const std::string line = header_.line();
  if (fsync(out_) != 0 || pwrite(out_, line.data(), line.size(), 0) != std::ssize(line))
    fail();
  publish();
}

} // namespace tdmacheck::analysis
