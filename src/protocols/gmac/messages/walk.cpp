#include "protocols/gmac/messages/walk.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac::lineage {
namespace {

using action = move::action;

/// The move in which nothing happens to tokens that have idled, if they have one.
std::optional<move> idle_move(const rules& play, const position& from) {
  std::vector<move> moves;
  play.add_moves(from, moves);
  for (const move& step : moves)
    if (step.ends != move::result::meets && step.next.has_idled)
      return step;
  return std::nullopt;
}

/// Whether the path's move `k` leaves a frame for one that the tokens could idle through, and so through any
/// number of frames.
bool may_idle_after(const game& played, std::span<const move> path, std::size_t k) {
  if (k == 0 || path[k].ends != move::result::goes_on || !path[k].next.has_idled ||
      path[k - 1].next.has_idled)
    return false;
  std::optional<move> step = idle_move(played.play(), path[k].next);
  while (step && step->ends == move::result::goes_on)
    step = idle_move(played.play(), step->next);
  return step.has_value();
}

std::int64_t places_to_idle(const game& played, std::span<const move> path) {
  std::int64_t count = 0;
  for (std::size_t k = 0; k < path.size(); ++k)
    if (may_idle_after(played, path, k))
      ++count;
  return count;
}

/// Writes down a walk move by move.
class walk_recorder {
public:
  walk_recorder(const game& played, reception_id about, std::int64_t frames, const move& opening)
      : game_(played), now_(opening.next) {
    const reception& link = played.receptions()[about];
    result_.sent = {link.sender, link.at + frames * played.time().frame};
    result_.listener = link.listener;
    slot_ = result_.sent.at - opening.slots;
  }

  [[nodiscard]] const position& now() const { return now_; }
  [[nodiscard]] bool is_before_start() const { return slot_ < 0; }

  void add(const move& step) {
    for (const token which : both_tokens) {
      const reception& due = game_.receptions()[now_.awaits[which]];
      const message sent{due.sender, slot_};
      if (step.does[which] == action::hears) {
        result_.heard[which].push_back(sent);
        if (step.ends == move::result::meets)
          result_.origin = sent;
      } else if (step.does[which] == action::misses) {
        result_.faults.misses.push_back({sent, due.listener});
      } else if (step.does[which] == action::is_not_sent) {
        result_.faults.first_unsent = sent;
      }
    }
    now_ = step.next;
    slot_ -= step.slots;
  }

  /// It ends in the position in which it began.
  void idle_for(std::int64_t frames) {
    const slot until = slot_ - frames * game_.time().frame;
    while (slot_ > until)
      add(idle_move(game_.play(), now_).value());
  }

  /// Takes the first move that is `wanted`, again and again.
  template <class Test>
  void go_to_start(const Test& is_wanted) {
    constexpr std::size_t most_moves = std::size_t{1} << 25U;
    std::vector<move> moves;
    for (std::size_t count = 0; !is_before_start(); ++count) {
      if (count == most_moves)
        throw limit_reached("the lineages of a run to the violation would be longer than their limit");
      moves.clear();
      game_.play().add_moves(now_, moves);
      const auto chosen = moves.size() == 1 ? moves.begin() : std::ranges::find_if(moves, is_wanted);
      assert(chosen != moves.end());
      add(*chosen);
    }
  }

  walk result() && { return std::move(result_); }

private:
  const game& game_;
  position now_;
  slot slot_;
  walk result_{};
};

walk walk_along(const game& played, reception_id about, std::span<const move> path,
                std::int64_t idle_frames) {
  const bool reaches_start = path.back().ends == move::result::reaches_start;
  std::int64_t frames = 0;
  if (reaches_start) {
    slot before_frame = -played.receptions()[about].at;
    for (const move& step : path.first(path.size() - 1))
      before_frame += step.slots;
    frames = static_cast<std::int64_t>(ceil_div(before_frame, played.time().frame)) +
             idle_frames * places_to_idle(played, path);
  }
  walk_recorder recorder(played, about, frames, path.front());
  for (std::size_t k = 1; k < path.size(); ++k) {
    recorder.add(path[k]);
    if (idle_frames > 0 && may_idle_after(played, path, k))
      recorder.idle_for(idle_frames);
  }
  if (reaches_start) // Only a move in which nothing happens leaves the tokens idle.
    recorder.go_to_start(
        [](const move& step) { return step.ends != move::result::meets && step.next.has_idled; });
  return std::move(recorder).result();
}

} // namespace

mishaps shifted(mishaps faults, slot by) {
  for (missed_message& each : faults.misses)
    each.sent.at += by;
  if (faults.first_unsent)
    faults.first_unsent->at += by;
  return faults;
}

walks_with_lead::walks_with_lead(game& played, reception_id about, std::int64_t losses, token fast,
                                 wide least_lead)
    : game_(played), about_(about), fast_(fast), least_lead_(least_lead) {
  const move opening = played.play().opening(about, losses);
  const outlook worst = played.outlook_of(opening);
  assert(worst.is_bounded);
  if (worst.lead[fast] >= least_lead)
    untried_.push_back({.step = opening, .depth = 0, .gained = 0, .failure_matters = false});
}

// The solved game tells which moves can still reach the lead, so the search hardly ever has to turn back.
void walks_with_lead::offer_moves_after(const choice& taken) {
  const wide gained = taken.gained + taken.step.gain[fast_];
  moves_.clear();
  game_.play().add_moves(taken.step.next, moves_);
  std::vector<std::pair<wide, choice>> offers;
  for (const move& step : moves_) {
    // The failed node may be silent only in the frames that `with_idling` adds.
    const bool idles_while_down =
        step.ends != move::result::meets && step.next.has_idled && step.next.is_down;
    const bool matters =
        taken.failure_matters || idles_while_down || std::ranges::count(step.does, action::is_not_sent) != 0;
    const bool may_still_matter = step.ends == move::result::goes_on && step.next.is_down;
    if (game_.play().failed && !matters && !may_still_matter)
      continue;
    if (const wide lead = gained + game_.outlook_of(step).lead[fast_]; lead >= least_lead_)
      offers.emplace_back(
          lead, choice{.step = step, .depth = taken.depth + 1, .gained = gained, .failure_matters = matters});
  }
  // Among equals the first has the fewest faults, and must come off the stack first.
  std::ranges::reverse(offers);
  std::ranges::stable_sort(offers, {}, &std::pair<wide, choice>::first);
  for (const auto& offer : offers)
    untried_.push_back(offer.second);
}

std::optional<walk> walks_with_lead::next() {
  while (!untried_.empty()) {
    game_.spend();
    const choice taken = untried_.back();
    untried_.pop_back();
    path_.resize(taken.depth);
    path_.push_back(taken.step);
    if (taken.step.ends != move::result::goes_on)
      return walk_along(game_, about_, path_, 0);
    offer_moves_after(taken);
  }
  return std::nullopt;
}

std::optional<walk> walks_with_lead::with_idling(std::int64_t frames) const {
  if (places_to_idle(game_, path_) == 0)
    return std::nullopt;
  return walk_along(game_, about_, path_, frames);
}

// A position is unbounded only if one of its moves is, so such moves never run out.
walk walk_apart(game& played, reception_id about, std::int64_t losses, std::int64_t frames) {
  const move opening = played.play().opening(about, losses);
  assert(!played.outlook_of(opening).is_bounded);
  walk_recorder recorder(played, about, frames, opening);
  recorder.go_to_start([&](const move& step) { return !played.outlook_of(step).is_bounded; });
  return std::move(recorder).result();
}

} // namespace tdmacheck::gmac::lineage
