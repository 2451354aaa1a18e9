find_package(doctest REQUIRED)

add_compile_options(-O1 -Wall -Wextra)
add_compile_definitions(DOCTEST_CONFIG_SUPER_FAST_ASSERTS TDMACHECK_ROOT="${PROJECT_SOURCE_DIR}")
add_library(test_main STATIC main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC doctest::doctest)

function(add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE test_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

add_suite(zone tdmacheck::zone)
