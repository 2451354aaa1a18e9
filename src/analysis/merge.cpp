#include "analysis/sweep.hpp"
#include "analysis/sweep_reader.hpp"
#include "analysis/sweep_writer.hpp"
#include "support/text.hpp"

#include <sys/resource.h>

#include <queue>

namespace tdmacheck::analysis {
namespace {

struct input {
  std::string file;
  sweep_reader reader;
  std::optional<sweep_row> row{};
  std::int64_t rows = 0;

  void advance() {
    const point_id previous = row ? row->point : -1;
    const sweep_header& header = reader.header();
    row = reader.next();
    if (!row && rows != header.rows)
      throw input_error("{}: a gap: the file has {} of its {} rows", file, rows, *header.rows);
    if (row && (row->point <= previous || row->point >= header.points ||
                row->point % header.part.count != header.part.index - 1))
      throw input_error("{}: an overlap: point {} is repeated, out of order or of another shard",
                        reader.where(), row->point);
    ++rows;
  }
};

void check_cover(const std::vector<input>& inputs) {
  const sweep_header& first = inputs[0].reader.header();
  std::vector<const input*> owners(static_cast<std::size_t>(first.part.count));
  for (const input& in : inputs) {
    const sweep_header& header = in.reader.header();
    if (header.grid != first.grid || header.points != first.points ||
        !std::ranges::equal(header.lemmas, first.lemmas, {}, lower_case, lower_case))
      throw input_error("{} and {} are results of different grids", inputs[0].file, in.file);
    if (header.part.count != first.part.count)
      throw input_error("an overlap: {} is one of {}, but {} one of {}", inputs[0].file,
                        counted(first.part.count, "shard"), in.file, header.part.count);
    if (const input* other = std::exchange(owners[static_cast<std::size_t>(header.part.index - 1)], &in))
      throw input_error("an overlap: {} and {} are both shard {}/{}", other->file, in.file, header.part.index,
                        header.part.count);
    if (!header.rows)
      throw input_error("{}: a gap: this shard is not finished; run its sweep again to resume it", in.file);
  }
  std::vector<std::string> missing;
  for (std::size_t k = 0; k < owners.size(); ++k)
    if (owners[k] == nullptr)
      missing.push_back(fmt::format("{}/{}", k + 1, owners.size()));
  if (!missing.empty())
    throw input_error("a gap: the file of shard {} is missing", enumerate(missing));
}

} // namespace

sweep_summary merge(std::span<const std::string> files, const std::optional<std::filesystem::path>& out,
                    const budget& limits) {
  if (rlimit open_files{};
      getrlimit(RLIMIT_NOFILE, &open_files) == 0) { // A job array can have thousands of shards.
    open_files.rlim_cur = open_files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &open_files);
  }
  std::vector<input> inputs;
  for (const std::string& file : files)
    inputs.push_back({file, sweep_reader(file)});
  check_cover(inputs);

  const sweep_header& first = inputs[0].reader.header();
  std::optional<sweep_writer> writer;
  if (out)
    writer.emplace(*out, sweep_header{first.grid, first.points, {}, first.lemmas});
  if (out && !writer->is_stream() && std::filesystem::exists(*out) && !std::filesystem::is_empty(*out)) {
    const sweep_reader old(*out);
    if (old.header().grid != first.grid && old.header().grid + std::string(edited_mark) != first.grid)
      throw input_error(
          "{}: the file has results of another grid, and is left as it is; choose another --out",
          out->string());
    old.check_replaceable();
  }

  const auto later = [](const input* a, const input* b) { return a->row->point > b->row->point; };
  std::priority_queue<input*, std::vector<input*>, decltype(later)> heads;
  for (input& in : inputs)
    if (in.advance(); in.row)
      heads.push(&in);
  sweep_summary summary{.points = first.points, .claims = first.lemmas};
  if (first.grid.ends_with(edited_mark))
    summary.edited_model = "an edited one";
  for (std::string lines; !heads.empty();) {
    input* in = heads.top();
    heads.pop();
    summary.add(*in->row);
    lines += line_of(*in->row);
    if (in->advance(); in->row)
      heads.push(in);
    if (lines.size() > 65536 || heads.empty()) {
      limits.check_time();
      if (writer)
        writer->append(lines);
      lines.clear();
    }
  }
  summary.skipped = summary.pending();
  if (writer)
    writer->complete(summary.rows());
  return summary;
}

} // namespace tdmacheck::analysis
