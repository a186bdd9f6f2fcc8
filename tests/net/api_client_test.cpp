#include "net/kubernetes/api_client.hpp"

#include <fstream>
#include <future>
#include <list>
#include <thread>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "net/credentials.hpp"
#include "net/kubernetes/client_credentials.hpp"

namespace oncue {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using testing::ElementsAre;
using testing::HasSubstr;

/// One connection of the client, which the test serves by hand.
class Peer {
 public:
  Peer(asio::ip::tcp::socket socket, asio::ssl::context& tls) : stream_(std::move(socket), tls) {
    stream_.handshake(asio::ssl::stream_base::server);
  }

  /// The next request's method, target and token.
  std::string read() {
    http::request<http::string_body> request;
    http::read(stream_, buffer_, request);
    return std::string(request.method_string()) + " " + std::string(request.target()) + " " +
           std::string(request[http::field::authorization]);
  }

  void write(const std::string& text) { asio::write(stream_, asio::buffer(text)); }
  void answer(int code) {
    write("HTTP/1.1 " + std::to_string(code) + " X\r\nRetry-After: 0\r\nContent-Length: 0\r\n\r\n");
  }
  void close() { stream_.next_layer().close(); }

 private:
  asio::ssl::stream<asio::ip::tcp::socket> stream_;
  boost::beast::flat_buffer buffer_;
};

class ApiClientTest : public testing::Test {
 protected:
  ApiClientTest() {
    const auto credentials = issue_credentials(new_authority(), "the test", {});
    tls.use_certificate_chain(asio::buffer(credentials.certificate));
    tls.use_private_key(asio::buffer(credentials.key), asio::ssl::context::pem);
    access = {.host = "127.0.0.1",
              .port = std::to_string(acceptor.local_endpoint().port()),
              .server_name = "127.0.0.1",
              .authority = credentials.authority,
              .token = "t"};
    std::filesystem::create_directory(folder);
  }
  ~ApiClientTest() override { std::filesystem::remove_all(folder); }

  Peer& accept() { return peers.emplace_back(acceptor.accept(), tls); }

  static std::future<HttpResponse> send(ApiClient& client, ApiCall call) {
    const auto answer = std::make_shared<std::promise<HttpResponse>>();
    call.on_answer = [answer](HttpResponse response) { answer->set_value(std::move(response)); };
    client.send(std::move(call));
    return answer->get_future();
  }

  /// A connection that the client keeps open, and will use for its next request.
  Peer& kept_connection(ApiClient& client) {
    auto first = send(client, {{"GET", "/first"}});
    auto& peer = accept();
    peer.read();
    peer.answer(200);
    EXPECT_EQ(first.get().code, 200);
    return peer;
  }

  /// The plugin prints `first_status` the first time. Each later run prints what `finish_plugin` gives it.
  void use_plugin(const std::string& first_status) {
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    access.token.clear();
    access.plugin = {
        .command = "sh",
        .arguments = {"-c", R"(if mkdir "$0/ran" 2>&-; then echo "$1"; else exec cat "$0/pipe"; fi)", folder,
                      R"({"status": )" + first_status + "}"},
        .interactive_mode = InteractiveMode::Never,
        .cache = std::make_shared<PluginCache>()};
  }

  void finish_plugin(const std::string& token) const {
    std::ofstream(folder / "pipe") << R"({"status": {"token": ")" << token << R"("}})";
  }

