#pragma once

#include "protocol/definition.hpp"
#include "study/verify/verify.hpp"

namespace tdmacheck::study {

/// Any model with some queries, as a protocol to sweep and solve. Its configurations are values for its
/// constants, and one is `safe` if it satisfies every query.
class own_model final : public protocol::definition {
public:
  /// Without a model. It stands for any, where only results are read.
  own_model();
  /// Refuses a query that is wrong whatever the constants are. It must outlive its configurations.
  explicit own_model(const verification& task);

  /// Doubts about the model and the queries.
  [[nodiscard]] const notes& warnings() const { return warnings_; }
  [[nodiscard]] std::span<const replay::property> properties() const { return properties_; }

  [[nodiscard]] std::string name() const override { return sweeps_.model_title; }
  [[nodiscard]] protocol::introduction introduced() const override { return {.title = name()}; }
  [[nodiscard]] std::span<const protocol::parameter> parameters() const override { return {}; }
  [[nodiscard]] const protocol::sweep_scheme& sweeps() const override { return sweeps_; }
  [[nodiscard]] protocol::configuration_ref resolve(const settings& given, notes& remarks) const override;
  [[nodiscard]] const protocol::model_file& model() const override { return model_.value(); }
  [[nodiscard]] std::string model_title() const override { return name(); }
  [[nodiscard]] protocol::answer replay(const nlohmann::json& trace, const std::filesystem::path& file,
                                        const protocol::request& asked) const override;

private:
  void check_query(const replay::property& query);

  std::optional<protocol::model_file> model_;
  std::vector<replay::property> properties_;
  protocol::sweep_scheme sweeps_;
  notes warnings_;
};

} // namespace tdmacheck::study
