#pragma once

#include "protocols/gmac/messages/bounds.hpp"
#include "protocols/gmac/risk/tails.hpp"

#include <map>
#include <mutex>

namespace tdmacheck::gmac::risk {

/// The risk lies between these.
struct bracket {
  double low = 0;
  double high = 0;

  void narrow_to(bracket other) {
    low = std::max(low, other.low);
    high = std::min(high, other.high);
  }
  friend bool operator==(bracket, bracket) = default;
};

/// What one direction of one link adds to the upper bound.
struct link_risk {
  arc ends;
  double delivery_ratio;
  /// By slip.
  std::array<double, lineage::all_slips.size()> parts;
  double total;
};

/// Both bounds on the tails, at one resolution.
struct estimate {
  std::shared_ptr<const chain> walks;
  tails lower;
  tails upper;

  [[nodiscard]] bracket risk_at(const timing& time) const;
  /// No guard from that of `first` to that of `last` has an end of its bracket below the one, or above the
  /// other. The two may differ only in their guards.
  [[nodiscard]] std::pair<bracket, bracket> risks_between(const timing& first, const timing& last) const;
  /// In the order of the chain's links.
  [[nodiscard]] std::vector<link_risk> links_at(const timing& time) const;
};

struct assessment {
  bracket risk;
  /// The estimate that gave the upper bound.
  std::shared_ptr<const estimate> basis;
  /// All that were made for it.
  std::vector<std::shared_ptr<const estimate>> estimates;
  /// A limit of the budget kept the bracket from getting narrower.
  bool was_cut_short = false;
};

/// The risk of one network with one frame, slot length, set of crystals and loss rates, for every guard and
/// tail. It refines its estimates only when a question needs that, and keeps them. Threads may share it.
class model {
public:
  explicit model(configuration config) : config_(std::move(config)) {}

  /// Longer leads are not told apart. It is more than a slot, for a search that is about to lengthen that.
  [[nodiscard]] ticks reach() const;

  /// The leads are those of the configuration, and `time` says how large they may be. The bracket is narrowed
  /// to 1%, unless that costs too much, and does not depend on earlier questions. Throws limit_reached if a
  /// limit leaves no bound at all.
  assessment assess(const timing& time, const budget& limits);
  /// Whether `assess` gives an upper bound of at most `acceptable`. That seldom needs all its precision.
  bool meets(const timing& time, double acceptable, const budget& limits);
  /// The same for all guards from that of `first` to that of `last`. Nothing if they may differ.
  std::optional<bool> meets_between(const timing& first, const timing& last, double acceptable,
                                    const budget& limits);
  /// The first and cheapest bracket.
  bracket roughly(const timing& time, const budget& limits);

  [[nodiscard]] bool covers(const configuration& other) const;
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
  struct effort {
    /// An index into the probabilities that count as negligible, which fall.
    std::size_t depth = 1;
    /// How many times finer the cells are than at first.
    std::int64_t fineness = 1;
    friend auto operator<=>(effort, effort) = default;
  };

  std::shared_ptr<const estimate> estimate_at(effort spent, const budget& limits);
  static std::optional<effort> after(effort spent, const estimate& made, bracket risk);

  configuration config_;
  std::mutex mutex_;
  /// By depth.
  std::map<std::size_t, std::shared_ptr<const chain>> chains_;
  std::map<effort, std::shared_ptr<const estimate>> estimates_;
  std::atomic<std::size_t> bytes_ = 0;
};

/// The models that a search or a sweep has needed lately. Threads may share it.
class model_cache {
public:
  std::shared_ptr<model> model_of(const configuration& config);
  /// Whether its bound is acceptable, as any is if it names no risk. Throws limit_reached.
  bool meets_risk(const configuration& config, const budget& limits);

private:
  std::mutex mutex_;
  /// The one that was used last comes first.
  std::vector<std::shared_ptr<model>> models_;
};

} // namespace tdmacheck::gmac::risk
