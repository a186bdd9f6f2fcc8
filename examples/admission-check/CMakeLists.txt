cmake_minimum_required(VERSION 3.25)
project(cost_centre LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(oncue 0.1 REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(cost_centre main.cpp)
target_link_libraries(cost_centre PRIVATE oncue::outside_check)

add_executable(cost_centre_test cost_centre_test.cpp)
target_link_libraries(cost_centre_test PRIVATE oncue::testing GTest::gmock_main)
