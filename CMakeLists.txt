cmake_minimum_required(VERSION 3.25)
project(oncue VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# That of `./dev quick`.
set(CMAKE_CXX_FLAGS_QUICK "-O0")
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -pthread)
# The standard library of GCC 12 calls what it has deprecated itself.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

set(ONCUE_SANITIZE "" CACHE STRING "What to give -fsanitize, such as address,undefined")
if(ONCUE_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  # Instrumented code draws warnings that the plain build does not.
  add_compile_options(-fsanitize=${ONCUE_SANITIZE} -fno-sanitize-recover=all -Wno-error -w)
  # These four double GCC's time, and AddressSanitizer already stops at most of what they find.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-sanitize=null,alignment,object-size,pointer-overflow>)
  add_link_options(-fsanitize=${ONCUE_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(core)
add_subdirectory(messages)
add_subdirectory(net)
add_subdirectory(actors)
add_subdirectory(app)
add_subdirectory(testing)
include(cmake/package.cmake)

option(ONCUE_TESTS "Build the tests and benchmarks, which need GoogleTest, RapidCheck and Google Benchmark" OFF)
if(ONCUE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
