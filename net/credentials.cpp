#include "net/credentials.hpp"

#include <array>

#include <fmt/format.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include "core/common/base64.hpp"
#include "core/schema/json.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

namespace fs = std::filesystem;
using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;
using PrivateKey = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Buffer = std::unique_ptr<BIO, decltype(&BIO_free)>;

constexpr long day = 86'400;

void require(bool done) {
  if (!done) throw std::runtime_error("OpenSSL could not make the credentials");
}

/// A certificate and its key, kept in one file so that a crash cannot leave one without the other.
struct KeyPair {
  Certificate certificate{X509_new(), X509_free};
  PrivateKey key{nullptr, EVP_PKEY_free};
};

template <class Print>
std::string printed(Print print) {
  const Buffer buffer(BIO_new(BIO_s_mem()), BIO_free);
  require(print(buffer.get()) == 1);
  std::string text(BIO_ctrl_pending(buffer.get()), '\0');
  BIO_read(buffer.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

std::string certificate_text(const KeyPair& pair) {
  return printed([&](BIO* buffer) { return PEM_write_bio_X509(buffer, pair.certificate.get()); });
}

std::string key_text(const KeyPair& pair) {
  return printed([&](BIO* buffer) {
    return PEM_write_bio_PrivateKey(buffer, pair.key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

KeyPair parse_pair(const std::string& text, const std::string& source) {
  const Buffer buffer(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  KeyPair pair;
  pair.certificate.reset(PEM_read_bio_X509(buffer.get(), nullptr, nullptr, nullptr));
  pair.key.reset(PEM_read_bio_PrivateKey(buffer.get(), nullptr, nullptr, nullptr));
  if (!pair.certificate || !pair.key || X509_check_private_key(pair.certificate.get(), pair.key.get()) != 1)
    throw BadInput(source + ": not a certificate and its key; delete it to have a new one made");
  return pair;
}

template <std::size_t Count>
std::array<unsigned char, Count> random_bytes() {
  std::array<unsigned char, Count> bytes{};
  require(RAND_bytes(bytes.data(), Count) == 1);
  return bytes;
}

/// Self-signed if `issuer` is null.
KeyPair issue(const char* name, const KeyPair* issuer,
              const std::vector<std::pair<int, std::string>>& extensions) {
  KeyPair pair;
  pair.key.reset(EVP_EC_gen("P-256"));
  require(pair.certificate && pair.key);
  if (!issuer) issuer = &pair;
  auto* certificate = pair.certificate.get();
  X509_set_version(certificate, X509_VERSION_3);
  ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate),
                          std::bit_cast<std::uint64_t>(random_bytes<8>()) >> 1U);
  X509_gmtime_adj(X509_getm_notBefore(certificate), -day);
  X509_gmtime_adj(X509_getm_notAfter(certificate), (issuer == &pair ? 7300 : 820) * day);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(name), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(issuer->certificate.get()));
  X509_set_pubkey(certificate, pair.key.get());
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer->certificate.get(), certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    auto* extension = X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str());
    require(extension && X509_add_ext(certificate, extension, -1) == 1);
    X509_EXTENSION_free(extension);
  }
  require(X509_sign(certificate, issuer->key.get(), EVP_sha256()) > 0);
  return pair;
}

KeyPair issue_for(const KeyPair& authority, const std::vector<std::string>& hosts) {
  std::string names = "DNS:localhost,IP:127.0.0.1,IP:::1";
  for (const auto& host : hosts) {
    const std::unique_ptr<ASN1_OCTET_STRING, decltype(&ASN1_OCTET_STRING_free)> address(
        a2i_IPADDRESS(host.c_str()), ASN1_OCTET_STRING_free);
    names += fmt::format(",{}:{}", address ? "IP" : "DNS", host);
  }
  return issue("oncue", &authority,
               {{NID_basic_constraints, "critical,CA:FALSE"},
                {NID_key_usage, "critical,digitalSignature"},
                {NID_ext_key_usage, "serverAuth"},
                {NID_authority_key_identifier, "keyid"},
                {NID_subject_alt_name, names}});
}

KeyPair read_pair(const fs::path& file) { return parse_pair(read_file(file), file); }

bool still_serves(const KeyPair& server, const KeyPair& authority, const std::string& host) {
  auto* certificate = server.certificate.get();
  auto next_year = std::time(nullptr) + 365 * day;
  return (X509_check_ip_asc(certificate, host.c_str(), 0) == 1 ||
          X509_check_host(certificate, host.c_str(), 0, 0, nullptr) == 1) &&
         X509_verify(certificate, authority.key.get()) == 1 &&
         X509_cmp_time(X509_get0_notAfter(certificate), &next_year) > 0;
}

}  // namespace

std::string new_authority() {
  const auto pair = issue("oncue CA", nullptr,
                          {{NID_basic_constraints, "critical,CA:TRUE"},
                           {NID_key_usage, "critical,keyCertSign"},
                           {NID_subject_key_identifier, "hash"}});
  return certificate_text(pair) + key_text(pair);
}

std::string load_authority(const fs::path& file) {
  if (!fs::exists(file)) write_private_file(file, new_authority());
  return read_file(file);
}

Credentials issue_credentials(const std::string& authority, const std::string& source,
                              const std::vector<std::string>& hosts) {
  const auto issuer = parse_pair(authority, source);
  const auto server = issue_for(issuer, hosts);
  return {certificate_text(issuer), certificate_text(server), key_text(server)};
}

Credentials issue_client_credentials(const std::string& authority, const std::string& source) {
  const auto issuer = parse_pair(authority, source);
  const auto client = issue("oncue node", &issuer,
                            {{NID_basic_constraints, "critical,CA:FALSE"},
                             {NID_key_usage, "critical,digitalSignature"},
                             {NID_ext_key_usage, "clientAuth"},
                             {NID_authority_key_identifier, "keyid"}});
  return {certificate_text(issuer), certificate_text(client), key_text(client)};
}

Credentials load_credentials(const fs::path& folder, const std::string& host) {
  const auto authority = parse_pair(load_authority(folder / "ca.pem"), folder / "ca.pem");
  auto server = fs::exists(folder / "server.pem") ? read_pair(folder / "server.pem") : KeyPair{};
  if (!server.key || !still_serves(server, authority, host)) {
    server = issue_for(authority, {host});
    write_private_file(folder / "server.pem", certificate_text(server) + key_text(server));
  }
  if (!fs::exists(folder / "token"))
    write_private_file(folder / "token", fmt::format("{:02x}", fmt::join(random_bytes<32>(), "")));
  auto token = read_file(folder / "token");
  token.erase(token.find_last_not_of(" \r\n") + 1);
  if (token.size() < 16)
    throw BadInput((folder / "token").string() + ": the token is too short; delete it to have a new one made");
  return {certificate_text(authority), certificate_text(server), key_text(server), std::move(token)};
}

std::string kubeconfig_for(const Credentials& credentials, const std::string& server_url) {
  const auto only = [](const char* section, const Json& content) {
    return Json::array({{{"name", "oncue"}, {section, content}}});
  };
  const Json config{
      {"apiVersion", "v1"},
      {"kind", "Config"},
      {"current-context", "oncue"},
      {"clusters", only("cluster", {{"server", server_url},
                                    {"certificate-authority-data", to_base64(credentials.authority)}})},
      {"users", only("user", {{"token", credentials.token}})},
      {"contexts", only("context", {{"cluster", "oncue"}, {"user", "oncue"}})}};
  return config.dump(2) + "\n";
}

}  // namespace oncue
