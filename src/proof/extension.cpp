#include "proof/extension.hpp"

namespace tdmacheck::proof {

const extension& no_extension() {
  static const extension plain;
  return plain;
}

} // namespace tdmacheck::proof
