#include "replay/run_chart.hpp"

#include "document/sequence_chart.hpp"
#include "replay/outline.hpp"
#include "replay/state_text.hpp"
#include "support/text.hpp"

namespace tdmacheck::replay {
namespace {

using chart = document::sequence_chart;
using row = chart::row;

constexpr std::size_t most_entries = 600;
/// More would be too narrow for their names.
constexpr std::size_t most_lifelines = 12;
constexpr std::size_t most_changes = 6;
constexpr std::size_t most_processes = 100;
/// Of all the states that can be opened.
constexpr std::size_t most_state_bytes = 1'000'000;

/// Who gets a lifeline, in the model's order: the named processes, and then those that moved last, as they
/// are the nearest to the violation.
std::vector<model::process_id> processes_drawn(const model_replay& run, const outline& shown,
                                               std::span<const std::string> names) {
  const std::size_t count = run.net->processes.size();
  const std::vector<bool> is_named = processes_named(*run.net, names);
  std::vector<std::size_t> last_move(count);
  for (const stretch& entry : shown.entries())
    for (std::size_t place = entry.first; place < entry.end(); ++place)
      for (const model::participant& who : shown.step(place).edges)
        last_move[who.process] = place + 1;
  std::vector<model::process_id> drawn;
  for (model::process_id p = 0; p < count; ++p)
    if (is_named[p] || last_move[p] != 0)
      drawn.push_back(p);
  std::ranges::stable_sort(drawn, std::greater(), [&](model::process_id p) {
    return std::pair<bool, std::size_t>(is_named[p], last_move[p]);
  });
  drawn.resize(std::min(drawn.size(), most_lifelines));
  std::ranges::sort(drawn);
  return drawn;
}

class chart_builder {
public:
  chart_builder(const model_replay& run, std::span<const std::string> names)
      : run_(run), names_(names), shown_(run, names, most_entries),
        drawn_(processes_drawn(run, shown_, names)), at_(run) {}

  void add_to(document::result& out) && {
    for (const model::process_id p : drawn_)
      chart_.lifelines.push_back(run_.net->processes[p].name);
    row ending = last_row();
    std::size_t state_bytes = 1;
    for (const document::passage::line& each : ending.detail.lines)
      state_bytes += each.text.size();
    const std::size_t states = std::min(shown_.entries().size(), most_state_bytes / state_bytes);
    add_first_row();
    add_entries(shown_.entries().size() - states);
    chart_.rows.push_back(std::move(ending));
    if (!run_.valid)
      chart_.mood = document::tone::undecided;
    else if (run_.is_witness)
      chart_.mood = document::tone::good;

    document::passage notes;
    notes.add(fmt::format("{}: {}.", counted(std::ssize(run_.steps), "step"), run_.conclusion));
    notes.add_all(shown_.omissions());
    if (has_shared_lifeline_)
      chart_.lifelines.emplace_back("(others)");
    if (drawn_.size() < run_.net->processes.size())
      notes.add(fmt::format("{} of {} processes have a lifeline of their own; --process chooses them.",
                            drawn_.size(), with_thousands(std::ssize(run_.net->processes))));
    if (states < shown_.entries().size())
      notes.add(fmt::format("The state is large, so only the last {} can show it.",
                            counted(static_cast<std::int64_t>(states), "row")));
    out.add(std::move(notes), document::audience::reviewer);
    out.add(std::move(chart_));
  }

private:
  [[nodiscard]] row row_of_state(row::form kind, const run_cursor& at) const {
    row made{.kind = kind,
             .time = time_text(at.time(), run_.scale),
             .detail = state_text(at, names_, most_processes, 0)};
    for (std::size_t k = 0; k < drawn_.size(); ++k)
      made.events.push_back({.lifeline = k, .location = at.location(drawn_[k])});
    return made;
  }

  void add_first_row() {
    if (shown_.entries().empty())
      return;
    at_.advance_to(shown_.index(shown_.entries().front().first));
    chart_.rows.push_back(row_of_state(row::form::start, at_));
  }

  [[nodiscard]] row last_row() const {
    run_cursor last(run_);
    last.advance_to(run_.steps.size());
    row made = row_of_state(row::form::end, last);
    made.caption = "Last state";
    if (!run_.valid)
      made.caption = "The last state that is reached";
    else if (run_.loop)
      made.caption = fmt::format("The loop ends, and goes on as from step {}", *run_.loop + 1);
    else if (!run_.is_witness)
      made.caption = "The violating state";
    return made;
  }

