#include <boost/algorithm/string/case_conv.hpp>

#include "app/commands/commands.hpp"
#include "app/io/direct_explainer.hpp"
#include "app/io/discovery.hpp"
#include "app/io/manifests.hpp"
#include "app/io/output.hpp"
#include "app/io/plane_api.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/paths.hpp"

namespace oncue {
namespace {

struct ExplainOptions {
  ClusterOptions cluster;
  /// KIND/NAME, or KIND and NAME.
  std::vector<std::string> target;
  std::vector<std::string> files;
  std::string namespace_name;
  std::string configuration;
  std::string output;
  bool exit_code = false;
};

/// Asks oncue, and reads the cluster itself if that does not answer.
class Asker {
 public:
  explicit Asker(const ExplainOptions& options)
      : options_(options),
        reader_(options.cluster),
        home_(options.namespace_name.empty() ? reader_.home() : options.namespace_name) {}

  Json about_object() {
    const auto text = joined(options_.target, "/");
    const auto slash = text.find('/');
    const auto word = slash == std::string::npos
                          ? "job"
                          : boost::to_lower_copy(text.substr(0, std::min(slash, text.find('.'))));
    const auto name = text.substr(slash + 1);
    if (name.empty() || contains(name, '/'))
      throw BadInput(text + ": write KIND/NAME, and give the namespace with -n");
    if (auto found = find(word == "wl" || word == "kwl" ? "workload" : word, name)) return std::move(*found);
    const auto resource = discover(reader_, word);
    if (!resource)
      throw BadInput(
          fmt::format("{} was not found in namespace {}, and the cluster lists no kind \"{}\"; write "
                      "KIND/NAME, and give the namespace with -n",
                      text, home_, word));
    if (!resource->is_namespaced)
      throw BadInput(fmt::format(
          "a {} leads to no Workload; name a job, or see `oncue status` and `oncue queue`", resource->kind));
    if (auto found = means_kind(word, resource->kind) ? std::nullopt : find(resource->kind, name))
      return std::move(*found);
    throw BadInput(why_not_found(text, *resource, name));
  }

  Json about_files(const std::vector<Manifest>& manifests) {
    const auto is_job = [](const Manifest& each) { return is_work(*each.kind) || has_pods(*each.kind); };
    if (std::ranges::none_of(manifests, is_job)) return Json::array();
    for (const auto& manifest : manifests) {
      const auto own = is_job(manifest) ? key_in(manifest.document).namespace_ : "";
      if (!own.empty() && !options_.namespace_name.empty() && own != home_)
        stop_at_error(manifest.remark(
            {"metadata.namespace", fmt::format("it is {}, but -n is {}; leave out one", own, home_)}));
    }
    // oncue takes only jobs. What other queues would do is worked out here, with the user's own rights.
    if (!options_.configuration.empty() || !std::ranges::all_of(manifests, is_job))
      return direct().explain(manifests);
    auto documents = Json::array();
    for (const auto& manifest : manifests) {
      auto& document = documents.emplace_back(manifest.document);
      if (document["metadata"].is_object()) document["metadata"].emplace("namespace", home_);
    }
    const auto answer = ask({"explanations", {}, {{"items", documents}}}, key_in(documents.front()).namespace_);
    if (answer.code != 200) return direct().explain(manifests);
    for (const auto& each : member(answer.body, "problems")) {
      stop_at_error(
          manifests.at(each.at("index"))
              .remark({text_of(member(each, "field")), text_of(member(each, "message"))},
                      member(each, "level") == "warning" ? Remark::Level::Warning : Remark::Level::Error));
    }
    return member(answer.body, "items");
  }

 private:
  PlaneAnswer ask(PlaneRequest request, const std::string& namespace_name) {
    auto answer = ask_plane(reader_, std::move(request), namespace_name.empty() ? home_ : namespace_name, true);
    note_ = answer.problem;
    if (answer.body.is_null()) answer.code = 0;
    return answer;
  }

  DirectExplainer& direct() {
    if (!options_.configuration.empty())
      note_ = "Without --config, oncue itself is asked, which sees everything";
    if (!direct_) direct_.emplace(reader_, home_, options_.configuration, note_);
    return *direct_;
  }

