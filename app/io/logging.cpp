#include "app/io/logging.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "core/schema/json.hpp"

namespace oncue {
namespace {

class EscapedMessage : public spdlog::custom_flag_formatter {
 public:
  explicit EscapedMessage(bool as_json) : as_json_(as_json) {}

  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    std::string text(entry.payload.begin(), entry.payload.end());
    if (as_json_) text = to_text(text);
    for (const char symbol : text) {
      const auto code = static_cast<unsigned char>(symbol);
      if (code < ' ' || code == 0x7F) {
        fmt::format_to(std::back_inserter(line), "\\u{:04x}", code);
      } else {
        line.push_back(symbol);
      }
    }
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<EscapedMessage>(as_json_);
  }

 private:
  bool as_json_;
};

}  // namespace

std::shared_ptr<spdlog::logger> make_logger(bool as_json) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<EscapedMessage>('*', as_json);
  formatter->set_pattern(as_json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%*})"
                                 : "%Y-%m-%dT%T.%eZ %l %*");
  auto log = std::make_shared<spdlog::logger>("oncue", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  log->set_formatter(std::move(formatter));
  return log;
}

}  // namespace oncue
