#include "server/host/mailbox.h"

namespace statecraft {

void Mailbox::Post(Letter letter) {
  constexpr size_t kMostWaiting = 8192;
  const std::scoped_lock lock(mutex_);
  if (letters_.size() >= kMostWaiting && std::holds_alternative<Forwarded>(letter)) return;
  letters_.push_back(std::move(letter));
  if (!any_.exchange(true) && wake_) wake_();
}

std::vector<Mailbox::Letter> Mailbox::Take() {
  if (!any_) return {};
  const std::scoped_lock lock(mutex_);
  any_ = false;
  return std::exchange(letters_, {});
}

}  // namespace statecraft
