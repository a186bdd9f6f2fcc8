# No actor links another, so none can include another's header.
oncue_library(oncue_actor_support actors/support oncue_messages prometheus-cpp::core)
oncue_precompiled(oncue_actor_support)

foreach(actor api_server cluster flavor_syncer hub job_controller link observer pod_releaser
              provisioning_controller roster_keeper scheduler stand_ins webhooks workload_controller)
  oncue_library(oncue_${actor} actors/${actor} oncue_actor_support)
  oncue_precompiled(oncue_${actor})
  list(APPEND actors oncue_${actor})
endforeach()
target_link_libraries(oncue_api_server PRIVATE OpenSSL::Crypto SQLite::SQLite3 protobuf::libprotobuf)

oncue_library(oncue_https actors/https oncue_messages OpenSSL::SSL)

oncue_library(oncue_api_client actors/api_client oncue_https)
target_compile_definitions(oncue_api_client PRIVATE BOOST_PROCESS_USE_STD_FS)
target_link_libraries(oncue_cluster PUBLIC oncue_api_client)

oncue_library(oncue_tunnels actors/tunnels oncue_https)

oncue_library(oncue_runtime actors/runtime ${actors} ${CAF_IO})
oncue_precompiled(oncue_runtime)

oncue_library(oncue_rehearsal actors/rehearsal oncue_runtime)
oncue_precompiled(oncue_rehearsal)

oncue_library(oncue_outside_check actors/outside_check oncue_runtime)
oncue_precompiled(oncue_outside_check)
