add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
                    -Wnon-virtual-dtor -Woverloaded-virtual -Wno-missing-field-initializers $<$<BOOL:${TDMACHECK_WERROR}>:-Werror>)

# One library per folder. It links only what it names, so the build keeps the dependencies one-way.
function(add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(tdmacheck_${name} STATIC ${sources})
  add_library(tdmacheck::${name} ALIAS tdmacheck_${name})
  target_include_directories(tdmacheck_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_link_libraries(tdmacheck_${name} PUBLIC ${part_PUBLIC} PRIVATE ${part_PRIVATE})
endfunction()

add_part(support PUBLIC fmt::fmt PRIVATE Boost::headers TBB::tbb ${CSV_LIBRARY})
if(TDMACHECK_SANITIZE STREQUAL thread) # The file says why.
  set_source_files_properties(support/parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
add_part(zone PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)

bison_target(grammar language/uppaal/grammar.yy ${CMAKE_CURRENT_BINARY_DIR}/uppaal_grammar.cpp COMPILE_FLAGS -Werror)
flex_target(lexer language/uppaal/lexer.ll ${CMAKE_CURRENT_BINARY_DIR}/uppaal_lexer.cpp)
add_flex_bison_dependency(lexer grammar)
set_source_files_properties(${BISON_grammar_OUTPUT_SOURCE} ${FLEX_lexer_OUTPUTS} PROPERTIES COMPILE_OPTIONS "-w;-O1")
add_part(language PUBLIC tdmacheck::support PRIVATE Boost::headers pugixml::pugixml)
target_sources(tdmacheck_language PRIVATE ${BISON_grammar_OUTPUTS} ${FLEX_lexer_OUTPUTS})
add_part(model PUBLIC tdmacheck::language)
add_part(formats PUBLIC tdmacheck::model PRIVATE pugixml::pugixml)
add_part(explore PUBLIC tdmacheck::zone tdmacheck::model PRIVATE Boost::headers)
add_part(tdma PUBLIC tdmacheck::support nlohmann_json::nlohmann_json PRIVATE Boost::graph pugixml::pugixml tomlplusplus::tomlplusplus
         ${UTF8PROC_LIBRARY})

add_part(smt PUBLIC tdmacheck::support PkgConfig::Z3 PRIVATE Threads::Threads)
add_part(lineage PUBLIC tdmacheck::tdma PRIVATE tdmacheck::smt)
add_part(proof PUBLIC tdmacheck::explore PRIVATE tdmacheck::smt)

file(READ ${PROJECT_SOURCE_DIR}/models/gmac.xta gmac_model)
file(READ ${PROJECT_SOURCE_DIR}/proofs/gmac-clique.proof clique_proof)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../models/gmac.xta ../proofs/gmac-clique.proof)
configure_file(analysis/shipped.cpp.in shipped.cpp @ONLY)
add_part(analysis PUBLIC tdmacheck::lineage tdmacheck::proof tdmacheck::explore tdmacheck::formats
         PRIVATE pugixml::pugixml)
target_sources(tdmacheck_analysis PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shipped.cpp)

add_part(report PUBLIC tdmacheck::analysis)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tdmacheck ${cli_sources})
target_link_libraries(tdmacheck PRIVATE tdmacheck::report tdmacheck::smt CLI11::CLI11)
set_target_properties(tdmacheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(packaging.cmake)
