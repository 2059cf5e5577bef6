#pragma once

#include <memory>
#include <vector>

#include "client/replica/catalog.h"
#include "shared/character/input.h"

namespace statecraft {

namespace wire {
class Rules;
}

/// A kind that a client can run.
struct PredictedKind : CharacterDefinition {
  Behaviour behaviour;
  /// Which of its values the server sends, and how many senses.
  std::vector<Slot> slots;
  size_t told = 0;
  /// The catalog's index for each of the behaviour's events, and for each of its parameters that is
  /// shared.
  std::vector<uint32_t> events;
  std::vector<std::pair<const Parameter*, size_t>> shared;
};

/// A catalog's rules, checked: the level, and each kind's body and machines.
class Rules {
 public:
  struct Body {
    MoverDefinition::Type type = MoverDefinition::Type::kWalking;
    bool one_way = false;
  };

  /// The catalog must outlive it. Any bytes are safe: it throws std::runtime_error if they are
  /// wrong.
  explicit Rules(const Catalog& catalog);
  ~Rules();

  const Level& level() const { return *level_; }
  InputRules input() const { return {buttons_, dead_zone_, catalog_.map_size}; }
  const Body& BodyOf(const Catalog::Kind& kind) const {
    return bodies_[&kind - catalog_.kinds.data()];
  }

  /// Compiles it on first use. Null for one that is not predicted, or that this client cannot run.
  const PredictedKind* Find(const Catalog::Kind& kind);

 private:
  const Catalog& catalog_;
  std::unique_ptr<wire::Rules> source_;
  std::unique_ptr<const Level> level_;
  std::vector<Button> buttons_;
  float dead_zone_ = 0;
  std::vector<Body> bodies_;
  /// The last kind that was asked for.
  const Catalog::Kind* compiled_for_ = nullptr;
  std::unique_ptr<PredictedKind> compiled_;
};

}  // namespace statecraft
