#include "analysis/sweep.hpp"

#include "analysis/sweep_reader.hpp"
#include "analysis/sweep_writer.hpp"
#include "analysis/zone_engine.hpp"
#include "proof/reachable.hpp"
#include "support/digest.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::analysis {
namespace {

namespace fs = std::filesystem;

/// Points that are taken, decided and written together.
struct batch {
  point_id first = 0;
  std::int64_t count = 0;
  std::vector<sweep_row> known;
  /// The old file has no rows after these.
  bool caught_up = false;

  std::vector<sweep_row> rows;
  std::string lines;
  std::int64_t skipped = 0;
  std::int64_t resumed = 0;
  std::string first_skip;
  std::set<std::string> roundings;
  bool cut_short = false;
};

/// Whether the file is empty, or has only the start of the header.
bool has_nothing(const fs::path& file, const std::string& header) {
  std::string start(header.size(), '\0');
  std::ifstream in(file, std::ios::binary);
  start.resize(static_cast<std::size_t>(in.read(start.data(), std::ssize(start)).gcount()));
  return !fs::exists(file) || (in.is_open() && start.size() < header.size() &&
                               header.starts_with(start.substr(0, header.rfind(' '))));
}

class sweeper {
public:
  sweeper(const grid& points, const protocol_model& protocol, const sweep_options& options,
          const budget& limits)
      : grid_(points), protocol_(protocol), options_(options), limits_(limits), each_point_(limits),
        next_(options.part.index - 1) {
    each_point_.threads = 1;
    each_point_.progress = nullptr;
    if (protocol.edited)
      summary_.edited_model = protocol.text.name;
    summary_.points = options.part.points_of(points.size());
    for (const proof::fact& f :
         options.lemmas != nullptr ? std::span(options.lemmas->facts) : std::span<const proof::fact>())
      if (f.kind != proof::role::assumption)
        summary_.claims.push_back(f.name);
    if (options.out)
      open_output(*options.out);
  }

  sweep_summary run() && {
    in_order<batch>(
        limits_.threads, [&](batch& b) { return take(b); }, [&](batch& b) { decide(b); },
        [&](batch& b) { record(b); });
    if (summary_.pending() != 0) {
      try {
        limits_.check_time();
      } catch (const limit_reached& limit) {
        summary_.stopped = limit.what();
      }
      if (out_ && out_->is_stream())
        out_->finish();
    } else if (old_row_) {
      throw input_error("{}: the row is not one of this grid, or not in order", old_->where());
    } else if (out_) {
      out_->complete(summary_.rows());
    }
    summary_.roundings.assign(roundings_.begin(), roundings_.end());
    return std::move(summary_);
  }

private:
  void open_output(const fs::path& file) {
    const std::string inputs =
        fmt::format("{}\n{}\n{}\n{}", grid_.identity(), static_cast<int>(options_.check.chosen),
                    protocol_.edited ? protocol_.text.text : "",
                    options_.lemmas != nullptr ? options_.lemmas->text.text : "");
    sweep_header header{digest(inputs), grid_.size(), options_.part, summary_.claims};
    if (protocol_.edited)
      header.grid += edited_mark;
    out_.emplace(file, header);
    if (out_->is_stream())
      return;
    if (has_nothing(file, header.line()))
      return out_->publish();
    const sweep_header& found = old_.emplace(file).header();
    // An edited model's file without the mark was written by 0.1.0, whose `safe` may be vacuous.
    doubts_safe_rows_ = protocol_.edited && found.grid == digest(inputs);
    if ((found.grid != header.grid && !doubts_safe_rows_) || found.part.index != header.part.index ||
        found.part.count != header.part.count)
      throw input_error("{}: the file has results of another grid, shard, engine or model, and is left as it "
                        "is; choose another --out",
                        file.string());
    if (!std::ranges::equal(found.lemmas, header.lemmas, {}, lower_case, lower_case))
      throw input_error("{}: the columns of the claims have been changed", file.string());
    old_->check_replaceable();
    old_row_ = old_->next();
  }

  bool take(batch& b) {
    if (next_ >= grid_.size() || limits_.expired())
      return false;
    // A point of the message engine takes microseconds, too little to be worth a hand-over of its own.
    const bool quick = options_.check.chosen != engine::zones && !protocol_.edited &&
                       options_.lemmas == nullptr && grid_.first_layout().graph.size() <= 100;
    b.first = next_;
    b.count = std::min<std::int64_t>(quick ? 64 : 1, (grid_.size() - 1 - next_) / options_.part.count + 1);
    next_ += b.count * options_.part.count;
    for (; old_row_ && old_row_->point < next_; old_row_ = old_->next())
      b.known.push_back(std::move(*old_row_));
    b.caught_up = !old_row_;
    return true;
  }

  [[nodiscard]] sweep_row describe(point_id point, const gmac::configuration& config) const {
    sweep_row row{point, config.graph().size(), config.time, {}, config.graph().is_clique()};
    if (const axis& last = grid_.axes().back(); last.key() == "ppm")
      row.ppm = last.at(point % last.size()).text;
    std::ranges::transform(options_.constraints(config).c, row.slack.begin(), &gmac::inequality::slack);
    return row;
  }

