# What `cmake --install` puts in place, as two components, and a .deb of each.
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/oncue.1.gz DEPENDS oncue WORKING_DIRECTORY ${generated}
  COMMAND oncue completion bash > oncue.bash
  COMMAND oncue completion fish > oncue.fish
  COMMAND oncue completion zsh > oncue.zsh
  COMMAND oncue help --man > oncue.1
  COMMAND gzip -9nf oncue.1)
add_custom_target(oncue_manual ALL DEPENDS ${generated}/oncue.1.gz)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS oncue)
# kubectl runs a program of this name for `kubectl oncue`.
file(CREATE_LINK oncue ${generated}/kubectl-oncue SYMBOLIC)
install(FILES ${generated}/kubectl-oncue TYPE BIN)
install(FILES ${generated}/oncue.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/oncue.bash DESTINATION ${data}/bash-completion/completions RENAME oncue)
install(FILES ${generated}/oncue.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES ${generated}/oncue.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _oncue)
install(FILES cmake/oncue.service DESTINATION lib/systemd/system)
install(FILES README.md CHANGELOG.md LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY config DESTINATION ${data}/oncue PATTERN run EXCLUDE)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
get_property(libraries GLOBAL PROPERTY ONCUE_LIBRARIES)
list(REMOVE_ITEM libraries oncue_simulation)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/oncue)
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/oncue)
install(TARGETS ${libraries} EXPORT oncue-targets INCLUDES DESTINATION ${headers})
install(EXPORT oncue-targets NAMESPACE oncue:: DESTINATION ${package})
write_basic_package_version_file(${generated}/oncue-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/oncue-config.cmake ${generated}/oncue-config-version.cmake DESTINATION ${package})
# Only the headers that docs/testing.md and the example need, and those that they include.
set(wanted actors/outside_check/outside_check.hpp actors/support/agenda.hpp core/scheduling/scheduler.hpp
  core/schema/codec.hpp messages/scheduling.hpp testing/dialogue.hpp)
while(wanted)
  list(POP_FRONT wanted header)
  list(APPEND installed ${header})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${headers}/${folder})
  file(STRINGS ${header} included REGEX "^#include \"")
  list(TRANSFORM included REPLACE "#include \"(.*)\"" "\\1")
  list(APPEND wanted ${included})
  list(REMOVE_ITEM wanted ${installed})
endwhile()
install(DIRECTORY examples DESTINATION ${data}/oncue)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The oncue project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "job admission for shared GPU and batch clusters")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME oncue)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS kubernetes-client)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "It decides when jobs may start, and speaks the API of Kueue.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME liboncue-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The libraries for writing and testing actors of your own.")
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS libabsl-dev libboost1.81-dev libboost-url1.81-dev libcaf-dev
  libcsv-dev libgmock-dev libicu-dev libnghttp2-dev libprotobuf-dev libsimdjson-dev libspdlog-dev libsqlite3-dev libssl-dev
  libcurl4-openssl-dev libyaml-cpp-dev nlohmann-json3-dev prometheus-cpp-dev zlib1g-dev)
include(CPack)
