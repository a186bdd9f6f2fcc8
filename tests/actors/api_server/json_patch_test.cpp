#include "actors/api_server/json_patch.hpp"

#include <gmock/gmock.h>

#include "tests/core/support/property.hpp"

namespace oncue::test {
namespace {

std::string draw_path() {
  const std::vector<std::string> starts{"/a", "/a", "/a", "/b/c", "/a/0/d"};
  const std::vector<std::string> steps{"/0", "/0", "/1", "/2", "/3", "/-", "/0/d", "/1/e", "/01", ""};
  return starts[static_cast<std::size_t>(draw(0, 4))] + steps[static_cast<std::size_t>(draw(0, 9))];
}

template <class Apply>
std::string outcome(Json document, Apply apply) try {
  apply(document);
  return document.dump();
} catch (const Json::exception& error) {
  return error.what();
}

TEST(JsonPatch, GivesTheResultOrTheErrorOfItsOperationsOneByOne) {
  EXPECT_TRUE(rc::check([] {
    const auto document = Json::parse(R"({"a": [{"d": [1, 2]}, {"d": [3]}, 4, 5], "b": {"c": [6, 7, 8]}})");
    const std::vector<std::string> verbs{"add", "add", "add", "remove", "remove", "replace", "test", "move"};
    auto operations = Json::array();
    for (int step = 0; step < 30; ++step) {
      Json operation{{"op", verbs[static_cast<std::size_t>(draw(0, 7))]}, {"path", draw_path()}};
      operation["value"] = draw(0, 1) == 0 ? Json(draw(3, 6)) : Json{{"d", Json::array({step})}};
      if (operation["op"] == "move") operation["from"] = "/b/c/0";
      operations.push_back(operation);
      const auto wanted = outcome(document, [&](Json& each) {
        for (const auto& one : operations) apply_json_patch(each, Json::array({one}));
      });
      RC_ASSERT(outcome(document, [&](Json& each) { apply_json_patch(each, operations); }) == wanted);
      if (!wanted.starts_with('{')) operations.erase(operations.size() - 1);
    }
  }));
}

TEST(JsonPatch, MovesAValueButPutsNoneBelowAString) {
  const auto patched = [](const char* operations) {
    return outcome(Json::parse(R"({"a": [{}, {}, "text"], "b": 1})"),
                   [&](Json& each) { apply_json_patch(each, Json::parse(operations)); });
  };
  EXPECT_EQ(patched(R"([{"op": "move", "from": "/b", "path": "/a/0/c"}])"), R"({"a":[{"c":1},{},"text"]})");
  for (const auto* operations :
       {R"([{"op": "add", "path": "/a/2/c", "value": 1}])",
        R"([{"op": "copy", "from": "/b", "path": "/a/2/c"}])",
        R"([{"op": "move", "from": "/a/0", "path": "/a/1/c"}])",
        R"([{"op": "remove", "path": "/a/0"}, {"op": "add", "path": "/a/1/c", "value": 1}])"})
    EXPECT_THAT(patched(operations), testing::HasSubstr("is neither an object nor a list"));
}

}  // namespace
}  // namespace oncue::test
