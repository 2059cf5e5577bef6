#include "server/stream/server_messages.h"

#include "proto/connection.pb.h"
#include "shared/base/text.h"
#include "shared/protocol/values.h"

namespace statecraft {

SharedMessage ChatMessage(std::string_view name, std::string_view text, bool announcement) {
  wire::ServerMessage message;
  message.mutable_chat()->set_name(std::string(name));
  message.mutable_chat()->set_text(std::string(text));
  message.mutable_chat()->set_announcement(announcement);
  return Share(message);
}

SharedMessage SavedMessage(const NamedValues& values) {
  wire::ServerMessage message;
  wire::Saved& saved = *message.mutable_saved();
  Encode(values, *saved.mutable_values(), *saved.mutable_contents());
  return Share(message);
}

SharedMessage MessageFromScript(const std::string& name, const Value& value) {
  wire::ServerMessage message;
  message.mutable_script_message()->set_name(name);
  Encode(value, *message.mutable_script_message()->mutable_value());
  return Share(message);
}

SharedMessage AnswerMessage(std::string_view command, std::string_view refusal) {
  wire::ServerMessage message;
  message.mutable_answer()->set_command(Printable(command.substr(0, kLongestName)));
  message.mutable_answer()->set_refusal(Printable(refusal));
  return Share(message);
}

}  // namespace statecraft
