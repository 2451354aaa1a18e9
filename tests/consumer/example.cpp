#include <zone/dbm.hpp>

#include <iostream>

int main() try {
  using namespace tdmacheck::zone;
  constexpr clock_id x = 1;
  constexpr clock_id y = 2;
  dbm zone(space(2, width::bits16));
  zone.delay();
  if (!zone.constrain({x, 0, bound::at_most(5)}))
    return 1;
  zone.reset(y);
  zone.delay();
  std::cout << "x - y <= " << zone.at(x, y).value() << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
