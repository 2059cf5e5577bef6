#include "server/physics/loose_bodies.h"

#include <box2d/box2d.h>

#include <deque>
#include <map>
#include <mutex>
#include <set>

namespace statecraft {
namespace {

constexpr int kVelocityIterations = 8;
constexpr int kPositionIterations = 3;
// From above, the floor's drag.
constexpr float kCrateDamping = 8;
constexpr float kBallDamping = 1;

b2Vec2 ToBox2d(Vec2 v) { return {v.x, v.y}; }
Vec2 FromBox2d(b2Vec2 v) { return {v.x, v.y}; }

// Box2D keeps polygons about this far apart, so they are made that much smaller.
b2PolygonShape BoxShape(Vec2 size) {
  b2PolygonShape shape;
  shape.SetAsBox(std::max(size.x / 2 - b2_polygonRadius, 0.01F),
                 std::max(size.y / 2 - b2_polygonRadius, 0.01F));
  return shape;
}

// Box2D fills a global table on its first contact, with no lock.
void MakeFirstContact() {
  b2World world({0, 0});
  b2BodyDef definition;
  definition.type = b2_dynamicBody;
  const b2PolygonShape shape = BoxShape({1, 1});
  for (int i = 0; i < 2; ++i) world.CreateBody(&definition)->CreateFixture(&shape, 1);
  world.Step(kStepSeconds, 1, 1);
}

// Adds an edge that is solid from its right, or from both sides.
void AddEdge(b2Body& body, Vec2 from, Vec2 to, bool one_sided) {
  if (Length(to - from) <= 2 * b2_linearSlop) return;
  b2EdgeShape edge;
  if (one_sided) {
    edge.SetOneSided(ToBox2d(from * 2 - to), ToBox2d(from), ToBox2d(to), ToBox2d(to * 2 - from));
  } else {
    edge.SetTwoSided(ToBox2d(from), ToBox2d(to));
  }
  body.CreateFixture(&edge, 0)->SetFriction(1);
}

}  // namespace

struct LooseBodies::World {
  struct Loose {
    b2Body* body = nullptr;
    Vec2 centre_offset;
    bool has_gravity = false;
    /// The part of the map that is known to be in the world.
    Box copied_around{{1, 1}, {0, 0}};
    Vec2 half;

    Vec2 Feet() const { return FromBox2d(body->GetPosition()) - centre_offset; }
  };

  struct Obstacle {
    b2Body* body = nullptr;
    bool current = false;
  };

  explicit World(const SolidIndex& index) : solids(index) {
    const b2BodyDef fixed;
    ground = world.CreateBody(&fixed);
  }

  // Copying a whole map into every room would cost far more than its few crates do.
  void CopyMapAround(Loose& it) {
    const Vec2 centre = FromBox2d(it.body->GetPosition());
    const float reach = Length(it.half) + b2_maxTranslation;
    if (it.copied_around.Contains(centre)) return;
    it.copied_around = Box::Around(centre, {2, 2});
    solids.ListNear(it.copied_around.Grown({reach, reach}), near);
    for (const uint32_t index : near) {
      if (!copied.insert(index).second) continue;
      const Solid& solid = solids.level().solids()[index];
      const bool wall = solid.type == Solid::Type::kWall;
      const bool line = solid.outline.size() == 2;
      for (size_t i = 0; i < (line && wall ? 1 : solid.outline.size()); ++i) {
        const Vec2 from = solid.outline[i];
        const Vec2 to = solid.outline[(i + 1) % solid.outline.size()];
        if (wall || IsGround(Rotate(Unit(to - from), {0, -1}))) AddEdge(*ground, from, to, !wall);
      }
    }
  }

