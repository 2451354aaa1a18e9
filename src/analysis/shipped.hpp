#pragma once

#include <string_view>

/// Files of the repository, compiled in so that the program runs from anywhere.
namespace tdmacheck::analysis::shipped {

extern const std::string_view gmac_model;
extern const std::string_view clique_proof;
extern const std::string_view version;

} // namespace tdmacheck::analysis::shipped
