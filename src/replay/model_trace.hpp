#pragma once

#include "model/instance.hpp"
#include "model/run.hpp"
#include "replay/property.hpp"

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace tdmacheck::replay {

/// A run of any model, with all that is needed to judge it: the model's text and what the run is to show.
struct model_trace {
  /// One process's edge, named as the user would and numbered to tell equal ones apart.
  struct edge {
    std::string process;
    model::edge_id index;
    std::string from;
    std::string to;
  };
  struct step {
    std::int64_t delay;
    std::vector<edge> edges;
  };

  language::source model;
  model::constants constants{};
  /// The run violates it or, if it asks for existence, bears it out.
  property asked{};
  /// The run ends in a run-time error of the model instead.
  bool faults = false;
  /// Delays count in units of 1/scale.
  std::int64_t scale = 1;
  std::vector<std::string> initial{};
  std::vector<step> steps{};
  /// As in model::run.
  std::size_t from = 0;
  std::optional<std::size_t> loop{};

  void set_run(const model::run& run, const model::network& net);
};

std::string to_text(const model_trace& trace);
model_trace model_trace_from(const nlohmann::json& document, const std::filesystem::path& file);

} // namespace tdmacheck::replay
