find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_library(RAPIDCHECK rapidcheck REQUIRED)
include(GoogleTest)

# Tests compile much faster so, and the code under test is optimised all the same.
add_compile_options($<$<CONFIG:Release>:-O1>)

oncue_library(oncue_core_test_support tests/core/support oncue_test_objects GTest::gmock ${RAPIDCHECK})
target_precompile_headers(oncue_core_test_support PRIVATE <gmock/gmock.h> <nlohmann/json.hpp> <rapidcheck.h>)

oncue_library(oncue_test_support tests/support oncue_core_test_support oncue_testing oncue_simulation)
target_precompile_headers(oncue_test_support PRIVATE
  <caf/all.hpp> <gmock/gmock.h> <nlohmann/json.hpp> <spdlog/spdlog.h>)
set_source_files_properties(support/kinds_test.cpp PROPERTIES COMPILE_DEFINITIONS SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

file(GLOB sources CONFIGURE_DEPENDS simulation/*.cpp simulation/clusters/*.cpp)
add_library(oncue_fault_simulation STATIC)
oncue_sources(oncue_fault_simulation ${sources})
oncue_expose(oncue_fault_simulation PUBLIC tests/simulation)
target_link_libraries(oncue_fault_simulation PUBLIC oncue_test_support oncue_core_shadow)
target_precompile_headers(oncue_fault_simulation REUSE_FROM oncue_test_support)

# One program for each folder, which `./dev quick FOLDER` builds and runs.
function(oncue_test_folder folder support)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(REPLACE / _ target oncue_${folder}_tests)
  add_executable(${target})
  oncue_sources(${target} ${sources})
  target_precompile_headers(${target} REUSE_FROM ${support})
  target_link_libraries(${target} PRIVATE ${support} ${ARGN} GTest::gtest_main ${JEMALLOC})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=500")
endfunction()

foreach(folder accounting common devices explain flavors jobs lifecycle model quota scheduling schema sharding simulation
               topology validation)
  oncue_test_folder(core/${folder} oncue_core_test_support oncue_core_${folder})
endforeach()
# end_to_end/test_attach.py runs those of actors/stores/ again, through the cluster store.
foreach(folder messages actors actors/api_server actors/observer actors/stores)
  oncue_test_folder(${folder} oncue_test_support)
endforeach()
oncue_test_folder(multicluster oncue_test_support)
oncue_test_folder(net oncue_test_support oncue_net)
oncue_test_folder(actors/shadow oncue_test_support oncue_shadow)
oncue_test_folder(integration oncue_test_support oncue_fault_simulation)

function(oncue_test_program target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${target})
  oncue_sources(${target} ${sources})
  target_precompile_headers(${target} REUSE_FROM oncue_test_support)
  target_link_libraries(${target} PRIVATE oncue_fault_simulation CLI11::CLI11 ${JEMALLOC})
endfunction()

oncue_test_program(oncue_seeds simulation/seeds/main.cpp)
add_test(NAME simulation COMMAND oncue_seeds --count 300 --require-coverage)
add_test(NAME simulation.clusters COMMAND oncue_seeds --clusters --count 60 --require-coverage)

if(NOT ONCUE_SANITIZE)
  oncue_test_program(oncue_benchmarks benchmarks/*.cpp)
  target_link_libraries(oncue_benchmarks PRIVATE benchmark::benchmark_main)
  oncue_test_program(oncue_memory benchmarks/memory/*.cpp)
endif()

# end_to_end/test_package.py builds this again, outside the tree.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/admission-check example EXCLUDE_FROM_ALL)

add_library(oncue_jumping_clock MODULE faults/jumping_clock.cpp)
set_target_properties(oncue_jumping_clock PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} PREFIX "")
target_compile_options(oncue_jumping_clock PRIVATE -fno-sanitize=all)

# Every build compiles the fuzzer. Only that of `./dev fuzz` can link it.
add_library(oncue_fuzz_targets OBJECT fuzz/targets.cpp)
target_link_libraries(oncue_fuzz_targets PUBLIC oncue_core)
target_include_directories(oncue_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR})
if(ONCUE_SANITIZE MATCHES fuzzer)
  add_executable(oncue_fuzz ../actors/api_server/field_paths.cpp ../actors/api_server/protobuf.cpp
                 ../actors/api_server/strategic_merge.cpp)
  target_link_libraries(oncue_fuzz PRIVATE oncue_fuzz_targets protobuf::libprotobuf -fsanitize=fuzzer)
endif()

# The file builds as it stands, and with each trespass switched on it must not.
add_library(oncue_ownership OBJECT messages/compile_errors/trespasses.cpp)
target_link_libraries(oncue_ownership PRIVATE oncue_messages)
oncue_precompiled(oncue_ownership)
foreach(trespass RANGE 1 8)
  add_test(NAME ownership.${trespass} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}
           -DTRESPASS=${trespass} ${CMAKE_CURRENT_SOURCE_DIR}/messages/compile_errors/trespasses.cpp)
  set_tests_properties(ownership.${trespass} PROPERTIES
    PASS_REGULAR_EXPRESSION "trespasses.cpp:[0-9:]+ error: (no matching function for call to|could not convert|cannot convert)")
endforeach()

add_test(NAME fields COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/messages/compile_errors/added_field.py
         ${CMAKE_CXX_COMPILER})

file(GLOB scripts CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME end_to_end.${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(end_to_end.${name} PROPERTIES SKIP_RETURN_CODE 77
                       ENVIRONMENT "ONCUE=$<TARGET_FILE:oncue>;ONCUE_SANITIZE=${ONCUE_SANITIZE}"
                       TIMEOUT 3600 RUN_SERIAL ON)
endforeach()
# These spend much of their time waiting, measure nothing, and hold no Lease that a busy machine could let expire. The
# cost starts them before the short tests, which then fill the gaps.
foreach(name attach attach_insight attach_kinds attach_tenants chart conformance dispatch elastic hangs manual
             multicluster pages spread_conformance switch)
  set_tests_properties(end_to_end.test_${name} PROPERTIES RUN_SERIAL OFF COST 300)
endforeach()
