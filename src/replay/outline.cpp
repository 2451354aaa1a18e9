#include "replay/outline.hpp"

#include "replay/state_text.hpp"
#include "support/text.hpp"

#include <numeric>

namespace tdmacheck::replay {
namespace {

/// The steps that lead straight to the last state are never folded.
constexpr std::size_t last_steps_spelt_out = 3;

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

std::string counted_steps(std::size_t count, std::string_view noun) {
  return counted(static_cast<std::int64_t>(count), noun);
}

} // namespace

std::vector<bool> processes_named(const model::network& net, std::span<const std::string> names) {
  std::vector<bool> is_named(net.processes.size(), names.empty());
  for (const std::string& name : names) {
    const std::string wanted = without_spaces(name);
    std::vector<std::string> others;
    for (std::size_t p = 0; p < net.processes.size(); ++p) {
      const std::string known = without_spaces(net.processes[p].name);
      if (known == wanted || known.starts_with(wanted + "("))
        is_named[p] = true;
      else
        others.push_back(net.processes[p].name);
    }
    if (others.size() == net.processes.size())
      throw input_error("--process {}: the model has no such process; the nearest is '{}'", name,
                        nearest(name, others));
  }
  return is_named;
}

std::vector<std::size_t> steps_of(const model_replay& run, std::span<const std::string> names) {
  const std::vector<bool> is_named = processes_named(*run.net, names);
  const auto is_wanted = [&](model::participant who) { return is_named[who.process]; };
  std::vector<std::size_t> chosen;
  for (std::size_t k = 0; k < run.steps.size(); ++k)
    if (names.empty() || std::ranges::any_of(run.steps[k].edges, is_wanted))
      chosen.push_back(k);
  return chosen;
}

outline::outline(const model_replay& run, std::span<const std::string> names, std::size_t most_entries)
    : run_(run), names_(names.begin(), names.end()), chosen_(steps_of(run, names)),
      loop_(static_cast<std::size_t>(std::ranges::lower_bound(chosen_, run.loop.value_or(run.steps.size())) -
                                     chosen_.begin())) {
  assert(most_entries > 0);
  std::map<std::pair<simulator::transition, std::optional<model::channel_id>>, std::uint32_t> numbered;
  for (const std::size_t k : chosen_) {
    const auto next = static_cast<std::uint32_t>(numbered.size());
    symbols_.push_back(numbered.try_emplace({run.steps[k].edges, run.steps[k].channel}, next).first->second);
  }

  // A fold must refer only to what is shown, so the end of the run is folded on its own. The length that
  // fits is found by doubling, and then by halving the gap.
  std::size_t fitting = 0;
  std::size_t too_many = chosen_.size() + 1;
  while (fitting + 1 < too_many) {
    std::size_t count = std::midpoint(fitting, too_many);
    if (too_many > chosen_.size())
      count = std::min(2 * fitting + most_entries, chosen_.size());
    std::vector<stretch> tried = fold_last(count);
    if (tried.size() <= most_entries) {
      fitting = count;
      entries_ = std::move(tried);
    } else {
      too_many = count;
    }
  }
}

/// The loop is folded apart from what leads to it, so that it can be read alone.
std::vector<stretch> outline::fold_last(std::size_t count) const {
  const std::size_t first = symbols_.size() - count;
  const std::size_t ending = symbols_.size() - std::min(count, last_steps_spelt_out);
  const std::size_t loop = std::clamp(loop_, first, ending);
  std::vector<stretch> all;
  for (const auto& [from, to] : {std::pair(first, loop), std::pair(loop, ending)})
    for (stretch each : folded(std::span(symbols_).subspan(from, to - from))) {
      each.first += from;
      all.push_back(each);
    }
  for (std::size_t place = ending; place < symbols_.size(); ++place)
    all.push_back({.first = place});
  return all;
}

std::vector<std::string> outline::omissions() const {
  std::vector<std::string> sentences;
  if (const std::size_t others = run_.steps.size() - chosen_.size(); others != 0)
    sentences.push_back(
        fmt::format("Left out: {} without {}.", counted_steps(others, "step"), join(names_, " or ")));
  if (!entries_.empty() && entries_.front().first != 0)
    sentences.push_back(fmt::format("Left out: {}, which --trace keeps.",
                                    counted_steps(entries_.front().first, "earlier step")));
  if (!entries_.empty() && entries_.front().first > loop_)
    sentences.push_back(fmt::format("The loop began at step {}.", index(loop_) + 1));
  return sentences;
}

std::string outline::numbers(std::size_t first, std::size_t length) const {
  if (length == 1)
    return std::to_string(index(first) + 1);
  return fmt::format("{}-{}", index(first) + 1, index(first + length - 1) + 1);
}

std::string outline::caption(const stretch& fold) const {
  assert(fold.distance);
  const std::size_t source = fold.first - *fold.distance;
  if (fold.rounds() == 0)
    return fmt::format("as steps {}", numbers(source, fold.length));
  const std::string times = counted_steps(fold.rounds(), "more time");
  if (*fold.distance == 1)
    return fmt::format("step {}, {}", numbers(source, 1), times);
  return fmt::format("steps {}, {}", numbers(source, *fold.distance), times);
}

std::vector<std::string> outline::changes(const stretch& entry) const {
  std::map<model::cell_id, model_replay::change> overall;
  for (std::size_t place = entry.first; place < entry.end(); ++place)
    for (const model_replay::change& each : step(place).variables)
      overall.try_emplace(each.id, each).first->second.after = each.after;
  std::vector<std::string> read;
  std::vector<std::string> others;
  const model::program& code = run_.net->code;
  for (const auto& [cell, change] : overall) {
    if (change.before == change.after)
      continue;
    std::string text = model::name_at(code.variables, cell) + "=";
    if (entry.distance)
      text += cell_text(code, cell, change.before) + "->";
    text += cell_text(code, cell, change.after);
    if (run_.reads_cell[cell])
      read.push_back(std::move(text));
    else
      others.push_back(std::move(text));
  }
  std::ranges::move(others, std::back_inserter(read));
  return read;
}

std::string transition_text(const model_replay& run, const model_replay::step& taken, std::size_t most) {
  if (taken.edges.empty())
    return "time passes";
  std::vector<std::string> parts;
  for (const model::participant& who : std::span(taken.edges).first(std::min(most, taken.edges.size()))) {
    const model::process& p = run.net->processes[who.process];
    const model::edge& e = p.edges[who.edge];
    std::string text =
        fmt::format("{}: {} -> {}", p.name, p.locations[e.source].name, p.locations[e.target].name);
    if (!e.selection.empty())
      text += " (" + e.selection + ")";
    if (parts.empty() && taken.channel)
      text += " " + model::name_at(run.net->channel_names, *taken.channel) + "!";
    parts.push_back(std::move(text));
  }
  if (taken.edges.size() > most)
    parts.push_back(fmt::format("and {} more", taken.edges.size() - most));
  return join(parts, "; ");
}

std::string abridged(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= most)
    return join(items, ", ");
  return fmt::format("{}, and {} more", join(items.first(most), ", "), items.size() - most);
}

} // namespace tdmacheck::replay
