#pragma once

#include <string>

#include "server/admin/operations.h"
#include "server/http/http_server.h"

namespace statecraft {

/// Answers a request that has been let in, for /healthz, /readyz, /metrics or anything under /api.
HttpReply AnswerApi(Host& server, Operations& operations, bool post, const std::string& path,
                    const std::string& body);

}  // namespace statecraft
