#include "protocols/registry.hpp"

#include "protocols/gmac/gmac.hpp"

namespace tdmacheck::protocols {

std::span<const protocol::definition* const> all() {
  static const std::array registered{&gmac::definition()};
  return registered;
}

} // namespace tdmacheck::protocols
