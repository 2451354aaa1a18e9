#include "protocols/tsch/runs/cause.hpp"

#include "protocols/tsch/settings/exact_time.hpp"
#include "support/text.hpp"

namespace tdmacheck::tsch {
namespace {

wide magnitude(wide value) { return std::max(value, -value); }

/// The corrections that carried the time to one end of the link.
struct lineage {
  node_id end;
  /// The latest first; the source of each took the next.
  std::vector<trace::correction> corrections{};
  /// The one before those, if there is one.
  std::optional<trace::correction> earlier{};
  /// What `earlier` would have been, if the clamp cut it.
  std::optional<wide> uncut{};

  [[nodiscard]] bool goes_on() const { return earlier && !uncut; }
};

class narrator {
public:
  narrator(const trace& run, history& offsets)
      : run_(run), config_(run.config),
        offsets_(offsets), sender_{.end = run.miss.sender}, listener_{.end = run.miss.listener},
        gap_(offsets.offset(run.miss.sender, run.miss.slot) -
             offsets.offset(run.miss.listener, run.miss.slot)) {
    follow_lineages();
  }

  [[nodiscard]] std::vector<std::string> sentences() const {
    std::vector<std::string> told{miss_sentence(), lineage_sentence(sender_), lineage_sentence(listener_)};
    for (const lineage* side : {&sender_, &listener_})
      if (side->uncut && !have_met()) {
        told.push_back(clamp_sentence(*side->earlier, *side->uncut));
        return told;
      }
    told.push_back(drift_sentence());
    return told;
  }

private:
  [[nodiscard]] std::string length(wide time) const { return time_text(time, config_.scale); }
  [[nodiscard]] std::string moment(slots slot) const {
    if (slot == 0)
      return "the start";
    return length(wide{slot} * config_.slot);
  }
  [[nodiscard]] const std::string& name(node_id node) const { return config_.graph().names[node]; }

  void look_before(lineage& side, node_id node, slots slot) {
    side.earlier = offsets_.correction_before(node, slot);
    if (!side.earlier || !side.earlier->clamped)
      return;
    const trace::correction& step = *side.earlier;
    const wide whole =
        offsets_.offset(step.source, step.slot) + step.error - offsets_.offset(step.node, step.slot);
    if (magnitude(whole) > config_.clamp.value())
      side.uncut = whole;
  }

  /// What came before one correction that both go back to moves both alike.
  [[nodiscard]] bool have_met() const {
    return sender_.earlier && listener_.earlier && sender_.earlier->node == listener_.earlier->node &&
           sender_.earlier->slot == listener_.earlier->slot;
  }

  /// Goes back on whichever side is later, so that neither passes the place where they meet.
  void follow_lineages() {
    look_before(sender_, sender_.end, run_.miss.slot);
    look_before(listener_, listener_.end, run_.miss.slot);
    while (!have_met() && (sender_.goes_on() || listener_.goes_on())) {
      const bool sender_is_next =
          sender_.goes_on() && (!listener_.goes_on() || sender_.earlier->slot >= listener_.earlier->slot);
      lineage& side = sender_is_next ? sender_ : listener_;
      const trace::correction step = side.earlier.value();
      side.corrections.push_back(step);
      look_before(side, step.source, step.slot);
    }
  }

  [[nodiscard]] std::string miss_sentence() const {
    const bool is_late = gap_ > 0;
    return fmt::format(
        "At {}, in slot {}, node {} misses a frame of node {}: it begins {} {}, and the window "
        "allows {}.",
        moment(run_.miss.slot), run_.miss.slot, name(listener_.end), name(sender_.end),
        length(magnitude(gap_)), is_late ? "late" : "early", length(is_late ? config_.late : config_.early));
  }

  [[nodiscard]] std::string lineage_sentence(const lineage& side) const {
    constexpr std::size_t most_told = 3;
    if (side.end == config_.net->root)
      return fmt::format("Node {} is the root, and never corrects.", name(side.end));
    std::vector<trace::correction> steps = side.corrections;
    if (side.earlier && (side.uncut || steps.empty()))
      steps.push_back(*side.earlier);
    if (steps.empty())
      return fmt::format("Node {} has not corrected since the start.", name(side.end));
    std::string text = fmt::format("Node {} last corrected at {} from node {}", name(side.end),
                                   moment(steps[0].slot), name(steps[0].source));
    for (std::size_t k = 1; k < std::min(steps.size(), most_told); ++k)
      text +=
          fmt::format(", which had done so at {} from node {}", moment(steps[k].slot), name(steps[k].source));
    if (steps.size() > most_told)
      text += fmt::format(", and so on through {}, back to node {} at {}",
                          counted(static_cast<std::int64_t>(steps.size() - most_told), "more hop"),
                          name(steps.back().source), moment(steps.back().slot));
    if (!side.earlier && steps.back().source != config_.net->root)
      text += ", which had not corrected since the start";
    return text + ".";
  }

  [[nodiscard]] std::string clamp_sentence(const trace::correction& cut, wide whole) const {
    const duration clamp = config_.clamp.value();
    const auto [drift, period] = config_.clocks[cut.node];
    const wide from_root = wide{period} * (drift + config_.clocks[config_.net->root].drift);
    const std::string event =
        fmt::format("At {} node {} needed a correction of {}, which was cut to {}.", moment(cut.slot),
                    name(cut.node), length(magnitude(whole)), length(clamp));
    if (from_root <= clamp)
      return "Cause: the clamp left part of an offset standing. " + event;
    return fmt::format(
        "Cause: the clamp cannot keep up. {} In one period it can drift {} from the root, and so "
        "fall {} further behind each time; no window is wide enough.",
        event, length(from_root), length(from_root - clamp));
  }

  [[nodiscard]] std::string drift_sentence() const {
    wide errors = 0;
    for (const trace::correction& step : sender_.corrections)
      errors += step.error;
    for (const trace::correction& step : listener_.corrections)
      errors -= step.error;
    if (gap_ < 0)
      errors = -errors;
    const slots apart = run_.miss.slot - std::min(parting(sender_), parting(listener_));
    std::string text = fmt::format("Cause: the two ends go by crystals that have drifted apart for {}, by {}",
                                   length(wide{apart} * config_.slot), length(magnitude(gap_) - errors));
    if (errors != 0)
      text += fmt::format(", and the errors of the corrections add {}", length(errors));
    text += ".";
    if (std::max(sender_.corrections.size(), listener_.corrections.size()) > 1)
      text += " A correction passes on all that its source has drifted, so one hop's figure is not enough.";
    return text;
  }

  /// The slot in which this side last had the time of a clock that both share. All agree at the start.
  [[nodiscard]] slots parting(const lineage& side) const {
    node_id origin = side.end;
    slots slot = run_.miss.slot;
    if (!side.corrections.empty()) {
      origin = side.corrections.back().source;
      slot = side.corrections.back().slot;
    }
    return side.earlier || origin == config_.net->root ? slot : 0;
  }

  const trace& run_;
  const configuration& config_;
  history& offsets_;
  lineage sender_;
  lineage listener_;
  wide gap_;
};

} // namespace

std::vector<std::string> cause_of(const trace& run, history& offsets) {
  return narrator(run, offsets).sentences();
}

} // namespace tdmacheck::tsch
