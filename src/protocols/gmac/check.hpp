#pragma once

#include "protocol/finding.hpp"
#include "protocols/gmac/runs/trace.hpp"
#include "support/budget.hpp"

namespace tdmacheck::gmac {

namespace lineage {
class proved_guards;
struct survey;
} // namespace lineage

struct check_result {
  verdict answer = verdict::unknown;
  protocol::engine used = protocol::engine::zones;
  /// What established the verdict, or why there is none.
  std::string basis{};
  std::optional<explore::zone_counts> zones{};
  /// With `unsafe`. It has been replayed.
  std::optional<trace> counterexample{};
  /// Which other guards the cause of an `unsafe` makes unsafe too.
  protocol::sides affects{};
  /// If the engine has kept them.
  std::shared_ptr<const lineage::survey> bounds{};
};

/// With the engine that `options` choose.
check_result check(const configuration& config, const protocol::check_options& options, const budget& limits,
                   lineage::proved_guards* known = nullptr);

} // namespace tdmacheck::gmac
