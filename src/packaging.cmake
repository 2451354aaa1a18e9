# What `cmake --install` and CPack ship.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS tdmacheck)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/models ${PROJECT_SOURCE_DIR}/proofs
        DESTINATION ${CMAKE_INSTALL_DATADIR}/tdmacheck)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION ${CMAKE_INSTALL_DATADIR}/tdmacheck)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/sweep-parallel ${PROJECT_SOURCE_DIR}/scripts/sweep-slurm
        DESTINATION ${CMAKE_INSTALL_DATADIR}/tdmacheck/scripts)

function(install_completion shell folder name)
  add_custom_command(TARGET tdmacheck POST_BUILD COMMAND tdmacheck completion ${shell} > completion.${shell})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion.${shell} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()
install_completion(bash bash-completion/completions tdmacheck)
install_completion(fish fish/vendor_completions.d tdmacheck.fish)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tdmacheck)
set_target_properties(tdmacheck_zone PROPERTIES EXPORT_NAME zone POSITION_INDEPENDENT_CODE ON)
target_compile_features(tdmacheck_zone PUBLIC cxx_std_20)
install(TARGETS tdmacheck_zone EXPORT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tdmacheck)
install(FILES zone/bound.hpp zone/cover.hpp zone/dbm.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tdmacheck/zone)
install(EXPORT library NAMESPACE tdmacheck:: FILE tdmacheck-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tdmacheck-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tdmacheck-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tdmacheck project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "timed-automata checker for TDMA clock synchronisation")
set(CPACK_PACKAGE_DESCRIPTION "Decides gMAC configurations, sweeps their parameters, checks inductive proofs,\nand verifies UPPAAL and TChecker models.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
