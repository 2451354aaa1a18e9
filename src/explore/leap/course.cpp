#include "explore/leap/course.hpp"

#include "explore/leap/quiet_tick.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace tdmacheck::explore {
namespace {

// A frame may have millions of ticks, so they are not taken one by one. When a cell changes, the ticks since
// its change before are guessed to repeat, each cell moving on by as much again. The next as many ticks are
// evaluated with those slopes. If they end where the guess says, it holds for all the rounds in which no
// decision falls otherwise, and those are skipped. If not, they were ordinary ticks, and nothing is lost.
class course_finder {
public:
  course_finder(const edge_index& index, const ticker& source, affine_machine& machine,
                const model::machine& start, std::int64_t most_work)
      : tick_(index, source, machine), machine_(machine), start_(start), most_work_(most_work),
        last_position_(longest_time / source.every.max) {}

  course find() && {
    machine_.load(start_);
    std::int64_t length = 1;
    for (std::uint64_t trials = 1; try_repetition(length) && !closes_cycle(trials); ++trials)
      length = guess();
    return std::move(found_);
  }

private:
  /// So that a few such times can be added up in a bound.
  static constexpr std::int64_t longest_time = zone::bound::largest_value / 16;

  /// What is remembered of a cell that has changed.
  struct changing_cell {
    std::size_t use;
    std::int64_t last_change;
    /// The ticks between its last two changes; 0 if it has had one.
    std::int64_t gap = 0;
    std::int64_t slope = 0;
  };

  void note(const affine_machine::access& made, std::int64_t position) {
    const auto [known, is_new] = use_of_.try_emplace(made.cell, found_.uses.size());
    if (is_new)
      found_.uses.push_back({.cell = made.cell, .first_touch = position});
    if (!made.changes)
      return;
    course::cell_use& use = found_.uses[known->second];
    if (use.first_change == course::never) {
      use.first_change = position;
      use.timeline.push_back({.position = 0, .value = {.value = start_.memory[made.cell]}});
      changing_.push_back({.use = known->second, .last_change = position});
    }
    use.timeline.push_back({.position = position, .value = machine_.peek(made.cell)});
  }

  /// Runs a part of a tick, and notes what it touches, even if it fails: that too depends on those cells.
  template <class Part>
  bool attempt(std::int64_t position, const Part& part) {
    bool is_done = false;
    try {
      is_done = part();
    } catch (const affine_machine::gives_up&) {
      is_done = false;
    }
    for (const affine_machine::access& made : machine_.accesses)
      note(made, position);
    machine_.accesses.clear();
    return is_done;
  }

  /// False if the course ends.
  bool advance() {
    const auto list = [&] {
      tick_.list();
      return true;
    };
    if (!attempt(position_, list))
      return false;
    found_.length = position_;
    if (++found_.work > most_work_ || position_ >= last_position_ ||
        !attempt(position_ + 1, [&] { return tick_.fire(); }))
      return false;
    ++position_;
    for (changing_cell& each : changing_) {
      if (found_.uses[each.use].timeline.back().position != position_)
        continue;
      each.gap = position_ - each.last_change;
      each.last_change = position_;
    }
    return true;
  }

  [[nodiscard]] std::int64_t earlier_value(const changing_cell& each, std::int64_t ticks_ago) const {
    return found_.value_at(found_.uses[each.use], position_ - ticks_ago);
  }

  [[nodiscard]] affine now(const changing_cell& each) const {
    return machine_.peek(found_.uses[each.use].cell);
  }

  void put(const changing_cell& each, affine value) {
    course::cell_use& use = found_.uses[each.use];
    machine_.poke(use.cell, value);
    use.timeline.push_back({.position = position_, .value = value});
  }

  /// Sets the slopes, and gives the length of the round. A long round is evaluated tick by tick, so it is
  /// tried only once the short ones have cost nearly as much.
  std::int64_t guess() {
    constexpr std::int64_t length_per_work = 4;
    std::int64_t length = 1;
    for (const changing_cell& each : changing_)
      if (each.last_change == position_ && each.gap <= length_per_work * found_.work)
        length = std::max(length, each.gap);
    for (changing_cell& each : changing_) {
      const std::int64_t value = now(each).value;
      if (__builtin_sub_overflow(value, earlier_value(each, length), &each.slope))
        each.slope = 0;
      put(each, {.value = value, .slope = each.slope});
    }
    return length;
  }

  /// False if the course ends.
  bool try_repetition(std::int64_t length) {
    const std::int64_t begin = position_;
    machine_.last_round = affine_machine::all_rounds;
    for (std::int64_t k = 0; k < length; ++k)
      if (!advance())
        return false;
    const auto is_as_guessed = [&](const changing_cell& each) {
      return now(each).slope == each.slope &&
             now(each).value == wide{earlier_value(each, length)} + each.slope;
    };
    if (!std::ranges::all_of(changing_, is_as_guessed))
      return true;
    if (std::ranges::count(changing_, 0, &changing_cell::slope) == std::ssize(changing_))
      return end_in_cycle(begin);

    const std::int64_t skipped_rounds = std::min(machine_.last_round, (last_position_ - position_) / length);
    position_ += skipped_rounds * length;
    found_.repetitions.push_back({.begin = begin, .length = length, .end = position_});
    for (changing_cell& each : changing_) {
      if (each.last_change > begin)
        each.last_change += skipped_rounds * length;
      put(each, {.value = static_cast<std::int64_t>(now(each).value + wide{skipped_rounds} * each.slope)});
    }
    return true;
  }

  /// The values are those of the position `begin`. Returns false, since the course is complete.
  bool end_in_cycle(std::int64_t begin) {
    found_.cycle = {.begin = begin, .length = position_ - begin, .end = course::never};
    found_.length = course::never;
    return false;
  }

  // Brent's cycle detection: the values are compared with those at a mark, which moves ever more rarely.
  bool closes_cycle(std::uint64_t trials) {
    const auto is_as_marked = [&](const changing_cell& each) {
      return now(each).value == earlier_value(each, position_ - mark_);
    };
    if (std::ranges::all_of(changing_, is_as_marked)) {
      end_in_cycle(mark_);
      return true;
    }
    if (std::has_single_bit(trials))
      mark_ = position_;
    return false;
  }

  quiet_tick tick_;
  affine_machine& machine_;
  const model::machine& start_;
  std::int64_t most_work_;
  std::int64_t last_position_;

  course found_;
  std::map<model::cell_id, std::size_t> use_of_;
  std::vector<changing_cell> changing_;
  std::int64_t position_ = 0;
  std::int64_t mark_ = 0;
};

} // namespace

std::int64_t course::value_at(const cell_use& use, std::int64_t position) const {
  assert(position >= 0 && !use.timeline.empty());
  if (cycle && position > cycle->begin)
    position = cycle->begin + (position - cycle->begin) % cycle->length;
  std::int64_t round = 0;
  const auto within = std::ranges::lower_bound(repetitions, position, {}, &repetition::end);
  if (within != repetitions.end() && within->begin < position && position < within->end) {
    round = (position - within->begin - 1) / within->length;
    position -= round * within->length;
  }
  const affine held =
      std::prev(std::ranges::upper_bound(use.timeline, position, {}, &entry::position))->value;
  return static_cast<std::int64_t>(held.value + wide{round} * held.slope);
}

course follow_course(const edge_index& index, const ticker& source, affine_machine& machine,
                     const model::machine& state, std::int64_t most_work) {
  return course_finder(index, source, machine, state, most_work).find();
}

} // namespace tdmacheck::explore
