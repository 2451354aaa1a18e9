#pragma once

#include "protocols/tsch/offsets/survey.hpp"
#include "protocols/tsch/settings/deployment.hpp"

#include <atomic>

namespace tdmacheck::tsch {

/// A deployment as the commands see it.
class configured final : public protocol::configuration {
public:
  explicit configured(deployment values) : values_(std::move(values)) {}

  [[nodiscard]] const deployment& values() const { return values_; }

  [[nodiscard]] protocol::configuration_ref with(const settings& given, notes& remarks) const override;

  [[nodiscard]] std::optional<std::string> broken_rule() const override;
  [[nodiscard]] protocol::finding check(const protocol::check_options& options,
                                        const budget& limits) const override;
  [[nodiscard]] protocol::automata as_automata() const override;
  [[nodiscard]] std::string exported(protocol::checker to, const budget& limits) const override;

  [[nodiscard]] protocol::sweep_point as_sweep_point() const override;
  [[nodiscard]] std::string grid_identity(const settings& given) const override;
  [[nodiscard]] bool is_quick_to_check(const protocol::check_options& options) const override;
  void describe_network(document::result& out, bool in_detail) const override;

  [[nodiscard]] std::string meaning_of(verdict answer) const override;
  [[nodiscard]] std::vector<std::string> assumptions() const override;
  void describe(document::result& out) const override;
  void add_structure(document::result& out, const document::demand& wanted) const override;
  void add_margins(document::result& out, const protocol::finding& found, const document::demand& wanted,
                   const budget& limits) const override;
  void add_simulation(document::result& out, const settings& given, const budget& limits) const override;
  void add_picture(document::result& out, const protocol::picture_request& known,
                   const budget& limits) const override;

private:
  /// Throws limit_reached at a limit.
  [[nodiscard]] std::shared_ptr<const survey> offsets(const budget& limits) const;
  /// Nothing at a limit.
  [[nodiscard]] std::shared_ptr<const survey> offsets_if_known(const budget& limits) const;
  [[nodiscard]] protocol::finding check_by_game(const budget& limits) const;

  deployment values_;
  /// Kept from one method for the next.
  mutable std::atomic<std::shared_ptr<const survey>> offsets_;
};

} // namespace tdmacheck::tsch
