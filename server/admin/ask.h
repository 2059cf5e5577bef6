#pragma once

#include <future>
#include <memory>
#include <stdexcept>
#include <vector>

#include "server/host/host.h"

namespace statecraft {

struct WorkerStuck : std::runtime_error {
  WorkerStuck() : std::runtime_error("a worker has not stepped for a second") {}
};

/// Has a worker call `look(Shard&, Time)` between two steps. The worker never waits for the caller.
/// `look` may be called after the caller has given up, so it must own all that it uses.
template <typename Look>
auto Post(Host& server, size_t worker, Look look) {
  using Answer = std::invoke_result_t<Look, Shard&, Time>;
  std::packaged_task<Answer(Shard&, Time)> task(std::move(look));
  std::future<Answer> answer = task.get_future();
  server.mailboxes[worker].Post(std::move(task));
  return answer;
}

/// Throws WorkerStuck.
template <typename Answer>
Answer Await(std::future<Answer> answer) {
  if (answer.wait_for(std::chrono::seconds(1)) != std::future_status::ready) throw WorkerStuck();
  return answer.get();
}

/// Every worker's answer. Throws WorkerStuck.
template <typename Look>
auto AskAll(Host& server, const Look& look) {
  using Answer = std::invoke_result_t<Look, Shard&, Time>;
  std::vector<std::future<Answer>> pending(server.settings.workers);
  for (size_t worker = 0; worker < pending.size(); ++worker)
    pending[worker] = Post(server, worker, look);
  std::vector<Answer> answers;
  answers.reserve(pending.size());
  for (std::future<Answer>& answer : pending) answers.push_back(Await(std::move(answer)));
  return answers;
}

/// Whether every worker gets from one step to the next.
inline bool IsHealthy(Host& server) {
  try {
    AskAll(server, [](Shard& /*shard*/, Time /*now*/) { return 0; });
    return true;
  } catch (const WorkerStuck&) {
    return false;
  }
}

}  // namespace statecraft
