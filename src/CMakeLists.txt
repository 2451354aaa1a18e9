add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
                    -Wnon-virtual-dtor -Woverloaded-virtual $<$<BOOL:${TDMACHECK_WERROR}>:-Werror>)

# One library per folder. It links only what it names, so the build keeps the dependencies one-way.
function(add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(tdmacheck_${name} STATIC ${sources})
  add_library(tdmacheck::${name} ALIAS tdmacheck_${name})
  target_include_directories(tdmacheck_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(tdmacheck_${name} PUBLIC ${part_PUBLIC} PRIVATE ${part_PRIVATE})
endfunction()

add_part(support PUBLIC fmt::fmt PRIVATE Boost::headers)
add_part(zone PRIVATE Eigen3::Eigen)
