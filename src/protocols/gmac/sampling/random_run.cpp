#include "protocols/gmac/sampling/random_run.hpp"

#include "protocols/gmac/messages/frame_counter.hpp"

#include <boost/random/uniform_int_distribution.hpp>

#include <cassert>
#include <queue>

namespace tdmacheck::gmac::sampling {
namespace {

/// Takes the messages in order of time. Each clock keeps one period, so its tick k is at k times that; a tick
/// at the instant of a message comes before it.
class random_run {
public:
  random_run(const lossy_network& network, generator& random, tally& seen, loss_log* log)
      : network_(network), time_(network.config.time), random_(random), seen_(seen), log_(log),
        nodes_(network.listeners.size()) {
    for (node_id i = 0; i < nodes_.size(); ++i) {
      const periods allowed = time_.of(i);
      nodes_[i].period = boost::random::uniform_int_distribution<duration>(allowed.min, allowed.max)(random_);
      nodes_[i].own_slot = network.config.net->tsn[i];
      plan_message(i);
    }
  }

  std::optional<arc> run(std::int64_t frames, const budget& limits) {
    constexpr std::size_t receptions_between_polls = 1 << 18;
    const std::int64_t frames_before = seen_.frames;
    std::int64_t frame = 0;
    std::size_t unpolled = 0;
    ++seen_.runs;
    for (;;) {
      const node_id sender = next_sender();
      const node& from = nodes_[sender];
      frame = std::max(frame, from.counter.position_at(from.send_tick) / (time_.frame * time_.k0));
      seen_.frames = frames_before + std::min(frame, frames);
      if (frame >= frames)
        return std::nullopt;
      if (const std::optional<node_id> listener = send(sender)) {
        ++seen_.frames;
        ++seen_.violations;
        return arc{.sender = sender, .listener = *listener};
      }
      unpolled += network_.listeners[sender].size() + 1;
      if (unpolled > receptions_between_polls) {
        unpolled = 0;
        limits.check();
      }
    }
  }

  [[nodiscard]] std::vector<duration> crystals() const {
    std::vector<duration> all;
    all.reserve(nodes_.size());
    for (const node& each : nodes_)
      all.push_back(each.period);
    return all;
  }

private:
  struct node {
    lineage::frame_counter counter{};
    duration period = 0;
    slot own_slot = 0;
    ticks send_tick = 0;
    /// When the agenda has it, which is no later than its message.
    duration listed_at = INT64_MAX;

    [[nodiscard]] duration sends_at() const { return send_tick * period; }
  };
  using entry = std::pair<duration, node_id>;

  void list(node_id i, duration time) {
    nodes_[i].listed_at = time;
    agenda_.emplace(time, i);
  }

  /// Every reception moves the node's message a little. Listing it half a slot early spares the agenda those
  /// moves, which would take most of the time.
  void plan_message(node_id i) {
    node& n = nodes_[i];
    n.send_tick = n.counter.sending_tick(n.own_slot, time_);
    if (n.sends_at() < n.listed_at)
      list(i, n.sends_at() - time_.k0 / 2 * n.period);
  }

  node_id next_sender() {
    for (;;) {
      assert(!agenda_.empty());
      const auto [time, i] = agenda_.top();
      agenda_.pop();
      node& n = nodes_[i];
      if (time != n.listed_at)
        continue;
      if (agenda_.empty() || entry(n.sends_at(), i) <= agenda_.top()) {
        n.listed_at = INT64_MAX;
        return i;
      }
      list(i, n.sends_at());
    }
  }

  /// Frames do not matter to the invariant, so an offset is the shortest way round one.
  [[nodiscard]] ticks within_frame(ticks offset) const {
    const ticks frame_ticks = time_.frame * time_.k0;
    const ticks most_behind = time_.guard + (frame_ticks - time_.k0) / 2;
    return modulo(offset + most_behind, frame_ticks) - most_behind;
  }

  [[nodiscard]] bool is_in_slot(ticks offset) const {
    return -time_.guard <= offset && offset < time_.k0 - time_.guard;
  }

  /// Returns a listener that is in another slot at some time during the message, if there is one.
  std::optional<node_id> send(node_id sender) {
    node& from = nodes_[sender];
    const duration begins = from.sends_at();
    const duration ends = begins + (time_.k0 - time_.guard - time_.tail) * from.period;
    const std::int64_t position = from.counter.position_at(from.send_tick);
    for (const auto [listener, misses_below] : network_.listeners[sender]) {
      node& to = nodes_[listener];
      const ticks last = begins / to.period;
      const std::int64_t its_position = to.counter.position_at(last);
      ticks offset = its_position - position;
      if (!is_in_slot(offset))
        offset = within_frame(offset);
      seen_.offsets.add(offset);
      const bool misses = (random_() >> (generator::word_size - lossy_network::draw_bits)) < misses_below;
      if (misses) {
        ++seen_.lost;
        if (log_ != nullptr)
          log_->miss({.sent = {.sender = sender, .at = position / time_.k0}, .listener = listener});
      } else {
        to.counter.hear(last, time_);
        plan_message(listener);
      }
      const std::int64_t next_slot = its_position - offset - time_.guard + time_.k0;
      if (!is_in_slot(offset) || to.counter.tick_that_reaches(next_slot) * to.period <= ends)
        return listener;
      if (log_ != nullptr && !misses)
        log_->hear({.sender = sender, .listener = listener});
    }
    from.counter.hear(from.send_tick, time_);
    plan_message(sender);
    return std::nullopt;
  }

  const lossy_network& network_;
  const timing& time_;
  generator& random_;
  tally& seen_;
  loss_log* log_;
  std::vector<node> nodes_;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> agenda_;
};

} // namespace

void tally::add(const tally& more) {
  frames += more.frames;
  runs += more.runs;
  violations += more.violations;
  lost += more.lost;
  offsets.add(more.offsets);
}

run_end run_at_random(const lossy_network& network, std::int64_t frames, generator& random, tally& seen,
                      const budget& limits, loss_log* log) {
  random_run run(network, random, seen, log);
  const std::optional<arc> violated = run.run(frames, limits);
  return {.crystals = run.crystals(), .violated = violated};
}

} // namespace tdmacheck::gmac::sampling