  void add_entries(std::size_t first_with_state) {
    const std::vector<stretch>& entries = shown_.entries();
    std::vector<bool> is_repeated(entries.size());
    for (std::size_t k = 0; k < entries.size(); ++k)
      if (entries[k].rounds() != 0)
        for (std::size_t j = k; j != 0 && entries[j - 1].first >= entries[k].first - *entries[k].distance;
             --j)
          is_repeated[j - 1] = true;
    for (std::size_t k = 0; k < entries.size(); ++k) {
      if (shown_.is_in_loop(entries[k]) && !chart_.rows.back().is_in_loop)
        chart_.rows.push_back(
            {.kind = row::form::mark, .caption = "The loop, which can repeat for ever", .is_in_loop = true});
      row made = row_of(entries[k]);
      made.is_repeated = is_repeated[k] || entries[k].rounds() != 0;
      if (k >= first_with_state)
        std::ranges::move(state_text(at_, names_, most_processes, 0).lines,
                          std::back_inserter(made.detail.lines));
      chart_.rows.push_back(std::move(made));
    }
  }

  row row_of(const stretch& entry) {
    const model_replay::step& last = shown_.step(entry.end() - 1);
    const wide before = at_.time();
    at_.advance_to(shown_.index(entry.end() - 1) + 1);
    row made{.kind = row::form::step,
             .steps = shown_.numbers(entry.first, entry.length),
             .time = time_text(last.time, run_.scale),
             .events = events_of(entry),
             .is_in_loop = shown_.is_in_loop(entry)};
    if (last.time != before)
      made.delay = time_text(last.time - before, run_.scale);
    std::vector<std::string> changes = shown_.changes(entry);
    if (entry.distance) {
      made.kind = row::form::fold;
      made.caption = shown_.caption(entry);
    } else {
      made.sent = message_of(last);
      add_wrapped(made.detail, transition_text(run_, last, most_lifelines), 4, 0);
      if (last.edges.empty())
        made.caption = "time passes";
      if (last.fails)
        made.caption = "this transition fails";
      for (const model_replay::change& each : last.clocks)
        changes.push_back(run_.net->clock_names[each.id] + "=" + time_text(each.after, run_.scale));
    }
    made.changes = abridged(changes, most_changes);
    return made;
  }

  /// In the order of their first moves. Processes without a lifeline share the one after all others.
  std::vector<chart::event> events_of(const stretch& entry) {
    std::vector<chart::event> events;
    std::set<model::process_id> movers;
    std::size_t others = 0;
    for (std::size_t place = entry.first; place < entry.end(); ++place)
      for (const model::participant& who : shown_.step(place).edges) {
        if (!movers.insert(who.process).second)
          continue;
        const auto lifeline =
            static_cast<std::size_t>(std::ranges::find(drawn_, who.process) - drawn_.begin());
        if (lifeline < drawn_.size())
          events.push_back({.lifeline = lifeline, .location = at_.location(who.process)});
        else if (++others == 1)
          events.push_back(
              {.lifeline = lifeline,
               .location = run_.net->processes[who.process].name + ": " + at_.location(who.process)});
      }
    has_shared_lifeline_ |= others != 0;
    if (others > 1)
      std::ranges::find(events, drawn_.size(), &chart::event::lifeline)->location +=
          fmt::format(", and {} more", others - 1);
    return events;
  }

  [[nodiscard]] std::optional<chart::message> message_of(const model_replay::step& taken) const {
    using form = chart::message::form;
    if (taken.channel) {
      chart::message sent{.kind = form::binary,
                          .name = model::name_at(run_.net->channel_names, *taken.channel)};
      if (run_.net->channels[*taken.channel].broadcast)
        sent.kind = form::broadcast;
      return sent;
    }
    if (taken.edges.size() > 1)
      return chart::message{.kind = form::joint};
    return std::nullopt;
  }

  const model_replay& run_;
  std::span<const std::string> names_;
  outline shown_;
  std::vector<model::process_id> drawn_;
  run_cursor at_;
  chart chart_;
  bool has_shared_lifeline_ = false;
};

} // namespace

void add_chart(document::result& out, const model_replay& run) {
  if (run.first_state)
    chart_builder(run, out.wanted.processes).add_to(out);
}

} // namespace tdmacheck::replay
