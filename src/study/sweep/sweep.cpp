#include "study/sweep/sweep.hpp"

#include "proof/reachable.hpp"
#include "study/sweep/reader.hpp"
#include "support/digest.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::sweep {
namespace {

namespace fs = std::filesystem;

/// Points that are taken, decided and written together.
struct batch {
  point_id first = 0;
  std::int64_t count = 0;
  /// What the old file has for them.
  std::vector<row> known;
  /// The old file has no rows after these.
  bool caught_up = false;

  std::vector<row> rows;
  std::string lines;
  std::int64_t skipped = 0;
  std::int64_t resumed = 0;
  std::string first_skip;
  std::set<std::string> roundings;
  bool cut_short = false;
};

/// Whether the file is absent, or has only the start of the header, up to its count of rows at most.
bool has_nothing(const fs::path& file, const std::string& header) {
  if (!fs::exists(file))
    return true;
  std::string start(header.size(), '\0');
  std::ifstream in(file, std::ios::binary);
  in.read(start.data(), std::ssize(start));
  start.resize(static_cast<std::size_t>(in.gcount()));
  const std::size_t before_count = header.rfind(" in-progress");
  assert(before_count != std::string::npos);
  return in.is_open() && start.size() < header.size() && header.starts_with(start.substr(0, before_count));
}

std::vector<std::string> claims_of(const proof::script& lemmas) {
  std::vector<std::string> names;
  for (const proof::fact& each : lemmas.facts)
    if (each.kind != proof::role::assumption)
      names.push_back(each.name);
  return names;
}

/// One query may be violated while a limit leaves another open.
bool is_decided(const row& result) {
  return result.answer != verdict::unknown && !result.has_undecided_claim() &&
         std::ranges::count(result.by_query, protocol::query_answer::unknown) == 0;
}

/// Batches are taken and recorded in order, one at a time, and decided in parallel. So the file is the same
/// on any number of threads, and whenever the sweep is stopped it has a prefix of the rows, from which to
/// resume.
class sweeper {
public:
  sweeper(const grid& points, const options& chosen, const budget& limits)
      : grid_(points), options_(chosen), limits_(limits), each_point_(limits),
        next_(chosen.part.index - 1), summary_{.format = points.format(),
                                               .points = chosen.part.points_of(points.size())} {
    each_point_.threads = 1;
    each_point_.progress = nullptr;
    if (users_model())
      summary_.users_model = users_model()->name;
    if (chosen.lemmas != nullptr)
      summary_.claims = claims_of(*chosen.lemmas);
    summary_.acceptable_risk = points.sample().acceptable_risk();
    if (chosen.out)
      open_output(*chosen.out);
  }

  summary run() && {
    in_order<batch>(
        limits_.threads, [&](batch& work) { return take(work); }, [&](batch& work) { decide(work); },
        [&](batch& work) { record(work); });
    if (summary_.pending() != 0)
      stop_early();
    else if (old_row_)
      throw input_error("{}: the row is not one of this grid, or not in order", old_->where());
    else if (out_)
      out_->complete(summary_.rows());
    summary_.roundings.assign(roundings_.begin(), roundings_.end());
    return std::move(summary_);
  }

private:
  [[nodiscard]] const std::optional<language::source>& users_model() const {
    return grid_.format().scheme().users_model;
  }

  /// Of all that a row depends on.
  [[nodiscard]] std::string digest_of_inputs() const {
    std::string inputs = fmt::format("{}\n{}\n", grid_.identity(), static_cast<int>(options_.check.chosen));
    if (users_model())
      inputs += users_model()->text;
    inputs += "\n";
    if (options_.lemmas != nullptr)
      inputs += options_.lemmas->text.text;
    if (grid_.format().has_risk())
      inputs += risk_column;
    return digest(inputs);
  }

