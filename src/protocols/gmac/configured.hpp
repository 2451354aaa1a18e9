#pragma once

#include "protocol/configuration.hpp"
#include "protocols/gmac/configuration.hpp"

#include <atomic>

namespace tdmacheck::drawing {
struct marked_links;
}

namespace tdmacheck::gmac {

namespace lineage {
struct critical_nodes;
struct diagnosis;
class proved_guards;
struct survey;
} // namespace lineage
namespace risk {
class model_cache;
}

/// A configuration as the commands see it.
class configured final : public protocol::configuration {
public:
  explicit configured(gmac::configuration values);
  /// Without `proved`, it starts with no guard proved.
  configured(gmac::configuration values, std::shared_ptr<risk::model_cache> risks,
             std::shared_ptr<lineage::proved_guards> proved = {});

  [[nodiscard]] const gmac::configuration& values() const { return values_; }

  [[nodiscard]] protocol::configuration_ref with(const settings& given, notes& remarks) const override;
  [[nodiscard]] protocol::configuration_ref with_value(std::string_view name, decimal value) const override;
  [[nodiscard]] std::int64_t least_value_of(std::string_view name) const override;
  [[nodiscard]] protocol::valid_values values_of(std::string_view name, int places,
                                                 const budget& limits) const override;

  [[nodiscard]] std::optional<std::string> broken_rule() const override;
  [[nodiscard]] protocol::finding check(const protocol::check_options& options,
                                        const budget& limits) const override;
  [[nodiscard]] bool is_plainly_safe(const protocol::check_options& options,
                                     const budget& limits) const override;
  [[nodiscard]] protocol::automata as_automata() const override;
  [[nodiscard]] protocol::automata as_automata_in(const protocol::model_file& copy) const override;
  [[nodiscard]] protocol::constant_values constants() const override;
  [[nodiscard]] std::vector<std::string> assumptions_in_a_copy() const override;
  [[nodiscard]] std::string exported(protocol::checker to, const budget& limits) const override;

  [[nodiscard]] bool has_risk() const override { return values_.loss || values_.acceptable_risk; }
  [[nodiscard]] std::optional<double> acceptable_risk() const override { return values_.acceptable_risk; }
  [[nodiscard]] std::optional<double> risk_bound(const budget& limits) const override;
  [[nodiscard]] bool meets_risk(const budget& limits) const override;
  [[nodiscard]] std::optional<bool> meets_risk_up_to(const protocol::configuration& last,
                                                     const budget& limits) const override;
  void add_risk(document::result& out, const budget& limits) const override;

  [[nodiscard]] protocol::sweep_point as_sweep_point() const override;
  [[nodiscard]] std::string grid_identity(const settings& given) const override;
  [[nodiscard]] bool is_quick_to_check(const protocol::check_options& options) const override;
  void describe_network(document::result& out, bool in_detail) const override;

  [[nodiscard]] std::string meaning_of(verdict answer) const override;
  [[nodiscard]] std::string with_unit(std::string_view name, decimal value) const override;
  [[nodiscard]] std::vector<std::string> assumptions() const override;
  void describe(document::result& out) const override;
  void add_structure(document::result& out, const document::demand& wanted) const override;
  void add_reserve(document::result& out, const budget& limits) const override;
  void add_margins(document::result& out, const protocol::finding& found, const document::demand& wanted,
                   const budget& limits) const override;
  void add_picture(document::result& out, const protocol::picture_request& known,
                   const budget& limits) const override;
  /// The same with some links singled out, such as the riskiest.
  void add_picture(document::result& out, const protocol::picture_request& known,
                   const drawing::marked_links& singled_out, const budget& limits) const;

private:
  /// Nothing if there are faults and a limit is reached.
  [[nodiscard]] std::shared_ptr<const lineage::survey> bounds(const budget& limits) const;
  /// Nothing without the bounds.
  [[nodiscard]] std::shared_ptr<const lineage::diagnosis> margins(const budget& limits) const;
  /// The same with every link.
  [[nodiscard]] std::shared_ptr<const lineage::diagnosis> all_margins(const budget& limits) const;
  /// Nothing if they are not known. Unless a node may fail, only a safe one is searched, and only briefly.
  [[nodiscard]] std::shared_ptr<const lineage::critical_nodes> critical(verdict answer,
                                                                        const budget& limits) const;

  gmac::configuration values_;
  /// Shared with its neighbours, since one model serves every guard and tail.
  std::shared_ptr<risk::model_cache> risks_;
  /// Shared with those on its layout.
  std::shared_ptr<lineage::proved_guards> proved_;
  /// These can be costly, so they are kept from one method for the next.
  mutable std::atomic<std::shared_ptr<const lineage::survey>> bounds_;
  mutable std::atomic<std::shared_ptr<const lineage::diagnosis>> margins_;
  mutable std::atomic<std::shared_ptr<const lineage::critical_nodes>> critical_;
};

} // namespace tdmacheck::gmac
