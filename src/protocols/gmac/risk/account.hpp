#pragma once

#include "document/result.hpp"
#include "protocols/gmac/risk/model.hpp"

namespace tdmacheck::gmac::risk {

/// A time for which the network is to stay in step.
struct mission {
  /// Such as "a day".
  std::string name;
  /// Its key in the data.
  std::string key;
  double frames;
};

/// The most frames that begin within so many seconds. The configuration must have a tick rate.
double frames_within(double seconds, const configuration& config);

/// "at most 1.2e-05 a frame", and how that compares with the acceptable risk.
std::string bound_in_words(bracket risk, const configuration& config);

/// What the bound assumes.
std::vector<std::string> assumptions_of(const configuration& config);

/// Adds the bound, its chances within a day, a year and `own`, the links that carry it, and its curve.
/// Returns those links.
std::vector<arc> add_assessment(document::result& out, const configuration& config, const assessment& found,
                                const std::optional<mission>& own);

/// For a result whose main answer is a verdict.
void add_beside_verdict(document::result& out, const configuration& config, model_cache& risks,
                        const budget& limits);
/// For a reviewer, if the user did not ask for the risk: adds it if the topology tells the odds of every
/// link, and else says how to get it.
void add_unasked(document::result& out, const configuration& config, model_cache& risks,
                 const budget& limits);

} // namespace tdmacheck::gmac::risk
