#include "server/paths/platform_search.h"

#include <algorithm>
#include <functional>

namespace statecraft {

void PlatformSearch::Open(Node node, const Visit& visit) {
  const auto [found, is_new] = visits_.try_emplace(node, visit);
  if (!is_new && found->second.cost <= visit.cost) return;
  found->second = visit;
  if (DistanceOf(node) < DistanceOf(nearest_)) nearest_ = node;
  for (const bool leaps : {false, true}) {
    const float more = leaps ? PlatformGraph::kLeapCost : 0;
    open_.push_back({visit.cost + DistanceOf(node) + more, node, leaps, visit.cost});
    std::ranges::push_heap(open_, std::greater());
  }
}

void PlatformSearch::Finish(Node end, bool reaches) {
  Hop next = hops_.try_emplace(end, Hop{nullptr, DistanceOf(end), reaches}).first->second;
  for (const Visit* visit = &visits_.at(end); visit->by != nullptr;
       visit = &visits_.at(visit->from))
    next = hops_
               .try_emplace(visit->from,
                            Hop{visit->by, next.remaining + visit->by->cost, next.reaches})
               .first->second;
  visits_ = {};
  open_ = {};
}

void PlatformSearch::Advance(int& budget) {
  --budget;
  if (open_.empty()) return Finish(nearest_, false);
  std::ranges::pop_heap(open_, std::greater());
  const Candidate it = open_.back();
  open_.pop_back();
  if (it.cost > visits_.at(it.node).cost) return;
  const auto known = hops_.find(it.node);
  if (graph_.FeetOf(it.node) == goal_ || (known != hops_.end() && known->second.reaches))
    return Finish(it.node, true);
  for (const PlatformGraph::Move& move : graph_.MovesFrom(it.node, it.leaps, budget))
    Open(move.to, {it.cost + move.cost, it.node, &move});
}

bool PlatformSearch::Reach(Node node, int& budget) {
  // A search for somebody else is finished first, and may well serve this one too.
  while (!hops_.contains(node)) {
    if (budget <= 0) return false;
    if (visits_.empty()) Open(nearest_ = node, {});
    Advance(budget);
  }
  return true;
}

}  // namespace statecraft
