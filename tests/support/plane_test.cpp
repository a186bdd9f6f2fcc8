#include "tests/support/plane_test.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/job_workload.hpp"

namespace oncue::test {

void ServerTest::start_server(std::shared_ptr<Storage> storage) {
  database = std::make_shared<Database>(std::move(storage));
  server = started(start_api_server(environment, database, 1));
  client.emplace(server);
}

Answer ServerTest::done(Answer answer) {
  system.run_until_idle();
  return answer;
}

Json ServerTest::must(Answer answer) {
  answer = done(std::move(answer));
  if (answer->code() >= 300) throw std::runtime_error(answer->message());
  return answer->body();
}

Json ServerTest::create(std::string_view kind, const std::string& name, const Json& body) {
  return must(client->create(document(kind, name, body)));
}

Json ServerTest::patch(std::string_view kind, const std::string& name, const std::string& patch,
                       const std::string& suffix) {
  return must(client->patch(kind, name, yaml(patch), suffix));
}

void PlaneTest::start_plane() {
  start_server();
  plane.emplace(environment, server, AssignmentsLease{caller_of(server), "default"}, settings);
  stand_ins.emplace(start_stand_ins(environment, server));
  create("ResourceFlavor", "standard");
}

void PlaneTest::create_queue(const std::string& name, const Json& body) {
  create("ClusterQueue", name, body);
  create("LocalQueue", name, leading_to(name));
}

void PlaneTest::restart_controllers() {
  plane->crash();
  wait(Seconds(1));
}

Ref<Workload> PlaneTest::workload_of(const std::string& job) const {
  return get<Workload>(workload_name(outline_of(get<Job>(job), environment.configuration)));
}

std::string PlaneTest::running() const {
  std::vector<std::string> names;
  for (const auto& [key, stored] : database->table(Job::kind)) {
    const auto& job = *std::get<Ref<Job>>(stored->object);
    if (!job.spec.suspend && !job.status.ending()) names.push_back(key.name);
  }
  return joined(names, " ");
}

std::string PlaneTest::why_waiting(const std::string& job) const {
  return message_of(workload_of(job)->status.conditions, names::quota_reserved);
}

}  // namespace oncue::test
