#pragma once

#include "protocol/definition.hpp"

/// A user's own timed automata. Nothing is known of them but what the zone explorer finds.
namespace tdmacheck::custom {

/// A protocol with the user's model in place of its own. It keeps the original's parameters, invariant
/// and vocabulary for proofs, and none of its engines, assumptions or margins.
class edited_protocol final : public protocol::definition {
public:
  /// `original` must outlive it, and it must outlive its configurations.
  edited_protocol(const protocol::definition& original, const std::filesystem::path& file);

  [[nodiscard]] std::string name() const override { return model_.text.name; }
  [[nodiscard]] protocol::introduction introduced() const override { return original_.introduced(); }
  [[nodiscard]] std::span<const protocol::parameter> parameters() const override {
    return original_.parameters();
  }
  [[nodiscard]] const protocol::sweep_scheme& sweeps() const override { return sweeps_; }
  [[nodiscard]] protocol::configuration_ref resolve(const settings& given, notes& remarks) const override;
  [[nodiscard]] const protocol::model_file& model() const override { return model_; }
  [[nodiscard]] std::string model_title() const override { return model_.text.name; }
  [[nodiscard]] std::map<std::string, std::string> flags_by_constant() const override {
    return original_.flags_by_constant();
  }
  [[nodiscard]] language::source adopt(language::source copy) const override;
  [[nodiscard]] const proof::extension& proof_extension() const override {
    return original_.proof_extension();
  }
  [[nodiscard]] protocol::answer replay(const nlohmann::json& trace, const std::filesystem::path& file,
                                        const protocol::request& asked) const override;

private:
  const protocol::definition& original_;
  protocol::model_file model_;
  protocol::sweep_scheme sweeps_;
};

} // namespace tdmacheck::custom
