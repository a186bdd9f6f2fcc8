oncue_library(oncue_core core Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(oncue_core PRIVATE OpenSSL::Crypto yaml-cpp)

file(GLOB definitions CONFIGURE_DEPENDS schema/definitions/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${definitions})
foreach(definition ${definitions})
  file(READ ${definition} text)
  string(APPEND texts "R\"yaml(${text})yaml\",\n")
endforeach()
file(CONFIGURE OUTPUT definition_files.cpp @ONLY CONTENT [[
#include <string_view>
#include <vector>
namespace oncue {
std::vector<std::string_view> definition_files() { return {@texts@}; }
}
]])
target_sources(oncue_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/definition_files.cpp)
