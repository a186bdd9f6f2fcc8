#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/job_kinds/pod_set_sites.hpp"
#include "core/jobs/injection.hpp"
#include "core/model/pod_termination.hpp"
#include "core/schema/codec.hpp"

namespace oncue {
namespace {

PodSetSite declared_site(const Json& component, const Json& declaration) {
  const auto note = [&](const char* name) {
    return text_of(member(member(declaration, "annotations"),
                          std::string("workload.codeflare.dev.appwrapper/tas-") + name));
  };
  PodSetSite site{.count = declaration.value("replicas", 1),
                  .ranking = {.pod_index_label = note("pod-index-label"),
                              .sub_group_index_label = note("sub-group-index-label"),
                              .sub_group_count = parse_integer<std::int32_t>(note("sub-group-count"))},
                  .place = pointer_to(text_of(member(declaration, "path")))};
  site.pods = at_pointer(component, site.place);
  return site;
}

std::vector<PodSetSite> sites_in(const JobKind& kind, const Json& component) {
  std::vector<PodSetSite> sites;
  for (const auto& declaration : member(component, "podSets"))
    sites.push_back(declared_site(component, declaration));
  const auto* rules = lookup(kind.wraps, text_of(at_path(component, "template.kind")));
  if (!sites.empty() || !rules) return sites;
  sites = find_sites(*rules, member(component, "template"));
  for (auto& site : sites) site.place = Pointer("/template") / site.place;
  return sites;
}

Pointer component_of(const PodSetSite& site) { return Pointer("/spec/components") / site.component; }

Json picked(const Json& from, std::initializer_list<const char*> names, Json defaults = Json::object()) {
  for (const auto* name : names) {
    if (!member(from, name).is_null()) defaults[name] = from[name];
  }
  return defaults;
}

bool is_latest(std::string_view image) {
  const auto named_part = image.substr(0, image.find('@'));
  const auto last = named_part.substr(named_part.rfind('/') + 1);
  return last.ends_with(":latest") || (named_part == image && last.find(':') == std::string_view::npos);
}

Json container_in_kueue(const Json& container) {
  return picked(
      container,
      {"name", "image", "command", "args", "securityContext", "terminationMessagePath",
       "terminationMessagePolicy", "imagePullPolicy"},
      {{"resources", picked(member(container, "resources"), {"requests", "limits"})},
       {"terminationMessagePath", "/dev/termination-log"},
       {"terminationMessagePolicy", "File"},
       {"imagePullPolicy", is_latest(text_of(member(container, "image"))) ? "Always" : "IfNotPresent"}});
}

}  // namespace

std::vector<PodSetSite> find_wrapped_sites(const JobKind& kind, const Json& wrapper) {
  std::vector<PodSetSite> sites;
  const auto& components = at_path(wrapper, "spec.components");
  for (std::size_t component = 0; component < components.size(); ++component) {
    std::size_t position = 0;
    for (auto& site : sites_in(kind, components[component])) {
      site.name = fmt::format("{}-{}", text_of(at_path(wrapper, "metadata.name")), sites.size());
      site.component = component;
      site.position = position++;
      site.place = component_of(site) / site.place;
      // The site may be a whole Pod, so keep only the fields of a template.
      const auto& metadata = member(site.pods, "metadata");
      site.pods =
          Json{{"metadata",
                {{"labels", member(metadata, "labels")}, {"annotations", member(metadata, "annotations")}}},
               {"spec", member(site.pods, "spec")}};
      sites.push_back(std::move(site));
    }
  }
  return sites;
}

Json wrapped_in_kueue(const Json& pods) {
  const auto& own = member(pods, "spec");
  auto spec = picked(
      own,
      {"restartPolicy", "nodeSelector", "nodeName", "affinity", "tolerations", "priorityClassName", "overhead"},
      {{"restartPolicy", "Always"}});
  if (!own.contains("terminationGracePeriodSeconds"))
    spec["terminationGracePeriodSeconds"] = grace_period({}).count();
  for (const auto* list : {"containers", "initContainers"}) {
    for (const auto& container : member(own, list)) spec[list].push_back(container_in_kueue(container));
  }
  return {{"metadata", member(pods, "metadata")}, {"spec", std::move(spec)}};
}

void warn_of_free_components(const JobKind& kind, const Json& wrapper, Findings& findings) {
  const auto& components = at_path(wrapper, "spec.components");
  for (std::size_t index = 0; index < components.size(); ++index) {
    if (sites_in(kind, components[index]).empty() &&
        to_text(components[index]).find(R"("containers":[)") != std::string::npos) {
      findings.warnings.push_back(
          fmt::format("spec.components[{}] has pods that no quota counts; declare them in its podSets", index));
    }
  }
}

void add_wrapped(PodTemplateSpec& pods, const PodSetSite& site, const Json& wrapper) {
  const auto& info = at_pointer(wrapper, component_of(site) / "podSetInfos" / site.position);
  const auto more = decode_template({{"metadata", info}, {"spec", info}});
  merge(pods,
        {"", more.metadata.labels, more.metadata.annotations, more.spec.node_selector, more.spec.tolerations});
  std::ranges::copy(more.spec.scheduling_gates, std::back_inserter(pods.spec.scheduling_gates));
}

void write_wrapped(Json& wrapper, const PodSetSite& site, const PodTemplateSpec* wanted) {
  auto& component = wrapper[component_of(site)];
  if (!wanted) return (void)component.erase("podSetInfos");
  const auto own = decode_template(site.pods);
  auto more = *wanted;
  const auto subtract = [](auto& from, const auto& present) {
    std::erase_if(from, [&](const auto& each) { return contains(present, each); });
  };
  subtract(more.metadata.labels, own.metadata.labels);
  subtract(more.metadata.annotations, own.metadata.annotations);
  subtract(more.spec.node_selector, own.spec.node_selector);
  subtract(more.spec.tolerations, own.spec.tolerations);
  subtract(more.spec.scheduling_gates, own.spec.scheduling_gates);
  Json parts;
  write_placement(parts, more);
  auto& info = component["podSetInfos"][site.position] = Json::object();
  for (const auto& part : parts) info.update(part);
}

}  // namespace oncue
