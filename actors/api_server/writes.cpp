#include "actors/api_server/writes.hpp"

#include <fmt/core.h>

#include "actors/api_server/json_patch.hpp"
#include "actors/api_server/presentation.hpp"
#include "actors/api_server/protobuf.hpp"
#include "actors/api_server/scale.hpp"
#include "actors/api_server/strategic_merge.hpp"
#include "core/common/lookup.hpp"
#include "core/model/job.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/patches.hpp"
#include "core/schema/versions.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

constexpr auto protobuf_media = "application/vnd.kubernetes.protobuf";

/// Whoever has the server's token is its administrator, and may act as another user with `kubectl --as`.
Requester requester_of(const HttpRequest& request) {
  return request.impersonated.empty() ? Requester{"admin", {"system:masters"}}
                                      : Requester{request.impersonated};
}

class ClientWrite {
 public:
  ClientWrite(const HttpRequest& request, const Route& route, const Database& database, Registry& registry,
              Time now)
      : request_(request),
        route_(route),
        kind_(*route.kind),
        database_(database),
        registry_(registry),
        now_(now),
        media_(request.content_type.substr(0, request.content_type.find(';'))) {
    auto manager = route.parameter("fieldManager");
    if (manager.empty()) manager = request.user_agent.substr(0, request.user_agent.find('/'));
    options_ = {.writer = {manager.empty() ? "unknown" : manager.substr(0, 128), route.status},
                .dry_run = !route.parameter("dryRun").empty(),
                .warnings = &response_.warnings,
                .requester = requester_of(request)};
    if (route.parameter("fieldValidation") == "Strict") options_.validation = FieldValidation::Strict;
    if (route.parameter("fieldValidation") == "Ignore") options_.validation = FieldValidation::Ignore;
  }

  HttpResponse run() && {
    const auto& method = request_.method;
    const bool named = !route_.key.name.empty();
    const bool scoped = !kind_.namespaced || !route_.key.namespace_.empty();
    if (route_.scale && (method == "PUT" || method == "PATCH")) {
      scale();
    } else if (method == "POST" && !named && scoped) {
      create(addressed(body_as(*kind_.type)));
    } else if (method == "PUT" && named) {
      replace();
    } else if (method == "PATCH" && named) {
      patch();
    } else if (method == "DELETE" && scoped && !route_.status && !route_.scale) {
      remove();
    } else {
      throw ApiError(405, "MethodNotAllowed",
                     "the server does not allow this method on the requested resource");
    }
    return std::move(response_);
  }

 private:
  [[noreturn]] void refuse_media() const {
    throw ApiError(
        415, "UnsupportedMediaType",
        fmt::format("a {} of {} cannot be sent as \"{}\"", request_.method, kind_.resource(), media_));
  }

  /// A parser's error quotes the text near the mistake, which in a Secret may be a value.
  template <class Parse>
  Json parsed_body(Parse parse) const try {
    return parse(request_.body);
  } catch (const BadInput&) {
    if (kind_.name != secret_kind) throw;
    throw BadInput("the body is not valid JSON or YAML; it is not quoted here, because it is for a Secret");
  }

  Json body_as(const Type& type) {
    if (media_ == protobuf_media && type.built_in)
      return parse_protobuf(request_.body, type, response_.warnings);
    if (media_ == "application/yaml") return parsed_body(parse_yaml_document);
    if (!media_.empty() && media_ != "application/json") refuse_media();
    return parsed_body(parse_json);
  }

  /// Makes sure that the document is about the object that the path names.
  Json addressed(Json document) const {
    const auto agree = [](Json& holder, const char* field, const std::string& wanted) {
      if (!holder.is_object()) throw ApiError::bad_request("the body, and its metadata, must be objects");
      if (const auto& given = member(holder, field); !given.is_null() && given != wanted && given != Json("")) {
        throw ApiError::bad_request(fmt::format(
            "the {} in the body ({:.80}) does not match that of the URL ({})", field, to_text(given), wanted));
      }
      holder[field] = wanted;
    };
    agree(document, "apiVersion", route_.served->api_version);
    agree(document, "kind", api_name(kind_));
    auto& metadata = document["metadata"];
    if (metadata.is_null()) metadata = Json::object();
    if (!kind_.namespaced && metadata.is_object()) metadata.erase("namespace");
    agree(metadata, "namespace", route_.key.namespace_);
    if (!kind_.namespaced) metadata.erase("namespace");
    if (!route_.key.name.empty()) agree(metadata, "name", route_.key.name);
    return converted(std::move(document), kind_.api_version);
  }

  Ref<Stored> existing() const {
    auto stored = database_.find({kind_.name, route_.key});
    if (!stored) throw ApiError::not_found(kind_, route_.key.name);
    return stored;
  }

  void answer_with(const Ref<Stored>& stored) { response_.body = Presentation({}, route_).one(stored, now_); }

  void create(Json document) {
    response_.code = 201;
    answer_with(registry_.create(kind_, std::move(document), options_));
  }

  void replace() {
    const auto stored = existing();
    auto document = addressed(body_as(*kind_.type));
    if (!kind_.type->built_in && text_of(at_path(document, "metadata.resourceVersion")).empty()) {
      throw ApiError::invalid(
          kind_, route_.key.name,
          {{"metadata.resourceVersion", "Required value: must be specified for an update"}});
    }
    answer_with(registry_.update(stored, stored->document(), std::move(document), options_));
  }

