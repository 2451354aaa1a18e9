#include "explore/liveness/persistence_search.hpp"

#include "explore/liveness/lasso_search.hpp"
#include "explore/reach/search.hpp"

namespace tdmacheck::explore {
namespace {

/// Whether a valuation that simulates another can follow each cycle that the other can. Fairness asks what a
/// process cannot do, and the pieces of a condition on clocks are cut by its negation.
bool cycles_survive_simulation(const model::persistence& rules) {
  const bool starts_in_deadlock = rules.start && rules.start->mentions_deadlock();
  return !rules.fair && rules.stay.kind == model::formula::form::test && !starts_in_deadlock;
}

/// Two searches, one inside the other: the outer finds the zones in which a persistent run may begin, and the
/// inner looks for a lasso from them.
class persistence_search {
public:
  persistence_search(const model::network& net, const model::persistence& rules, precision needs,
                     const search_options& options, std::uint64_t most_zones, const budget& limits)
      : net_(net), rules_(rules), needs_(needs), options_(options), most_zones_(most_zones),
        limits_(limits), observed_{rules.stay, rules.start.value_or(model::formula{})}, index_(net),
        abstract_(net, observed_, needs) {}

  /// Nothing if what it found may be due to coarse zones.
  std::optional<outcome> run() {
    try {
      if (rules_.start)
        search_from_reachable_states();
      else
        search_from_initial_states();
      if (result_.kind == outcome::end::found && !confirm())
        return std::nullopt;
      if (result_.kind == outcome::end::fault && is_coarse())
        return std::nullopt;
      if (result_.kind == outcome::end::fault)
        trace_fault(*rules_.start, result_.reason);
    } catch (const stray_fault& stray) {
      if (is_coarse())
        return std::nullopt;
      trace_fault(rules_.stay, stray.what);
    } catch (const limit_reached& limit) {
      result_ = {.kind = outcome::end::unknown, .counts = result_.counts, .reason = limit.what()};
    }
    result_.counts = counts();
    return std::move(result_);
  }

  [[nodiscard]] zone_counts counts() const {
    zone_counts all = result_.counts;
    if (lassos_) {
      all.zones_stored += lassos_->asked().visited;
      all.zones_visited += lassos_->asked().visited;
    }
    return all;
  }

private:
  [[nodiscard]] bool is_coarse() const { return needs_ != precision::bisimulation; }

  [[nodiscard]] outcome search_with(inspector inspect, const search_options& options) const {
    const question asked{.inspect = std::move(inspect), .observed = observed_, .needs = needs_};
    return search(net_, asked, options, limits_);
  }

  void begin_in(const zone::space& zones) {
    found_.reset();
    lassos_.emplace(cycle_question{.index = index_,
                                   .abstract = abstract_,
                                   .rules = rules_,
                                   .options = options_,
                                   .limits = limits_,
                                   .zones = zones,
                                   .most_visited = most_zones_});
  }

  void finish() {
    if (!found_)
      found_ = lassos_->finish();
    if (found_)
      result_.kind = outcome::end::found;
  }

  // The inner search gets a few turns for each zone of the outer, so that neither starves the other.
  std::optional<conjunction> start_from(stepper& steps, const zone::dbm& z) {
    constexpr std::uint64_t turns_per_zone = 2;
    if (!lassos_ || lassos_->asked().zones != z.where())
      begin_in(z.where());
    for (const conjunction& piece : pieces_of(*rules_.start, steps, z)) {
      zone::dbm begin = z;
      if (begin.constrain(piece))
        lassos_->add_roots(steps.state(), begin);
    }
    found_ = lassos_->advance(turns_per_zone);
    if (found_)
      return conjunction{};
    return std::nullopt;
  }

  void search_from_reachable_states() {
    search_options outer = in_real_states(options_);
    outer.max_visited = std::min(outer.max_visited, most_zones_);
    const auto attempt = [&] {
      lassos_.reset();
      found_.reset();
      result_ = search_with([&](stepper& steps, const zone::dbm& z) { return start_from(steps, z); }, outer);
      if (result_.kind == outcome::end::exhausted)
        finish();
    };
    try {
      attempt();
    } catch (const zone::bound_overflow&) {
      // The outer search widens its zones only while it runs.
      outer.narrow = false;
      attempt();
    }
  }

  void search_from_initial_states() {
    result_ = in_some_width(net_, abstract_, options_, [&](const zone::space& zones, outcome& result) {
      begin_in(zones);
      stepper steps(index_);
      bool can_begin = false;
      steps.for_each_initial([&] {
        zone::dbm zero(zones);
        conjunction invariant;
        if (!steps.invariant(invariant) || !zero.constrain(invariant))
          return;
        can_begin = true;
        lassos_->add_roots(steps.state(), zero);
      });
      if (!can_begin)
        throw input_error("the model's initial state violates an invariant");
      result_ = {};
      if (is_coarse() && rules_.accept != model::program::one)
        search_for_accepting_state();
      else
        finish();
      result = result_;
    });
  }

