// What a client is told on the reliable channel.
#pragma once

#include <string_view>

#include "shared/base/named_values.h"
#include "shared/transport/packet.h"

namespace statecraft {

/// With no name, a notice from the server.
SharedMessage ChatMessage(std::string_view name, std::string_view text, bool announcement = false);
SharedMessage SavedMessage(const NamedValues& values);
SharedMessage MessageFromScript(const std::string& name, const Value& value);
/// `refusal` is empty if the command was accepted.
SharedMessage AnswerMessage(std::string_view command, std::string_view refusal);

}  // namespace statecraft