  asio::io_context context;
  asio::ssl::context tls{asio::ssl::context::tls_server};
  asio::ip::tcp::acceptor acceptor{context, {asio::ip::address_v4::loopback(), 0}};
  std::list<Peer> peers;
  ClusterAccess access;
  std::filesystem::path folder = testing::TempDir() + "oncue-client-" + std::to_string(getpid());
};

TEST_F(ApiClientTest, AWriteIsNotResentWhenItsKeptConnectionCloses) {
  ApiClient client(access, {});
  auto& kept = kept_connection(client);
  auto write = send(client, {{"POST", "/jobs", "{}"}});
  EXPECT_EQ(kept.read(), "POST /jobs Bearer t");
  kept.close();
  EXPECT_THROW(accept().read(), boost::system::system_error);
  EXPECT_EQ(write.get().code, no_answer);
}

TEST_F(ApiClientTest, AReadIsResentWhenItsKeptConnectionCloses) {
  ApiClient client(access, {});
  auto& kept = kept_connection(client);
  auto read = send(client, {{"GET", "/jobs"}});
  kept.read();
  kept.close();
  auto& fresh = accept();
  EXPECT_EQ(fresh.read(), "GET /jobs Bearer t");
  fresh.answer(200);
  EXPECT_EQ(read.get().code, 200);
}

TEST_F(ApiClientTest, AfterASilenceNoKeptConnectionIsUsedAgain) {
  ApiClient client(access, {});
  auto slow = send(client, {{"GET", "/slow"}});
  auto& one = accept();
  one.read();
  kept_connection(client);
  one.answer(200);
  slow.get();
  EXPECT_EQ(send(client, {.request = {"PUT", "/lease", "{}"}, .patience = Duration(50)}).get().code, no_answer);
  send(client, {{"GET", "/lease"}});
  EXPECT_EQ(accept().read(), "GET /lease Bearer t");
}

TEST_F(ApiClientTest, AControllersWriteIsRepeatedAfter429ButNotAfter503) {
  ApiClient client(access, {});
  auto write = send(client, {{"PATCH", "/jobs/..", "{}"}});
  auto& peer = accept();
  for (const int code : {429, 503}) {
    EXPECT_EQ(peer.read(), "PATCH /jobs/.. Bearer t");
    peer.answer(code);
  }
  EXPECT_EQ(write.get().code, 503);
}

TEST_F(ApiClientTest, ACallCanBeWithdrawnWhileItConnects) {
  std::atomic<bool> leads = true;
  ApiClient client(access, {});
  auto write = send(client, {.request = {"PUT", "/jobs/a", "{}"}, .may_send = [&] { return leads.load(); }});
  auto socket = acceptor.accept();
  leads = false;
  EXPECT_THROW(Peer(std::move(socket), tls).read(), boost::system::system_error);
  EXPECT_EQ(write.get().code, withdrawn);
}

TEST_F(ApiClientTest, ARunningPluginHoldsUpNoWatchAndNoCallBeyondItsPatience) {
  use_plugin(R"({"token": "old"})");
  std::promise<std::vector<std::string>> lines;
  ApiClient client(access, {});
  auto watch = send(client, {.request = {"GET", "/watch"}, .on_lines = [&](std::vector<std::string> some) {
                               lines.set_value(std::move(some));
                               return false;
                             }});
  auto& stream = accept();
  stream.read();
  stream.write("HTTP/1.1 200 OK\r\n\r\nev");

  auto read = send(client, {{"GET", "/jobs"}});
  auto& peer = accept();
  EXPECT_EQ(peer.read(), "GET /jobs Bearer old");
  peer.answer(401);
  std::ofstream running(folder / "pipe");
  EXPECT_THAT(client.call({"GET", "/lease"}, Duration(10)).body, HasSubstr("renewal is still running"));
  stream.write("ent\npart");
  EXPECT_THAT(lines.get_future().get(), ElementsAre("event"));
  EXPECT_EQ(watch.get().code, 200);

  finish_plugin("new");
  running.close();
  EXPECT_EQ(peer.read(), "GET /jobs Bearer new");
  peer.answer(200);
  EXPECT_EQ(read.get().code, 200);
}

TEST_F(ApiClientTest, ClientsShareALoginAndUseItWhileItIsRenewed) {
  use_plugin(R"({"token": "old", "expirationTimestamp": "2999-01-01T00:00:00Z"})");
  const ApiClient first(access, {});
  auto& cached = access.plugin->cache->credentials;
  EXPECT_EQ(cached.expires_at - cached.stale_at, Seconds(60));
  cached.stale_at = {};
  ApiClient second(access, {});
  send(second, {{"GET", "/lease"}});
  const std::ofstream running(folder / "pipe");
  EXPECT_EQ(accept().read(), "GET /lease Bearer old");
  // This would hang if the plugin were left to finish.
  second.stop();
}

}  // namespace
}  // namespace oncue
