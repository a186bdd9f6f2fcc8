oncue_library(oncue_messages messages oncue_core spdlog::spdlog ${CAF_CORE} Threads::Threads)
target_precompile_headers(oncue_messages PRIVATE
  <algorithm> <deque> <map> <random> <set> <variant> <caf/all.hpp> <nlohmann/json.hpp> <spdlog/spdlog.h>)
