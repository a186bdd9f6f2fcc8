#include "app/io/plane_api.hpp"

#include <future>

#include <fmt/core.h>

#include "app/io/output.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {

PlaneAnswer ask_plane(ClusterReader& reader, PlaneRequest request, const std::string& home,
                      bool is_about_home) {
  const auto& api = oncue_visibility();
  if (is_about_home) request.parameters["namespace"] = home;
  std::string query;
  for (const auto& [name, value] : request.parameters) {
    if (!value.empty())
      query += fmt::format("{}{}={}", query.empty() ? '?' : '&', name, percent_encoded(value));
  }
  const auto ask = [&](const std::string& scope) {
    const bool posts = !request.body.is_null();
    auto pending = std::async(std::launch::async, [&] {
      return reader.request(
          {posts ? "POST" : "GET",
           fmt::format("/apis/{}/{}/{}{}{}", api.group, api.versions.front(), scope, request.path, query),
           posts ? to_text(request.body) : ""});
    });
    if (pending.wait_for(Seconds(5)) != std::future_status::ready)
      warn("still waiting for oncue's answer, for up to a minute");
    return pending.get();
  };
  PlaneAnswer answer;
  auto response = ask("");
  if (response.code == 403) {
    answer.only_namespace = home;
    response = ask(fmt::format("namespaces/{}/", percent_encoded(home)));
  }
  if (response.code == 400) throw BadInput(problem_in(response));
  answer.code = response.code;
  auto body = Json::parse(response.body, nullptr, false);
  if (response.code == 200 ? member(body, "time").is_string()
                           : response.code != 403 && at_path(body, "details.group") == api.group) {
    answer.body = std::move(body);
  } else if (response.code == 403) {
    answer.problem = fmt::format(
        "You are not allowed to ask oncue about namespace {}; the role oncue-user allows that", home);
  } else if (response.code != 404) {
    answer.problem = "oncue did not answer, so this is read from the cluster: " + problem_in(response);
  }
  return answer;
}

}  // namespace oncue