  // How many other loose bodies are at a place, up to the limit.
  int HeapAt(Vec2 centre, Vec2 half, const b2Body* self) const {
    struct Count final : b2QueryCallback {
      bool ReportFixture(b2Fixture* fixture) override {
        const b2Body* body = fixture->GetBody();
        if (body != self && body->GetType() == b2_dynamicBody) ++found;
        return found < kMostInHeap;
      }
      const b2Body* self = nullptr;
      int found = 0;
    } count;
    count.self = self;
    world.QueryAABB(&count, {ToBox2d(centre - half), ToBox2d(centre + half)});
    return count.found;
  }

  // Counts it in, if it fits.
  bool Admits(Vec2 centre, Vec2 half) {
    if (awake >= kMostAwake || world.GetContactCount() + coming_contacts >= kMostContacts)
      return false;
    const int heap = HeapAt(centre, half, nullptr);
    if (heap == kMostInHeap) return false;
    ++awake;
    coming_contacts += heap;
    return true;
  }

  void AdmitWaiting() {
    constexpr size_t kTriesPerStep = 256;
    for (size_t tries = std::min(waiting.size(), kTriesPerStep); tries > 0; --tries) {
      const uint32_t slot = waiting.front();
      waiting.pop_front();
      const auto found = loose.find(slot);
      if (found == loose.end() || found->second.body->IsEnabled()) continue;
      if (Loose& it = found->second; Admits(FromBox2d(it.body->GetPosition()), it.half)) {
        it.body->SetEnabled(true);
        it.body->SetAwake(true);
      } else {
        waiting.push_back(slot);
      }
    }
  }

