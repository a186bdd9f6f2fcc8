oncue_library(oncue_core core Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(oncue_core PRIVATE OpenSSL::Crypto simdjson::simdjson yaml-cpp ${LIBCSV})
target_precompile_headers(oncue_core PRIVATE
  <algorithm> <chrono> <functional> <map> <memory> <set> <variant> <fmt/core.h> <nlohmann/json.hpp>)

file(GLOB definitions CONFIGURE_DEPENDS schema/definitions/*.yaml)
oncue_embed(oncue_core definition_files ${definitions})
file(GLOB job_kinds CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/kinds/*.yaml)
oncue_embed(oncue_core job_kind_files ${job_kinds})