  void open_output(const fs::path& file) {
    const std::string unmarked = digest_of_inputs();
    file_header header{.format = grid_.format(),
                       .grid = unmarked,
                       .points = grid_.size(),
                       .part = options_.part,
                       .claims = summary_.claims};
    if (users_model())
      header.grid += users_model_mark;
    out_.emplace(file, header);
    if (out_->is_stream())
      return;
    if (has_nothing(file, header.line())) {
      out_->publish();
      return;
    }
    const file_header& found = old_.emplace(grid_.format().swept(), file).header();
    // The file of a user's model without the mark was written by 0.1.0, whose `safe` may be vacuous.
    doubts_safe_rows_ = users_model() && found.grid == unmarked;
    const bool is_same_sweep =
        found.grid == header.grid && found.format.extra_columns() == header.format.extra_columns();
    if ((!is_same_sweep && !doubts_safe_rows_) || found.part != header.part)
      throw input_error("{}: the file has results of another grid, shard, engine or model, or with other "
                        "constraints, and is left as it is; choose another --out",
                        file.string());
    if (!found.has_claims_of(header))
      throw input_error("{}: the columns of the claims have been changed", file.string());
    old_->check_replaceable();
    old_row_ = old_->next();
  }

  /// A point that takes microseconds is not worth a hand-over between threads of its own.
  [[nodiscard]] std::int64_t batch_size() const {
    constexpr std::int64_t quick_points = 64;
    if (options_.lemmas == nullptr && !grid_.format().has_risk() &&
        grid_.sample().is_quick_to_check(options_.check))
      return quick_points;
    return 1;
  }

  bool take(batch& work) {
    if (next_ >= grid_.size() || limits_.expired())
      return false;
    const std::int64_t points_left = (grid_.size() - 1 - next_) / options_.part.count + 1;
    work.first = next_;
    work.count = std::min(batch_size(), points_left);
    next_ += work.count * options_.part.count;
    while (old_row_ && old_row_->point < next_) {
      work.known.push_back(std::move(*old_row_));
      old_row_ = old_->next();
    }
    work.caught_up = !old_row_;
    return true;
  }

  void decide(batch& work) const {
    grid::cursor cursor(grid_);
    auto known = work.known.begin();
    work.rows.reserve(static_cast<std::size_t>(work.count));
    for (std::int64_t k = 0; k < work.count; ++k) {
      const point_id point = work.first + k * options_.part.count;
      assert(options_.part.has(point));
      const protocol::configuration_ref config = cursor.move_to(point);
      if (!config) {
        if (work.skipped == 0)
          work.first_skip = cursor.why_invalid;
        ++work.skipped;
        continue;
      }
      row result = cursor.undecided_row();
      if (known != work.known.end() && known->point == point) {
        take_over(result, std::move(*known));
        ++known;
      }
      if (is_decided(result) && !lacks_risk(result)) {
        ++work.resumed;
      } else if (!check(result, *config) || !bound_risk(result, *config)) {
        work.cut_short = true;
        return;
      }
      if (options_.out)
        work.lines += line_of(result, grid_.format());
      work.rows.push_back(std::move(result));
    }
    if (known != work.known.end())
      throw input_error("{}: the row of point {} is not one of this grid, or not in order",
                        options_.out->string(), known->point);
    work.roundings = std::move(cursor.roundings);
  }

  /// Copies what an earlier run found at the same point.
  void take_over(row& result, row known) const {
    if (doubts_safe_rows_) { // It has columns for the published constraints, and none for the user's.
      known.config.slack.clear();
      known.meets = result.meets;
    }
    result.answer = known.answer;
    result.error = known.error;
    result.by_query = known.by_query;
    result.used = known.used;
    result.measures = known.measures;
    result.risk = known.risk;
    result.claims = known.claims;
    result.break_first = known.break_first;
    if (line_of(result, grid_.format()) != line_of(known, grid_.format()))
      throw input_error("{}: the row of point {} does not have that point's values", options_.out->string(),
                        result.point);
    if (doubts_safe_rows_ && result.answer == verdict::safe)
      result.answer = verdict::unknown;
  }

  /// False if the time ran out first, so that the point stays pending. What is wrong with a user's model at
  /// one point is that point's result.
  bool check(row& result, const protocol::configuration& config) const {
    result.error.reset();
    result.by_query.assign(grid_.format().queries(), protocol::query_answer::error);
    try {
      return find_verdict(result, config);
    } catch (const input_error& cause) {
      if (!users_model() && !grid_.format().has_queries())
        throw;
      result.answer = verdict::unknown;
      result.error = cause.what();
      result.claims.assign(summary_.claims.size(), std::nullopt);
      result.break_first.clear();
      return true;
    }
  }

