#include "tests/support/auditor.h"

#include <gtest/gtest.h>

#include <cmath>

namespace statecraft {
namespace {

void Compare(const Entity& entity, const RemoteEntity& copy, uint32_t step) {
  const Position feet = copy.FeetAt(step);
  const double error = std::hypot(feet[0] - entity.body.feet.x, feet[1] - entity.body.feet.y,
                                  feet[2] - entity.body.z);
  bool same = error <= 1.0 / 64 && copy.kind->name == entity.kind->name &&
              copy.HpAt(step) == entity.hp &&
              copy.motion.At(step).segment.facing == entity.facing &&
              copy.ValueAt(kScoreValue, step) == entity.score;
  for (size_t layer = 0; layer < copy.layers.size(); ++layer) {
    same = same && copy.layers[layer].At(step).current == entity.layers[layer].playback;
  }
  ASSERT_TRUE(same) << entity.kind->name << " " << entity.id << " differs at step " << step << ", "
                    << error << " m off";
}

}  // namespace

Auditor::Auditor(Match& match) : match_(match) {
  match.on_step = [this] {
    if (match_.occupancy().rooms == 0) return;
    const Simulation& room = match_.room();
    // A test may have changed the room since that step.
    if (truth_.contains(room.step())) return;
    std::vector<Entity>& present = truth_[room.step()];
    for (const uint32_t slot : room.present()) present.push_back(room.entities()[slot]);
    truth_.erase(room.step() - 2 * kHistorySteps);
  };
}

void Auditor::Watch(TestClient& client, bool whole) {
  client.on_snapshot = [this, &client, whole](Client& it) {
    const bool full = client.last_datagram + 64 > SnapshotWriter::kBudgetBytes;
    const uint32_t first = first_steps_.try_emplace(&client, it.replica().step()).first->second;
    if (whole && (!full || it.replica().step() > first + kStepsPerSecond / 2))
      return CompareAll(it.replica());
    CompareTold(it.replica());
  };
}

void Auditor::CompareTold(const Replica& replica) {
  if (testing::Test::HasFailure() || !truth_.contains(replica.step())) return;
  ++snapshots_;
  const std::vector<Entity>& truth = truth_.at(replica.step());
  for (const auto& [slot, copy] : replica.entities()) {
    if (copy.told_step != replica.step() || copy.gone_step != 0) continue;
    const auto entity = std::ranges::find(truth, copy.id, &Entity::id);
    ASSERT_NE(entity, truth.end()) << "a ghost at step " << replica.step();
    Compare(*entity, copy, replica.step());
  }
}

void Auditor::CompareAll(const Replica& replica) {
  if (testing::Test::HasFailure()) return;
  ++snapshots_;
  const uint32_t step = replica.step();
  const std::vector<Entity>& truth = truth_.at(step);
  ASSERT_NE(replica.own(), nullptr);
  const Vec2 eye = std::ranges::find(truth, replica.own()->id, &Entity::id)->body.feet;
  const Box view = Box::Around(eye, match_.room().game().view.value_or(Vec2{1e6, 1e6}));
  size_t seen = 0;
  for (const Entity& entity : truth) {
    const RemoteEntity* copy = replica.Find(entity.id);
    if (copy == nullptr) {
      ASSERT_FALSE(view.Contains(entity.body.feet))
          << entity.kind->name << " is missing at step " << step;
      continue;
    }
    ++seen;
    ASSERT_TRUE(view.Grown({kViewMarginMetres, kViewMarginMetres})
                    .Overlaps(entity.body.Bounds().Grown({0.01F, 0.01F})));
    Compare(entity, *copy, step);
  }
  const auto present = [](const auto& entry) { return entry.second.gone_step == 0; };
  ASSERT_EQ(std::ranges::count_if(replica.entities(), present), seen) << "a ghost at step " << step;
}

}  // namespace statecraft
