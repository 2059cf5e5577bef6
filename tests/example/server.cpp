// A server with a state, an action and a condition of its own, which example/game uses.

#include <statecraft/server.h>

namespace {

using namespace statecraft;  // NOLINT(google-build-using-namespace)

// Flies in a circle. One object serves every entity, so the angle lives in the entity.
class Orbit : public CustomState {
 public:
  explicit Orbit(Arguments& args) : speed_(args.Number("speed", 2)), angle_(args.Memory()) {}

  void Enter(Entity& self) const override { self.values[angle_] = 0; }
  void FixedUpdate(Entity& self) const override {
    const auto angle = static_cast<float>(self.values[angle_] += kStepSeconds * 3);
    self.Drive(FromAngle(angle) * speed_.Within(self, 0, 50));
  }
  void Exit(Entity& self) const override { self.Drive({}); }

 private:
  Expression speed_;
  Slot angle_;
};

}  // namespace

int main(int argc, char** argv) {
  Registry registry = BuiltIns();
  registry.AddState<Orbit>("orbit");
  registry.AddCondition("night", [](Entity& self) { return self.room().step() / 120 % 2 == 1; });
  registry.AddAction("swap_places", [](Arguments& args) {
    return [range = args.Number("range", 10)](Entity& self) {
      Entity* other = self.room().Find(self.target);
      if (other == nullptr || self.target_distance > range(self)) return Status::kFailure;
      const Vec2 here = self.body.feet;
      self.room().Teleport(self, other->body.feet);
      self.room().Teleport(*other, here);
      return Status::kSuccess;
    };
  });
  return ServerMain(argc, argv, registry);
}
