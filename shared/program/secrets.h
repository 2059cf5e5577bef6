#pragma once

#include <optional>
#include <string>

#include "shared/transport/keys.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace statecraft {

/// The secret in `file` or, if no file is named, in the environment variable; empty if neither is
/// given. Space around it does not count. Throws std::runtime_error, which never quotes it.
std::string ReadSecret(const std::string& file, const std::string& variable);

/// What tokens are signed with, read in the same way. Throws if it is too short to be safe.
std::string ReadTokenSecret(const std::string& file);
void AddTokenSecretOption(CLI::App& app, std::string& file);

/// What a client shows to a server, and what it expects of it.
struct CredentialOptions {
  std::string password_file;
  std::optional<Key> server_key;

  std::string Password() const { return ReadSecret(password_file, "STATECRAFT_PASSWORD"); }
};

/// Adds --password-file and --server-key.
void AddCredentialOptions(CLI::App& app, CredentialOptions& options);

}  // namespace statecraft
