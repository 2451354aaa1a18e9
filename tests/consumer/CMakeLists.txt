# Another project that uses the installed zone library.
cmake_minimum_required(VERSION 3.22)
project(zone_example LANGUAGES CXX)

find_package(tdmacheck 0.1 REQUIRED)
add_executable(zone_example example.cpp)
target_link_libraries(zone_example PRIVATE tdmacheck::zone)
