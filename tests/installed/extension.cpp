// What docs/extending.md names must compile from the one public header.
#include <statecraft/server.h>

int main(int argc, char** argv) {
  statecraft::Registry registry = statecraft::BuiltIns();
  registry.AddAction("stun", [](statecraft::Arguments& args) {
    args.Need(statecraft::Feature::kTarget);
    return [](statecraft::Entity& self) {
      statecraft::Room& room = self.room();
      statecraft::Entity* other = room.Find(self.target);
      if (other == nullptr || room.random().Chance(self.Get("clumsiness"))) return;
      if (statecraft::RequestState(*other, "stunned")) self.Set("stunned_at", room.step());
    };
  });
  return statecraft::ServerMain(argc, argv, registry);
}