  // No run is accepted unless an accepting state is reachable, and a search for states rules that out faster,
  // since it keeps no arcs and has more ways to search less. Most lassos are found before it begins.
  void search_for_accepting_state() {
    constexpr std::uint64_t head_start = 4096;
    found_ = lassos_->advance(head_start);
    if (!found_ && !lassos_->is_idle()) {
      search_options without_run = options_;
      without_run.want_run = false;
      result_ = reach(net_, {.test = rules_.accept}, without_run, limits_);
      if (result_.kind == outcome::end::exhausted || result_.kind == outcome::end::unknown)
        return;
      result_ = {.counts = result_.counts};
    }
    finish();
  }

  /// Gives the lasso its run. False if it need not have one.
  bool confirm() {
    const lasso& found = found_.value();
    const std::optional<zone::dbm> viable = starts_of(found, net_.clocks(), limits_);
    const bool ends_by_clocks = found.cycle.empty() && !found.stem.back().guard.empty();
    const bool is_sure = !is_coarse() || (cycles_survive_simulation(rules_) && !ends_by_clocks);
    const bool has_run = viable && (rules_.start || holds_zero(*viable));
    if (is_sure && !has_run)
      throw std::logic_error("a lasso of the zone graph has no timed run");
    if (!has_run || (rules_.start && !is_sure))
      return false;
    if (!options_.want_run)
      return true;

    stepper begin(index_);
    begin.state().memory = found.memory;
    if (rules_.start)
      find_path_to(begin.state(), constraints_of(*viable));
    else
      result_.run.initial = begin.locations();
    if (result_.kind == outcome::end::found)
      set_run(result_, found, net_, rules_.stay, limits_);
    return true;
  }

  void find_path_to(const model::machine& begin, const conjunction& viable) {
    const state_codec codec(net_.code);
    const state_key wanted = codec.encode(begin);
    const auto arrives = [&](stepper& steps, const zone::dbm& z) -> std::optional<conjunction> {
      if (codec.encode(steps.state()) != wanted)
        return std::nullopt;
      for (conjunction& piece : pieces_of(*rules_.start, steps, z)) {
        piece.insert(piece.end(), viable.begin(), viable.end());
        if (zone::dbm(z).constrain(piece))
          return std::move(piece);
      }
      return std::nullopt;
    };
    search_options traced = in_real_states(options_);
    traced.want_run = true;
    result_ = search_with(arrives, traced);
    if (result_.kind == outcome::end::exhausted)
      throw std::logic_error("no run leads to where a lasso begins");
  }

  /// A plain search that evaluates `f` meets the same fault, and keeps the path to it.
  void trace_fault(const model::formula& f, std::string what) {
    const auto evaluates = [&](stepper& steps, const zone::dbm& z) {
      pieces_of(f, steps, z);
      return std::nullopt;
    };
    result_ = search_with(evaluates, options_);
    if (result_.kind != outcome::end::fault)
      throw input_error("{}", what);
  }

  const model::network& net_;
  const model::persistence& rules_;
  precision needs_;
  const search_options& options_;
  std::uint64_t most_zones_;
  const budget& limits_;
  std::vector<model::formula> observed_;
  edge_index index_;
  abstraction abstract_;
  std::optional<lasso_search> lassos_;
  std::optional<lasso> found_;
  outcome result_;
};

} // namespace

// LU extrapolation only adds valuations, so finding no lasso among them is a proof. Its cycles have runs (Li,
// "Checking timed Büchi automata emptiness using LU-abstractions"), but a deadlock or a pause of an added
// valuation need not be real, and a zone that merely simulates another need not have its deadlocks and
// pauses.
outcome search_persistence(const model::network& net, const model::persistence& rules,
                           const search_options& options, std::uint64_t most_zones, const budget& limits) {
  zone_counts spent;
  if (options.subsume) {
    precision coarse = precision::superset;
    if (cycles_survive_simulation(rules) && rules.may_end == model::persistence::ending::none)
      coarse = precision::simulation;
    persistence_search rough(net, rules, coarse, options, most_zones, limits);
    if (std::optional<outcome> done = rough.run())
      return std::move(*done);
    spent = rough.counts();
  }
  outcome done =
      persistence_search(net, rules, precision::bisimulation, options, most_zones, limits).run().value();
  add_earlier(done.counts, spent);
  return done;
}

} // namespace tdmacheck::explore
