# Each folder is a library. It can include only the folders that it names here, and those that they name.
oncue_library(oncue_core_common core/common Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
target_precompile_headers(oncue_core_common PRIVATE
  <algorithm> <chrono> <functional> <map> <memory> <set> <variant> <fmt/core.h> <nlohmann/json.hpp>)

# All the folders together.
add_library(oncue_core INTERFACE)
oncue_export(oncue_core)

function(oncue_core_folder folder)
  list(TRANSFORM ARGN PREPEND oncue_core_)
  oncue_library(oncue_core_${folder} core/${folder} ${ARGN})
  target_precompile_headers(oncue_core_${folder} REUSE_FROM oncue_core_common)
  target_link_libraries(oncue_core INTERFACE oncue_core_${folder})
endfunction()

oncue_core_folder(model         common)
oncue_core_folder(schema        model)
oncue_core_folder(devices       model)
oncue_core_folder(topology      schema)
oncue_core_folder(quota         devices topology)
oncue_core_folder(lifecycle     quota)
oncue_core_folder(accounting    lifecycle)
oncue_core_folder(scheduling    quota)
oncue_core_folder(jobs          lifecycle)
oncue_core_folder(job_kinds     jobs)
oncue_core_folder(provisioning  jobs)
oncue_core_folder(multicluster  job_kinds)
oncue_core_folder(validation    job_kinds)
oncue_core_folder(flavors       validation)
oncue_core_folder(sharding      jobs)
oncue_core_folder(explain       multicluster scheduling)
oncue_core_folder(simulation    accounting explain)

# No controller needs this one.
oncue_library(oncue_core_shadow core/shadow oncue_core_explain)
target_precompile_headers(oncue_core_shadow REUSE_FROM oncue_core_common)

target_link_libraries(oncue_core_common PRIVATE absl::time ICU::i18n ICU::uc OpenSSL::Crypto)
target_link_libraries(oncue_core_devices PRIVATE ICU::i18n ICU::uc)
target_link_libraries(oncue_core_schema PRIVATE Boost::url simdjson::simdjson yaml-cpp)
target_link_libraries(oncue_core_simulation PRIVATE ${LIBCSV})

file(GLOB definitions CONFIGURE_DEPENDS schema/definitions/*.yaml)
oncue_embed(oncue_core_schema definition_files ${definitions})
file(GLOB job_kinds CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/kinds/*.yaml)
oncue_embed(oncue_core_job_kinds job_kind_files ${job_kinds})
