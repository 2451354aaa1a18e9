#include "protocols/registry.hpp"

#include "protocols/gmac/gmac.hpp"
#include "protocols/tsch/tsch.hpp"
#include "support/text.hpp"

namespace tdmacheck::protocols {

protocol::definitions all() {
  static const std::array registered{&gmac::definition(), &tsch::definition()};
  return registered;
}

std::vector<std::string> names() {
  std::vector<std::string> listed;
  for (const protocol::definition* each : all())
    listed.push_back(each->name());
  return listed;
}

const protocol::definition* named(std::string_view name) {
  for (const protocol::definition* each : all())
    if (each->name() == lower_case(name))
      return each;
  return nullptr;
}

} // namespace tdmacheck::protocols