  std::optional<Json> find(const std::string& kind, const std::string& name) {
    if (!options_.configuration.empty() || direct_) return direct().explain(kind, name);
    auto answer = ask({"explanations/" + percent_encoded(name), {{"kind", kind}}}, home_);
    if (answer.code == 0) return direct().explain(kind, name);
    if (answer.code == 404) return std::nullopt;
    if (answer.code != 200) throw BadInput(text_of(member(answer.body, "message")));
    return std::move(answer.body);
  }

  std::string why_not_found(const std::string& text, const ServedResource& resource, const std::string& name) {
    const auto response =
        reader_.request({"GET", fmt::format("{}/namespaces/{}/{}/{}", resource.group_version_path,
                                            percent_encoded(home_), resource.plural, percent_encoded(name))});
    if (response.code == 404)
      return fmt::format("{} was not found in namespace {}; check the name, or give -n", text, home_);
    if (direct_ && !reader_.may_list(Workload::kind, home_))
      return fmt::format(
          "you are not allowed to read the Workloads of namespace {}; give -n with your own, or ask for "
          "the role oncue-user in it",
          home_);
    if (response.code != 200)
      return fmt::format(
          "{} leads to no Workload in namespace {}, and you may not read whether it exists; check the name, "
          "or give -n",
          text, home_);
    if (direct_ && !reader_.may_list(Pod::kind, home_))
      return fmt::format(
          "{} exists, but you are not allowed to list the Pods that could lead to its Workloads; ask "
          "about one of those that `kubectl get workloads` lists",
          text);
    const bool has_queue = at_path(parse_json(response.body), "metadata.labels").contains(names::queue_label);
    return fmt::format("{} exists, but has no Workload: {}", text,
                       has_queue
                           ? "it has no Pods yet, its kind is not in integrations.frameworks, or its namespace "
                             "is not managed. `kubectl describe` shows its Events"
                           : fmt::format("it lacks the label {}, so it waits in no queue", names::queue_label));
  }

  const ExplainOptions& options_;
  ClusterReader reader_;
  std::string home_;
  std::string note_;
  std::optional<DirectExplainer> direct_;
};

void print_explanations(const Json& all) {
  const char* separator = "";
  for (const auto& explanation : all) {
    for (const auto& paragraph : member(explanation, "text")) {
      fmt::print("{}{}\n", std::exchange(separator, "\n"), printable(text_of(member(paragraph, "heading"))));
      for (const auto& line : texts_of(member(paragraph, "lines"))) fmt::print("  {}\n", printable(line));
    }
  }
}

/// Says why a job waits, and when it will start. It changes nothing. Throws BadInput.
int show_explanation(const ExplainOptions& options) {
  static const std::map<std::string, int> codes{{"waits", 3}, {"neverFits", 4}, {"unknown", 5}};
  const auto manifests = read_what_bears_on_admission(options.files);
  Asker asker(options);
  auto all = options.files.empty() ? Json::array({asker.about_object()}) : asker.about_files(manifests);
  if (all.empty()) throw BadInput("the files have no job and no Workload to explain");
  int code = 0;
  for (auto& each : all) {
    for (const auto* field : {"apiVersion", "kind", "time"}) each.erase(field);
    code = std::max(code, value_of(codes, text_of(member(each, "outlook"))));
  }
  options.output == "json" ? print_json(all.size() == 1 ? all[0] : all) : print_explanations(all);
  return options.exit_code ? code : 0;
}

}  // namespace

void add_explain_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "explain", "Say why a job waits, what would let it in, and when it will start",
                  "oncue explain job/train -n research\n  oncue explain -f job.yaml", show_explanation);
  auto* what = command.add_option_group("What to explain")->require_option(1);
  what->add_option("target", options.target, "Such as job/NAME, pod/NAME, deployment/NAME or workload/NAME")
      ->type_name("KIND/NAME")
      ->expected(1, 2);
  what->add_option("-f,--filename", options.files, "A manifest that is not submitted yet; may be repeated")
      ->type_name("FILE");
  command.add_option("-n,--namespace", options.namespace_name, "By default, that of the context")
      ->type_name("NAME");
  add_cluster_options(command, options.cluster);
  command
      .add_option("--config", options.configuration,
                  "Read the cluster directly, and take this for its Configuration")
      ->type_name("FILE");
  command.add_flag(
      "--exit-code", options.exit_code,
      "Exit with 3 if it has to wait, with 4 if it can never fit, and with 5 if that cannot be told");
  add_output(command, options.output);
}

}  // namespace oncue
