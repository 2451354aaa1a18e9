#pragma once

#include "document/sequence_chart.hpp"

namespace tdmacheck::render {

/// A table, so that it breaks between pages and repeats its head there. sequence.css draws the lines.
std::string as_table(const document::sequence_chart& drawn);

} // namespace tdmacheck::render
