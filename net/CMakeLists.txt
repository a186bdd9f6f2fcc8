# Sockets, TLS and the Kubernetes client. Nothing here is an actor.
oncue_library(oncue_net net oncue_messages OpenSSL::SSL)
target_link_libraries(oncue_net PRIVATE Boost::url CURL::libcurl ZLIB::ZLIB ${NGHTTP2})
target_compile_definitions(oncue_net PRIVATE BOOST_PROCESS_USE_STD_FS)