  /// False if a limit left some claim undecided.
  bool add_lemmas(sweep_row& row, const gmac::configuration& config) const try {
    row.lemmas.assign(summary_.claims.size(), std::nullopt);
    const proof::evaluation seen = proof::evaluate(*options_.lemmas, constants_of(config), each_point_);
    std::ranges::transform(seen.holds, row.lemmas.begin(), [](const auto& entry) { return entry.second; });
    row.break_first = join(seen.break_first, " ");
    return seen.stopped.empty();
  } catch (const limit_reached&) {
    return false;
  }

  void decide(batch& b) const {
    grid::cursor cursor(grid_);
    auto known = b.known.begin();
    for (std::int64_t k = 0; k < b.count; ++k) {
      const point_id point = b.first + k * options_.part.count;
      const std::optional<gmac::configuration> config = cursor.at(point);
      if (!config) {
        if (b.skipped++ == 0)
          b.first_skip = cursor.why_invalid;
        continue;
      }
      sweep_row row = describe(point, *config);
      if (known != b.known.end() && known->point == point) {
        row.answer = known->answer;
        row.used = known->used;
        row.lemmas = known->lemmas;
        row.break_first = known->break_first;
        if (line_of(row) != line_of(*known++))
          throw input_error("{}: the row of point {} does not have that point's values",
                            options_.out->string(), point);
      }
      if (doubts_safe_rows_ && row.answer == verdict::safe)
        row.answer = verdict::unknown;
      if (row.answer != verdict::unknown && std::ranges::count(row.lemmas, std::optional<bool>()) == 0) {
        ++b.resumed;
      } else {
        const check_result result = check(*config, protocol_, options_.check, each_point_);
        if (result.model_run && result.model_run->faults)
          throw input_error("at point {}, {}", point, result.model_story->conclusion);
        const bool evaluated = options_.lemmas == nullptr || add_lemmas(row, *config);
        if (b.cut_short = (result.answer == verdict::unknown || !evaluated) && limits_.expired(); b.cut_short)
          return;
        row.answer = result.answer;
        row.used = result.used;
        if (result.vacuous == vacuity::time_lock)
          row.vacuous_because = "time can stop for good";
        if (result.vacuous == vacuity::inactive)
          row.vacuous_because = result.basis;
      }
      b.lines += options_.out ? line_of(row) : "";
      b.rows.push_back(std::move(row));
    }
    if (known != b.known.end())
      throw input_error("{}: the row of point {} is not one of this grid, or not in order",
                        options_.out->string(), known->point);
    b.roundings = std::move(cursor.roundings);
  }

  void record(batch& b) {
    if (cut_short_)
      return;
    cut_short_ = b.cut_short;
    if (out_)
      out_->append(b.lines);
    // Until the draft has all that the old file has, the old file is the one to resume from.
    if (out_ && b.caught_up && !b.cut_short)
      out_->publish();
    for (const sweep_row& row : b.rows) {
      summary_.add(row);
      if (options_.observe)
        options_.observe(row);
    }
    if (summary_.skipped == 0)
      summary_.first_skip = std::move(b.first_skip);
    summary_.skipped += b.skipped;
    summary_.resumed += b.resumed;
    if (roundings_.size() < 1000)
      roundings_.merge(b.roundings);
    if (limits_.progress)
      show_progress();
  }

  void show_progress() const {
    constexpr std::int64_t width = 24;
    const point_id done = summary_.points - summary_.pending();
    const auto filled = static_cast<std::size_t>(done * width / summary_.points);
    const double seconds = std::chrono::duration<double>(budget::clock::now() - start_).count();
    const auto left =
        static_cast<std::int64_t>(seconds * static_cast<double>(summary_.pending()) /
                                  static_cast<double>(std::max<point_id>(done - summary_.resumed, 1)));
    limits_.progress(fmt::format("[{:<{}}] {} of {}, about {}:{:02}:{:02} left", std::string(filled, '#'),
                                 width, with_thousands(done), with_thousands(summary_.points), left / 3600,
                                 left / 60 % 60, left % 60));
  }

  const grid& grid_;
  const protocol_model& protocol_;
  const sweep_options& options_;
  const budget& limits_;
  budget each_point_;
  budget::clock::time_point start_ = budget::clock::now();
  point_id next_;
  std::optional<sweep_writer> out_;
  std::optional<sweep_reader> old_;
  std::optional<sweep_row> old_row_;
  sweep_summary summary_;
  std::set<std::string> roundings_;
  bool cut_short_ = false;
  bool doubts_safe_rows_ = false;
};

} // namespace

sweep_summary sweep(const grid& points, const protocol_model& protocol, const sweep_options& options,
                    const budget& limits) {
  return sweeper(points, protocol, options, limits).run();
}

} // namespace tdmacheck::analysis
