#include "study/sweep/merge.hpp"

#include "study/sweep/reader.hpp"
#include "support/text.hpp"

#include <sys/resource.h>

#include <cassert>
#include <queue>

namespace tdmacheck::sweep {
namespace {

/// A complete shard, at one of its rows.
struct shard_file {
  std::string name;
  reader rows;
  std::optional<row> current{};
  std::int64_t rows_read = 0;

  /// False at the end.
  bool advance() {
    const file_header& header = rows.header();
    const point_id previous = current ? current->point : -1;
    current = rows.next();
    if (!current) {
      if (rows_read != header.rows)
        throw input_error("{}: a gap: the file has {} of its {} rows", name, rows_read, header.rows.value());
      return false;
    }
    if (current->point <= previous || current->point >= header.points || !header.part.has(current->point))
      throw input_error("{}: an overlap: point {} is repeated, out of order or of another shard",
                        rows.where(), current->point);
    ++rows_read;
    return true;
  }
};

/// A job array can have thousands of shards, and all are open at once.
void allow_many_open_files() {
  rlimit open_files{};
  if (getrlimit(RLIMIT_NOFILE, &open_files) != 0)
    return;
  open_files.rlim_cur = open_files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &open_files);
}

/// Refuses unless the files are each shard of one grid, once, and finished.
void check_cover(const std::vector<shard_file>& inputs) {
  const file_header& first = inputs[0].rows.header();
  std::vector<const shard_file*> owners(static_cast<std::size_t>(first.part.count));
  for (const shard_file& in : inputs) {
    const file_header& header = in.rows.header();
    if (&header.format.swept() != &first.format.swept() || header.grid != first.grid ||
        header.points != first.points || !header.has_claims_of(first) ||
        header.format.extra_columns() != first.format.extra_columns())
      throw input_error("{} and {} are results of different grids", inputs[0].name, in.name);
    if (header.part.count != first.part.count)
      throw input_error("an overlap: {} is one of {}, but {} one of {}", inputs[0].name,
                        counted(first.part.count, "shard"), in.name, header.part.count);
    const shard_file*& owner = owners[static_cast<std::size_t>(header.part.index - 1)];
    if (owner != nullptr)
      throw input_error("an overlap: {} and {} are both shard {}/{}", owner->name, in.name, header.part.index,
                        header.part.count);
    owner = &in;
    if (!header.rows)
      throw input_error("{}: a gap: this shard is not finished; run its sweep again to resume it", in.name);
  }
  std::vector<std::string> missing;
  for (std::size_t k = 0; k < owners.size(); ++k)
    if (owners[k] == nullptr)
      missing.push_back(fmt::format("{}/{}", k + 1, owners.size()));
  if (!missing.empty())
    throw input_error("a gap: the file of shard {} is missing", enumerate(missing));
}

void check_nothing_is_lost(protocol::definitions known, const std::filesystem::path& out,
                           const std::string& grid) {
  if (!std::filesystem::exists(out) || std::filesystem::is_empty(out))
    return;
  const reader old(known, out);
  if (old.header().grid != grid && old.header().grid + std::string(users_model_mark) != grid)
    throw input_error("{}: the file has results of another grid, and is left as it is; choose another --out",
                      out.string());
  old.check_replaceable();
}

/// Each shard is in order, so a heap of their first rows gives all in order, with one row a shard in memory.
void interleave(std::vector<shard_file>& inputs, summary& sum, std::optional<writer>& out,
                const budget& limits) {
  constexpr std::size_t bytes_a_write = 65536;
  const auto later = [](const shard_file* a, const shard_file* b) {
    return a->current->point > b->current->point;
  };
  std::priority_queue<shard_file*, std::vector<shard_file*>, decltype(later)> heads;
  for (shard_file& in : inputs)
    if (in.advance())
      heads.push(&in);
  std::string lines;
  while (!heads.empty()) {
    shard_file* in = heads.top();
    heads.pop();
    sum.add(*in->current);
    lines += line_of(*in->current, sum.format);
    if (in->advance())
      heads.push(in);
    if (lines.size() > bytes_a_write || heads.empty()) {
      limits.check_time();
      if (out)
        out->append(lines);
      lines.clear();
    }
  }
}

} // namespace

summary merge(protocol::definitions known, std::span<const std::string> files,
              const std::optional<std::filesystem::path>& out, const budget& limits) {
  assert(!files.empty());
  allow_many_open_files();
  std::vector<shard_file> inputs;
  for (const std::string& file : files)
    inputs.push_back({.name = file, .rows = reader(known, file)});
  check_cover(inputs);

  file_header whole = inputs[0].rows.header();
  whole.part = {};
  whole.rows.reset();
  std::optional<writer> joined;
  if (out) {
    joined.emplace(*out, whole);
    if (!joined->is_stream())
      check_nothing_is_lost(known, *out, whole.grid);
  }

  summary sum{.format = whole.format, .points = whole.points, .claims = whole.claims};
  if (whole.grid.ends_with(users_model_mark))
    sum.users_model = "an edited one";
  interleave(inputs, sum, joined, limits);
  sum.skipped = sum.pending(); // Every shard is finished, so a point without a row is invalid.
  if (joined)
    joined->complete(sum.rows());
  return sum;
}

} // namespace tdmacheck::sweep
