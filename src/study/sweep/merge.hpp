#pragma once

#include "study/sweep/summary.hpp"

namespace tdmacheck::sweep {

/// Joins complete shards into the file that one run would have written.
summary merge(protocol::definitions known, std::span<const std::string> files,
              const std::optional<std::filesystem::path>& out, const budget& limits);

} // namespace tdmacheck::sweep
