#pragma once

#include <string>

#include "server/admin/operations.h"

namespace statecraft {

struct ApiReply {
  int status = 200;
  std::string body;
  const char* type = "application/json";
};

/// Answers a request that has been let in, for /healthz, /readyz, /metrics or anything under /api.
ApiReply AnswerApi(Commons& commons, Operations& operations, bool post, const std::string& path,
                   const std::string& body);

ApiReply ApiError(int status, const std::string& why);

}  // namespace statecraft
