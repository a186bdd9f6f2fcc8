#include "core/schema/request_target.hpp"

#include <array>

#include <boost/url/url.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"

namespace oncue {

RequestTarget RequestTarget::parse(std::string_view text) try {
  // Unlike Boost's parser, its setters take a selector that was typed into curl unescaped, as Kubernetes does.
  const auto path = text.substr(0, text.find('?'));
  boost::urls::url url;
  url.set_encoded_path(path).set_encoded_query(text.substr(std::min(path.size() + 1, text.size())));
  RequestTarget target;
  std::ranges::copy_if(url.segments(), std::back_inserter(target.steps),
                       [](const std::string& step) { return !step.empty(); });
  for (const auto& parameter : url.params({true})) target.query[parameter.key] = parameter.value;
  return target;
} catch (const boost::system::system_error&) {
  throw BadInput("the URL has a % that two hexadecimal digits do not follow");
}

std::string RequestTarget::parameter(const std::string& name) const { return value_of(query, name); }

bool RequestTarget::flag(const std::string& name) const {
  return contains(std::array{"true", "True", "1"}, parameter(name));
}

std::optional<std::uint64_t> RequestTarget::number(const std::string& name) const {
  const auto text = parameter(name);
  const auto value = parse_integer<std::uint64_t>(text);
  if (!value && !text.empty()) throw BadInput(fmt::format("{} must be a whole number, not \"{}\"", name, text));
  return value == 0U ? std::nullopt : value;
}

}  // namespace oncue
