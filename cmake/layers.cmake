# Includes point one way. The source root is on no include path: a target sees only the folders that it, or a
# target that it links, has exposed.
function(oncue_expose target scope folder)
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# The files of a folder are compiled as one, since most of each file's time goes on the same headers and templates.
# So their private names must differ.
option(CMAKE_UNITY_BUILD "Compile the files of a folder as one" ON)
# GCC would take the files that a unit includes for headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

function(oncue_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes `target` part of the installed package, as oncue::NAME.
function(oncue_export target)
  string(REPLACE oncue_ "" name ${target})
  add_library(oncue::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} INTERFACE_COMPILE_FEATURES cxx_std_20)
  set_property(GLOBAL APPEND PROPERTY ONCUE_LIBRARIES ${target})
endfunction()

# A static library of all the sources in and below `folder`.
function(oncue_library target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(${target} STATIC)
  oncue_sources(${target} ${sources})
  oncue_expose(${target} PUBLIC ${folder})
  target_link_libraries(${target} PUBLIC ${ARGN})
  oncue_export(${target})
endfunction()

function(oncue_precompiled target)
  target_precompile_headers(${target} REUSE_FROM oncue_messages)
endfunction()

# Gives `target` a function of the name `name`, which returns the texts of some files.
function(oncue_embed target name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(file ${ARGN})
    file(READ ${file} text)
    string(APPEND texts "R\"yaml(${text})yaml\",\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.cpp @ONLY CONTENT [[
#include <string_view>
#include <vector>
namespace oncue {
std::vector<std::string_view> @name@() { return {@texts@}; }
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()
