#include "support/digest.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <fmt/format.h>

namespace tdmacheck {

std::string digest(const std::string& text) {
  return fmt::format("{:02x}",
                     fmt::join(boost::uuids::name_generator_sha1(boost::uuids::ns::oid())(text), ""));
}

} // namespace tdmacheck