  void patch() {
    const bool applying = media_ == "application/apply-patch+yaml";
    if (applying && !route_.status && !database_.find({kind_.name, route_.key}))
      return create(applied(Json::object()));
    const auto stored = existing();
    const auto before = stored->document();
    auto document =
        applying ? applied(before) : addressed(patched(converted(before, route_.served->api_version)));
    answer_with(registry_.update(stored, before, std::move(document), options_));
  }

  void scale() {
    const auto stored = existing();
    const auto wanted = request_.method == "PUT" ? body_as(type_named("Scale")) : patched(scale_of(*stored));
    options_.scales = true;
    response_.body =
        to_text(scale_of(*registry_.update(stored, stored->document(), scaled(*stored, wanted), options_)));
  }

  Json applied(const Json& live) {
    if (route_.parameter("fieldManager").empty())
      throw ApiError::bad_request("an apply needs the fieldManager parameter");
    options_.applied = true;
    return apply(kind_, live, addressed(parsed_body(parse_yaml_document)), options_.writer,
                 route_.flag("force"), now_);
  }

  Json patched(Json document) const {
    if (media_ == "application/merge-patch+json") {
      document.merge_patch(parsed_body(parse_json));
    } else if (media_ == "application/strategic-merge-patch+json" && kind_.type->built_in) {
      strategic_merge(document, parsed_body(parse_json), *kind_.type);
    } else if (media_ == "application/json-patch+json") {
      run_json_patch(document, parsed_body(parse_json));
    } else {
      refuse_media();
    }
    return document;
  }

  void run_json_patch(Json& document, const Json& operations) const {
    constexpr std::size_t most_operations = 10'000;  // Each operation can shift a whole list.
    if (operations.size() > most_operations)
      throw ApiError(413, "RequestEntityTooLarge", "a JSON patch may have at most 10,000 operations");
    constexpr int most_copies = 8;  // Each copy can double the document.
    const auto copies = std::count_if(operations.begin(), operations.end(),
                                      [](const Json& each) { return member(each, "op") == "copy"; });
    if (copies > most_copies) throw BadInput("a JSON patch may have at most 8 copy operations");
    try {
      apply_json_patch(document, operations);
    } catch (const Json::exception& error) {
      if (kind_.name == secret_kind)
        throw ApiError::invalid(kind_, route_.key.name, {{"patch", "a test fails, or a path does not exist"}});
      const std::string message = error.what();
      throw ApiError::invalid(kind_, route_.key.name, {{"patch", message.substr(message.find("] ") + 2)}});
    }
  }

  Propagation propagation_of(const Json& options) const {
    auto policy = text_of(member(options, "propagationPolicy"));
    if (policy.empty()) policy = route_.parameter("propagationPolicy");
    if (policy.empty())
      policy = kind_.name == Job::kind || member(options, "orphanDependents") == true ? "Orphan" : "Background";
    if (policy == "Orphan") return Propagation::Orphan;
    if (policy == "Foreground") return Propagation::Foreground;
    if (policy != "Background")
      throw ApiError::bad_request("propagationPolicy must be Background, Foreground or Orphan");
    return Propagation::Background;
  }

  void remove() {
    const auto options = request_.body.empty() ? Json() : body_as(type_named("DeleteOptions"));
    const auto propagation = propagation_of(options);
    const bool dry_run = options_.dry_run || !member(options, "dryRun").empty();
    const auto targets = route_.key.name.empty() ? Filter(route_).pick(database_) : std::vector{existing()};
    for (const auto& target : targets) check_removal(*target, member(options, "preconditions"));
    const auto& asked = member(options, "gracePeriodSeconds");
    const auto grace = parse_integer(asked.is_null() ? route_.parameter("gracePeriodSeconds") : to_text(asked));
    auto left = targets;
    for (auto& target : left) {
      const auto current = dry_run ? nullptr : database_.find(target->subject());
      if (const auto lingering = current ? registry_.remove(current, propagation, grace) : nullptr)
        target = lingering;
    }
    const Json metadata{{"resourceVersion", version_text(database_.version())}};
    if (!route_.key.name.empty()) return answer_with(left.front());
    response_.body = Presentation({}, route_).list(left, metadata, now_);
  }

  const HttpRequest& request_;
  const Route& route_;
  const Kind& kind_;
  const Database& database_;
  Registry& registry_;
  Time now_;
  std::string media_;
  HttpResponse response_;
  WriteOptions options_;
};

}  // namespace

HttpResponse write_objects(const HttpRequest& request, const Route& route, const Database& database,
                           Registry& registry, Time now) {
  return ClientWrite(request, route, database, registry, now).run();
}

void write_edit(const Edit& edit, const Database& database, Registry& registry) {
  if (edit.verb == Verb::Read) return;
  const auto* served = database.kind_named(kind_of(edit.object));
  if (!served) throw ApiError::no_such_route();
  const auto& kind = *served;
  const auto& metadata = metadata_of(edit.object);
  if (edit.verb == Verb::Create) {
    registry.create(kind, new_document(kind, edit.object), {});
    return;
  }
  const auto stored = database.find({kind.name, metadata.key()});
  if (!stored || stored->metadata().resource_version != metadata.resource_version) {
    throw ApiError::conflict(kind, metadata.name, "the object has been modified");
  }
  if (edit.verb == Verb::Delete) {
    registry.remove(stored, Propagation::Background);
    return;
  }
  const bool status = edit.verb == Verb::SetStatus;
  if (status && registry.set_status(*stored, edit.object)) return;
  const auto before = stored->document();
  auto document = before;
  document.merge_patch(patch_for(stored->object, edit));
  registry.update(stored, before, std::move(document),
                  {.writer = {edit.verb == Verb::Update ? names::field_manager : "", status}});
}

}  // namespace oncue
