#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Secrets : public ServerTest {
 public:
  Secrets() { start_server(); }

  std::string answer_to(const std::string& patch, const std::string& media = "application/merge-patch+json") {
    return done(client->call({"PATCH", Client::path("Secret", "far"), patch, media}))->response->body;
  }
};

TEST_F(Secrets, NoErrorRepeatsAValue) {
  create("Secret", "far", yaml("stringData: {token: old}"));
  const auto only = [](const char* advice) { return AllOf(HasSubstr(advice), Not(HasSubstr("7357"))); };
  EXPECT_THAT(answer_to(R"({"data": {"token": "7357!"}})"), only("must be base64"));
  EXPECT_THAT(answer_to(R"({"stringData": {"token": 7357}})"), only("must be text"));
  EXPECT_THAT(answer_to(R"({"stringData": {"token": {"a": "7357"}}})"), only("must be text"));
  EXPECT_THAT(answer_to(R"({"stringData": "7357"})"), only("must be a map"));
  EXPECT_THAT(answer_to(R"({"stringData": {"token 7357": ""}})"), only("each key must be"));
  EXPECT_THAT(answer_to(R"({"stringData": {"token": "7357)"), only("not valid JSON"));
  EXPECT_THAT(
      answer_to(R"([{"op": "test", "path": "/data/token", "value": "7357"}])", "application/json-patch+json"),
      only("a test fails"));
}

TEST_F(Secrets, TheirSizeTypeAndImmutabilityAreKept) {
  create("Secret", "far", yaml("stringData: {token: old}"));
  EXPECT_THAT(answer_to(to_text({{"stringData", {{"more", std::string(1U << 20U, 'a')}}}})),
              HasSubstr("1 MiB"));
  EXPECT_THAT(answer_to(R"({"type": "example.com/other"})"), HasSubstr("immutable"));
  patch("Secret", "far", "immutable: true");
  patch("Secret", "far", "{metadata: {labels: {a: b}}, stringData: {token: old}}");
  EXPECT_THAT(answer_to(R"({"stringData": {"token": "new"}})"), HasSubstr("the Secret is immutable"));
  EXPECT_THAT(answer_to(R"({"immutable": false})"), HasSubstr("the Secret is immutable"));
}

}  // namespace
}  // namespace oncue::test
