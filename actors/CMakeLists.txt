# No actor links another, so none can include another's header.
oncue_library(oncue_actor_support actors/support oncue_messages prometheus-cpp::core)
oncue_precompiled(oncue_actor_support)

foreach(actor accountant api_server cluster_store dispatcher flavor_syncer hub job_controller observer
              pod_releaser provisioning_controller scheduler webhooks workload_controller)
  oncue_library(oncue_${actor} actors/${actor} oncue_actor_support)
  oncue_precompiled(oncue_${actor})
  list(APPEND actors oncue_${actor})
endforeach()
target_link_libraries(oncue_api_server PRIVATE OpenSSL::Crypto SQLite::SQLite3 protobuf::libprotobuf)
target_link_libraries(oncue_cluster_store PUBLIC oncue_net)

# The platform goes by Go's name for it, as in Kueue's kueue_build_info.
string(TOLOWER ${CMAKE_SYSTEM_NAME}/${CMAKE_SYSTEM_PROCESSOR} platform)
string(REPLACE x86_64 amd64 platform ${platform})
string(REPLACE aarch64 arm64 platform ${platform})
set_property(SOURCE observer/build_info.cpp PROPERTY COMPILE_DEFINITIONS ONCUE_VERSION="${PROJECT_VERSION}"
             ONCUE_COMPILER="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}" ONCUE_PLATFORM="${platform}")

oncue_library(oncue_shadow actors/shadow oncue_actor_support oncue_core_shadow)
oncue_precompiled(oncue_shadow)

# These wire the actors together.
oncue_library(oncue_runtime actors/runtime ${actors} ${CAF_IO})
oncue_precompiled(oncue_runtime)

foreach(folder outside_check simulation)
  oncue_library(oncue_${folder} actors/${folder} oncue_runtime)
  oncue_precompiled(oncue_${folder})
endforeach()