  const SolidIndex& solids;
  // Each body brings its own gravity, as a scale.
  b2World world{{0, -1}};
  b2Body* ground = nullptr;
  std::map<uint32_t, Loose> loose;
  std::map<uint32_t, Obstacle> obstacles;
  std::set<uint32_t> copied;
  std::vector<uint32_t> near;
  /// The slots of disabled bodies, and of some that have gone.
  std::deque<uint32_t> waiting;
  int awake = 0;
  /// Box2D finds the contacts of new bodies only in its next step.
  int coming_contacts = 0;
};

LooseBodies::LooseBodies(const SolidIndex& solids) {
  static std::once_flag once;
  std::call_once(once, MakeFirstContact);
  world_ = std::make_unique<World>(solids);
}

LooseBodies::~LooseBodies() = default;

void LooseBodies::Add(uint32_t slot, const Mover& body, const MoverDefinition& definition,
                      const Material& material) {
  const bool round = definition.type == MoverDefinition::Type::kBall;
  const Vec2 size = body.shape.Size();
  b2BodyDef settings;
  settings.type = b2_dynamicBody;
  settings.position = ToBox2d(body.Centre());
  settings.gravityScale = definition.top_down ? 0 : definition.gravity;
  settings.linearDamping = !definition.top_down ? 0 : round ? kBallDamping : kCrateDamping;
  settings.angularDamping = std::max(settings.linearDamping, round ? kBallDamping : 0);

  const b2PolygonShape box = BoxShape(size);
  b2CircleShape circle;
  circle.m_radius = std::min(size.x, size.y) / 2;
  b2FixtureDef fixture;
  fixture.shape = round ? static_cast<const b2Shape*>(&circle) : &box;
  b2MassData unit;
  fixture.shape->ComputeMass(&unit, 1);
  fixture.density = material.mass > 0 ? material.mass / unit.mass : 1;
  fixture.friction = material.friction;
  fixture.restitution = material.bounce;
  settings.enabled = world_->Admits(body.Centre(), size * 0.5F);
  if (!settings.enabled) world_->waiting.push_back(slot);
  b2Body* made = world_->world.CreateBody(&settings);
  made->CreateFixture(&fixture);
  world_->loose[slot] = {.body = made,
                         .centre_offset = body.shape.Centre(),
                         .has_gravity = settings.gravityScale > 0,
                         .half = size * 0.5F};
}

void LooseBodies::Remove(uint32_t slot) {
  world_->world.DestroyBody(world_->loose.extract(slot).mapped().body);
}

size_t LooseBodies::size() const { return world_->loose.size(); }

void LooseBodies::Write(uint32_t slot, const Mover& body) {
  const World::Loose& it = world_->loose.at(slot);
  if (body.feet != it.Feet() || body.angle() != it.body->GetAngle()) {
    if (it.body->IsEnabled() && world_->HeapAt(body.Centre(), it.half, it.body) == kMostInHeap) {
      it.body->SetEnabled(false);
      world_->waiting.push_back(slot);
    }
    it.body->SetTransform(ToBox2d(body.Centre()), body.angle());
    it.body->SetAngularVelocity(body.spin());
    it.body->SetAwake(true);
  }
  if (body.velocity == FromBox2d(it.body->GetLinearVelocity())) return;
  it.body->SetLinearVelocity(ToBox2d(LimitSpeed(body.velocity)));
}

void LooseBodies::Push(uint32_t slot, Vec2 velocity, float force) {
  b2Body& body = *world_->loose.at(slot).body;
  const Vec2 way = Unit(velocity);
  const float lacking = Length(velocity) - Dot(FromBox2d(body.GetLinearVelocity()), way);
  if (lacking <= 0) return;
  body.ApplyLinearImpulseToCenter(
      ToBox2d(way * std::min(lacking * body.GetMass(), force * kStepSeconds)), true);
}

void LooseBodies::Obstruct(uint32_t slot, const Box& bounds, Vec2 travel, bool one_way) {
  World::Obstacle& it = world_->obstacles[slot];
  const b2Vec2 from = ToBox2d(bounds.Centre() - travel);
  if (it.body == nullptr) {
    b2BodyDef settings;
    settings.type = b2_kinematicBody;
    settings.position = from;
    it.body = world_->world.CreateBody(&settings);
    const Vec2 half = bounds.Size() * 0.5F;
    const b2PolygonShape box = BoxShape(bounds.Size() - Vec2{2 * b2_polygonRadius, 0});
    if (one_way) {
      AddEdge(*it.body, half, {-half.x, half.y}, true);
    } else {
      it.body->CreateFixture(&box, 0)->SetFriction(1);
    }
  }
  it.current = true;
  if (it.body->GetPosition() != from) it.body->SetTransform(from, 0);
  it.body->SetLinearVelocity(ToBox2d(travel * kStepsPerSecond));
}

void LooseBodies::Wake(uint32_t slot) { world_->loose.at(slot).body->SetAwake(true); }

void LooseBodies::Step() {
  World& it = *world_;
  std::erase_if(it.obstacles, [&](const auto& entry) {
    if (!entry.second.current) it.world.DestroyBody(entry.second.body);
    return !entry.second.current;
  });
  for (auto& [slot, obstacle] : it.obstacles) obstacle.current = false;
  it.AdmitWaiting();
  it.awake = it.coming_contacts = 0;
  for (auto& [slot, loose] : it.loose) {
    if (!loose.body->IsAwake() || !loose.body->IsEnabled()) continue;
    ++it.awake;
    it.CopyMapAround(loose);
  }
  if (it.awake > 0) it.world.Step(kStepSeconds, kVelocityIterations, kPositionIterations);
}

void LooseBodies::Read(uint32_t slot, Mover& body) const {
  const World::Loose& it = world_->loose.at(slot);
  body.feet = it.Feet();
  body.velocity = it.body->IsEnabled() ? FromBox2d(it.body->GetLinearVelocity()) : Vec2{};
  body.SetRotation(it.body->GetAngle(), it.body->GetAngularVelocity());
  if (!it.body->IsAwake() || !it.body->IsEnabled()) {
    body.falling = false;
    return;
  }
  body.bumped = false;
  for (const b2ContactEdge* edge = it.body->GetContactList(); edge != nullptr && !body.bumped;
       edge = edge->next) {
    body.bumped = edge->contact->IsTouching();
  }
  body.grounded = body.bumped || !it.has_gravity;
  body.falling = !body.grounded;
}

}  // namespace statecraft
