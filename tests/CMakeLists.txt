find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_library(RAPIDCHECK rapidcheck REQUIRED)
include(GoogleTest)

# Tests compile much faster so, and the code under test is optimised all the same.
add_compile_options(-O1)

oncue_library(oncue_test_support tests/support oncue_testing oncue_rehearsal GTest::gmock)
oncue_precompiled(oncue_test_support)
set_source_files_properties(support/kinds_test.cpp PROPERTIES COMPILE_DEFINITIONS SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

oncue_library(oncue_simulation tests/simulation oncue_test_support)
oncue_precompiled(oncue_simulation)

function(oncue_test_program target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${target})
  oncue_sources(${target} ${sources})
  oncue_precompiled(${target})
  target_link_libraries(${target} PRIVATE oncue_simulation CLI11::CLI11 ${JEMALLOC})
endfunction()

oncue_test_program(oncue_tests core/*.cpp protocol/*.cpp api/*.cpp plane/*.cpp)
target_link_libraries(oncue_tests PRIVATE GTest::gtest_main ${RAPIDCHECK})
gtest_discover_tests(oncue_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=500")

# end_to_end/test_attach.py runs these again, through the cluster store.
oncue_test_program(oncue_store_tests store/*.cpp)
target_link_libraries(oncue_store_tests PRIVATE GTest::gtest_main)
gtest_discover_tests(oncue_store_tests)

oncue_test_program(oncue_seeds seeds.cpp)
add_test(NAME simulation COMMAND oncue_seeds --count 300 --require-coverage)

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
add_library(oncue_ownership OBJECT ownership/trespasses.cpp)
target_link_libraries(oncue_ownership PRIVATE oncue_messages)
oncue_precompiled(oncue_ownership)
foreach(trespass RANGE 1 5)
  add_test(NAME ownership.${trespass} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}
           -DTRESPASS=${trespass} ${CMAKE_CURRENT_SOURCE_DIR}/ownership/trespasses.cpp)
  set_tests_properties(ownership.${trespass} PROPERTIES
    PASS_REGULAR_EXPRESSION "trespasses.cpp:[0-9:]+ error: (no matching function for call to|could not convert|cannot convert)")
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME end_to_end.${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(end_to_end.${name} PROPERTIES SKIP_RETURN_CODE 77
                       ENVIRONMENT "ONCUE=$<TARGET_FILE:oncue>;ONCUE_SANITIZE=${ONCUE_SANITIZE}"
                       TIMEOUT 3600 RUN_SERIAL ON)
endforeach()
