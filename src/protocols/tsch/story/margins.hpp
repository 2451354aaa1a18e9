#pragma once

#include "document/result.hpp"
#include "protocols/tsch/offsets/survey.hpp"

namespace tdmacheck::tsch {

/// Infinite for an offset without a bound.
double microseconds(std::optional<wide> time, const configuration& config);
/// An integer where it is one, and null without a bound.
document::value microseconds_data(std::optional<wide> time, const configuration& config);

/// Adds the widest offset beside the usual estimate, the offsets by depth, and each link's margin.
void add_margins(document::result& out, const configuration& config, const survey& known,
                 const document::demand& wanted);

} // namespace tdmacheck::tsch
