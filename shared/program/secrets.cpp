#include "shared/program/secrets.h"

#include <stdexcept>

#include "shared/base/text.h"
#include "shared/platform/files.h"
#include "shared/program/program.h"

namespace statecraft {

std::string ReadSecret(const std::string& file, const std::string& variable) {
  constexpr size_t kLargestSecret = 8192;
  const std::string text = file.empty() ? Environment(variable) : ReadFile(file, kLargestSecret);
  const std::string_view secret = Trim(WithoutMark(text));
  if (secret.empty() && !file.empty()) throw std::runtime_error(file + " is empty");
  if (!IsPlainText(secret))
    throw std::runtime_error((file.empty() ? variable : file) + " must be one line of UTF-8 text");
  return std::string(secret);
}

std::string ReadTokenSecret(const std::string& file) {
  constexpr size_t kShortestTokenSecret = 32;
  std::string secret = ReadSecret(file, "STATECRAFT_TOKEN_SECRET");
  if (!secret.empty() && secret.size() < kShortestTokenSecret)
    throw std::runtime_error(
        "the token secret must be at least 32 bytes; make one with: openssl rand -hex 32");
  return secret;
}

void AddTokenSecretOption(CLI::App& app, std::string& file) {
  app.add_option("--token-secret-file", file,
                 "Holds what tokens are signed with (default: $STATECRAFT_TOKEN_SECRET)")
      ->type_name("FILE");
}

void AddCredentialOptions(CLI::App& app, CredentialOptions& options) {
  app.add_option("--password-file", options.password_file,
                 "Holds the server's password (default: $STATECRAFT_PASSWORD)")
      ->type_name("FILE");
  const auto set_key = [&options](const std::string& text) {
    options.server_key = KeyFromHex(Trim(text));
    if (!options.server_key) throw CLI::ValidationError("--server-key", "expected 64 hex digits");
  };
  app.add_option_function<std::string>("--server-key", set_key,
                                       "The key that the server must have, as it logs it")
      ->type_name("HEX");
}

}  // namespace statecraft
