#include "network/reception_odds.hpp"

#include "network/flags.hpp"
#include "network/readers/readers.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <cassert>
#include <charconv>

namespace tdmacheck::network {
namespace {

/// A probability in units of 10^-places. Cutting a longer ratio off only raises its loss.
using share =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
constexpr int places = 100;

const share& certainty() {
  static const share whole = pow(share(10), places);
  return whole;
}

double nearest_double(const share& exact) {
  const std::string text = fmt::format("{}e-{}", exact.str(), places);
  double nearest = 0;
  std::from_chars(text.data(), text.data() + text.size(), nearest);
  return nearest;
}

reception_odds odds_when_lost(const share& lost) {
  assert(lost >= 0 && lost <= certainty());
  return {.lost = nearest_double(lost), .heard = nearest_double(certainty() - lost)};
}

/// The reader has refused any text that is no ratio.
std::optional<share> ratio_in(const listed_arc& listed) {
  if (listed.ratio.empty())
    return std::nullopt;
  // It takes a negative number that is too small for its own precision as 0.
  return std::clamp(share(scaled_fraction(listed.ratio, places).value().digits), share(0), certainty());
}

std::span<const listed_arc> listings_of(const topology& graph, arc wanted) {
  return {std::ranges::lower_bound(graph.ratios, wanted, {}, &listed_arc::ends),
          std::ranges::upper_bound(graph.ratios, wanted, {}, &listed_arc::ends)};
}

std::string mention(const topology& graph, arc named) {
  return fmt::format("{}: the link from {} to {}", graph.source, graph.names[named.sender],
                     graph.names[named.listener]);
}

std::string_view as_written(const listed_arc& listed) {
  if (listed.ratio.empty())
    return "none";
  return listed.ratio;
}

std::optional<share> ratio_of(const topology& graph, arc wanted) {
  std::span<const listed_arc> listings = listings_of(graph, wanted);
  if (listings.empty()) // Only --one-way mirror makes an arc that the file does not list.
    listings = listings_of(graph, {.sender = wanted.listener, .listener = wanted.sender});
  if (listings.empty())
    return std::nullopt;
  std::optional<share> ratio = ratio_in(listings.front());
  for (const listed_arc& repeated : listings.subspan(1))
    if (ratio_in(repeated) != ratio)
      throw input_error("{} is listed with different delivery ratios, {:.40} and {:.40}; keep one",
                        mention(graph, repeated.ends), as_written(listings.front()), as_written(repeated));
  return ratio;
}

} // namespace

reception_odds odds_of_loss(const setting& loss) {
  const std::optional<scaled_number> number = scaled_fraction(loss.text, places);
  if (!number || share(number->digits) < 0 || share(number->digits) > certainty())
    loss.refuse("expected a probability from 0 to 1, such as 0.01 or 1e-3, or a percentage such as 1%");
  if (!number->exact)
    loss.refuse("this has more than the limit of {} decimal places", places);
  return odds_when_lost(share(number->digits));
}

bool has_delivery_ratios(const topology& graph) {
  return std::ranges::any_of(graph.ratios, [](const listed_arc& each) { return !each.ratio.empty(); });
}

reception_odds odds_of(const topology& graph, arc wanted, std::optional<reception_odds> otherwise) {
  assert(graph.has(wanted));
  if (const std::optional<share> ratio = ratio_of(graph, wanted))
    return odds_when_lost(certainty() - *ratio);
  if (graph.is_weak(wanted))
    throw input_error("{} is weak and has no delivery ratio; it may miss any message, so no probability "
                      "describes it",
                      mention(graph, wanted));
  if (!otherwise)
    throw input_error("{} has no delivery ratio; say how often such links lose a message, as in --loss 1%",
                      mention(graph, wanted));
  return *otherwise;
}

void count_every_delivering_link(settings& given) {
  given.set({.key = every_delivering_key, .text = "true"});
}

} // namespace tdmacheck::network
