#pragma once

#include <string_view>

/// Files of the repository, compiled in so that the program runs from anywhere.
namespace tdmacheck::gmac::shipped {

extern const std::string_view model;
extern const std::string_view model_with_faults;
extern const std::string_view clique_proof;

} // namespace tdmacheck::gmac::shipped
