find_package(doctest REQUIRED)

add_compile_options(-O1 -Wall -Wextra -Wno-missing-field-initializers)
add_compile_definitions(DOCTEST_CONFIG_SUPER_FAST_ASSERTS TDMACHECK_ROOT="${PROJECT_SOURCE_DIR}"
                        TDMACHECK_BUILD="${PROJECT_BINARY_DIR}")
file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(test_common STATIC ${common_sources})
target_include_directories(test_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_common PUBLIC doctest::doctest tdmacheck::tdma)

function(add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE test_common ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

add_suite(zone tdmacheck::zone)
add_suite(language tdmacheck::analysis)
add_suite(engines tdmacheck::analysis)
add_suite(cli)
add_dependencies(cli_test tdmacheck)
add_suite(product)
add_dependencies(product_test tdmacheck)
target_compile_definitions(product_test PRIVATE TDMACHECK_FLAGS="${CMAKE_CXX_FLAGS_RELEASE}")

# Compiled in every build, so that they are linted and do not rot.
add_library(compiled_only OBJECT consumer/example.cpp fuzz/readers.cpp)
target_link_libraries(compiled_only PRIVATE tdmacheck::analysis)
if(TDMACHECK_SANITIZE MATCHES fuzzer)
  add_executable(fuzz_readers fuzz/readers.cpp)
  target_link_libraries(fuzz_readers PRIVATE tdmacheck::analysis -fsanitize=fuzzer)
endif()
