#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::study {

/// Which configurations of a grid are safe? It writes `out` itself, as the rows come. `in_file` is the
/// configuration file without the flags.
protocol::answer sweep_grid(const protocol::definition& swept, const protocol::request& asked,
                            const settings& in_file, const std::optional<std::filesystem::path>& out);

/// The same answer from the results of every shard, which name one of the `known` protocols.
protocol::answer merge_shards(protocol::definitions known, std::span<const std::string> files,
                              const protocol::request& asked,
                              const std::optional<std::filesystem::path>& out);

} // namespace tdmacheck::study