  bool find_verdict(row& result, const protocol::configuration& config) const {
    const protocol::finding found = config.check(options_.check, each_point_);
    result.by_query = found.by_query;
    if (found.run_time_error)
      throw input_error("{}", *found.run_time_error);
    const bool has_all_claims = options_.lemmas == nullptr || evaluate_claims(result, config);
    if ((found.answer == verdict::unknown || !has_all_claims) && limits_.expired())
      return false;
    result.answer = found.answer;
    result.used = found.used;
    result.measures = found.measures;
    if (found.vacuous == protocol::vacuity::time_lock)
      result.vacuous_because = "time can stop for good";
    if (found.vacuous == protocol::vacuity::inactive)
      result.vacuous_because = found.basis;
    return true;
  }

  [[nodiscard]] bool lacks_risk(const row& result) const { return grid_.format().has_risk() && !result.risk; }

  /// False if the time ran out first.
  bool bound_risk(row& result, const protocol::configuration& config) const {
    if (!lacks_risk(result))
      return true;
    const std::optional<double> bound = config.risk_bound(each_point_);
    if (!bound)
      return !limits_.expired();
    result.risk = rounded_up(*bound);
    return true;
  }

  /// False if a limit left some claim undecided.
  bool evaluate_claims(row& result, const protocol::configuration& config) const {
    result.claims.assign(summary_.claims.size(), std::nullopt);
    try {
      const proof::evaluation seen =
          proof::evaluate(*options_.lemmas, config.as_automata().constants, each_point_);
      assert(seen.holds.size() <= result.claims.size());
      std::ranges::transform(seen.holds, result.claims.begin(),
                             [](const auto& claim) { return claim.second; });
      result.break_first = join(seen.break_first, " ");
      return seen.stopped.empty();
    } catch (const limit_reached&) {
      return false;
    }
  }

  void record(batch& work) {
    if (cut_short_) // Its rows would follow a gap.
      return;
    cut_short_ = work.cut_short;
    if (out_) {
      out_->append(work.lines);
      // Until the draft has all that the old file has, the old file is the one to resume from.
      if (work.caught_up && !work.cut_short)
        out_->publish();
    }
    for (const row& result : work.rows) {
      summary_.add(result);
      if (options_.observe)
        options_.observe(result);
    }
    if (summary_.skipped == 0)
      summary_.first_skip = std::move(work.first_skip);
    summary_.skipped += work.skipped;
    summary_.resumed += work.resumed;
    assert(summary_.pending() >= 0);
    if (roundings_.size() < most_roundings)
      roundings_.merge(work.roundings);
    if (limits_.progress)
      show_progress();
  }

  void stop_early() {
    try {
      limits_.check_time();
    } catch (const limit_reached& limit) {
      summary_.stopped = limit.what();
    }
    if (out_ && out_->is_stream())
      out_->finish();
  }

  void show_progress() const {
    constexpr std::int64_t width = 24;
    const point_id done = summary_.points - summary_.pending();
    const auto filled = static_cast<std::size_t>(done * width / summary_.points);
    const double seconds = std::chrono::duration<double>(budget::clock::now() - start_).count();
    const auto checked = static_cast<double>(std::max<point_id>(done - summary_.resumed, 1));
    const std::chrono::hh_mm_ss left(std::chrono::seconds(
        static_cast<std::int64_t>(seconds * static_cast<double>(summary_.pending()) / checked)));
    limits_.progress(fmt::format("[{:<{}}] {} of {}, about {}:{:02}:{:02} left", std::string(filled, '#'),
                                 width, with_thousands(done), with_thousands(summary_.points),
                                 left.hours().count(), left.minutes().count(), left.seconds().count()));
  }

  const grid& grid_;
  const options& options_;
  const budget& limits_;
  budget each_point_;
  budget::clock::time_point start_ = budget::clock::now();
  point_id next_;
  summary summary_;
  std::optional<writer> out_;
  std::optional<reader> old_;
  std::optional<row> old_row_;
  std::set<std::string> roundings_;
  bool cut_short_ = false;
  bool doubts_safe_rows_ = false;
};

} // namespace

summary run(const grid& points, const options& chosen, const budget& limits) {
  return sweeper(points, chosen, limits).run();
}

} // namespace tdmacheck::sweep
