#include "room.h"

#include <cmath>

namespace {
constexpr uint32_t steps(double seconds) { return uint32_t(seconds * kStepsPerSecond + 0.5); }

constexpr float kGravity = 30, kHalfWidth = 0.4f, kUnitsPerMetre = 64;
constexpr float kWalkSpeed = 6, kJumpSpeed = 16.5f, kPlayerReach = 1.2f;
constexpr float kPatrolSpeed = 2, kChaseSpeed = 3.5f, kSenseRange = 5, kMonsterReach = 1;
constexpr float kViewAcross = 20, kViewUp = 12;
constexpr int kPlayerHp = 100, kMonsterHp = 50, kPlayerDamage = 25, kMonsterDamage = 10;
constexpr int kVelocityIterations = 6, kPositionIterations = 2;
constexpr uint16_t kMapBit = 1, kCharacterBit = 2;

bool within(b2Vec2 a, b2Vec2 b, float range) { return b2DistanceSquared(a, b) <= range * range; }

bool grounded(const Entity& e) {
  if (e.body->GetLinearVelocity().y < -0.1f) return false;
  for (const b2ContactEdge* edge = e.body->GetContactList(); edge; edge = edge->next) {
    if (!edge->contact->IsTouching()) continue;
    b2WorldManifold manifold;
    edge->contact->GetWorldManifold(&manifold);
    const bool first = edge->contact->GetFixtureA()->GetBody() == e.body;
    if ((first ? manifold.normal.y : -manifold.normal.y) > 0.7f) return true;
  }
  return false;
}
}  // namespace

Room::Room(const Map& map, uint32_t seed)
    : map_(map),
      world_({0, kGravity}),
      entities_(map.playerSpawns.size() + map.monsterSpawns.size()),
      players_(map.width, map.height, entities_.size()),
      monsters_(players_),
      random_(seed) {
  world_.SetAutoClearForces(false);  // nothing applies a force
  const b2BodyDef fixed;
  b2Body* ground = world_.CreateBody(&fixed);
  for (const Map::Box& box : map.boxes) {
    const b2Vec2 half{box.width / 2.f, box.height / 2.f};
    b2PolygonShape shape;
    shape.SetAsBox(half.x, half.y, {box.x + half.x, box.y + half.y}, 0);
    ground->CreateFixture(&shape, 0);
  }
  Id id = map.playerSpawns.size();
  for (b2Vec2 spawn : map.monsterSpawns) create(entities_[id++], Kind::Monster, spawn);
}

std::optional<Id> Room::join() {
  for (Id id = 0; id < map_.playerSpawns.size(); ++id) {
    if (entities_[id].body) continue;
    create(entities_[id], Kind::Player, map_.playerSpawns[id]);
    return id;
  }
  return std::nullopt;
}

void Room::leave(Id player) {
  world_.DestroyBody(entities_[player].body);
  entities_[player] = {};
}

void Room::create(Entity& e, Kind kind, b2Vec2 spawn) {
  b2BodyDef body;
  body.type = b2_dynamicBody;
  body.fixedRotation = true;
  body.position = spawn;
  const float halfHeight = kind == Kind::Player ? 0.8f : 0.4f;
  b2PolygonShape shape;
  shape.SetAsBox(kHalfWidth, halfHeight, {0, -halfHeight}, 0);  // the body's origin is at its feet
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.density = 1;
  fixture.friction = 0;
  fixture.filter.categoryBits = kCharacterBit;
  fixture.filter.maskBits = kMapBit;
  e = {.kind = kind, .spawn = spawn, .body = world_.CreateBody(&body)};
  e.body->CreateFixture(&fixture);
  respawn(e);
}

void Room::respawn(Entity& e) {
  e.hp = e.kind == Kind::Player ? kPlayerHp : kMonsterHp;
  e.feet = e.spawn;
  e.body->SetTransform(e.spawn, 0);
  e.body->SetLinearVelocity({0, 0});
  e.body->SetAwake(true);
  enter(e, State::Idle);
}

void Room::enter(Entity& e, State state) {
  e.state = state;
  e.stateStart = now_;
  if (e.kind != Kind::Monster) return;
  using Between = std::uniform_int_distribution<uint32_t>;
  if (state == State::Idle) e.duration = Between(steps(1), steps(3))(random_);
  if (state == State::Patrol) e.duration = Between(steps(2), steps(6))(random_);
}

void Room::animate(Entity& e, float speed) const {
  Animation next = speed ? Animation::Walk : Animation::Stand;
  switch (e.state) {
    case State::Jump:
      next = Animation::Jump;
      break;
    case State::Fall:
      next = Animation::Fall;
      break;
    case State::Attack:
      next = Animation::Strike;
      break;
    case State::Dead:
      next = Animation::Die;
      break;
    default:
      break;
  }
  if (next != e.animation || (e.state == State::Attack && e.stateStart == now_))
    e.animationStart = now_;
  e.animation = next;
}

void Room::hurt(Entity& e, int damage) {
  e.hp = std::max(0, e.hp - damage);
  if (e.hp > 0) return;
  enter(e, State::Dead);
  animate(e, 0);
}

void Room::strike(const Entity& player) {
  monsters_.near(player.feet, {kPlayerReach, kPlayerReach}, [&](Id id) {
    Entity& monster = entities_[id];
    const bool inFront = (monster.feet.x - player.feet.x) * player.facing >= 0;
    if (monster.hp > 0 && inFront && within(monster.feet, player.feet, kPlayerReach))
      hurt(monster, kPlayerDamage);
  });
}

// Both state machines return the horizontal speed for this step.
float Room::thinkPlayer(Entity& e) {
  const uint32_t age = now_ - e.stateStart;
  switch (e.state) {
    case State::Dead:
      if (age >= steps(2)) respawn(e);
      return 0;
    case State::Attack:
      if (age == steps(0.2)) strike(e);
      if (age < steps(0.4)) return 0;
      break;
    default:
      break;
  }
  const int direction = bool(e.buttons & kRight) - bool(e.buttons & kLeft);
  if (direction) e.facing = direction;
  State next = direction ? State::Walk : State::Idle;
  if (!grounded(e)) {
    next = e.body->GetLinearVelocity().y < 0 ? State::Jump : State::Fall;
  } else if (e.buttons & kAttack) {
    enter(e, State::Attack);
    return 0;
  } else if (e.buttons & kJump) {
    e.body->SetLinearVelocity({0, -kJumpSpeed});
    next = State::Jump;
  }
  if (next != e.state) enter(e, next);
  return direction * kWalkSpeed;
}

Entity* Room::nearestPlayer(b2Vec2 from) {
  Entity* nearest = nullptr;
  float best = kSenseRange * kSenseRange;
  players_.near(from, {kSenseRange, kSenseRange}, [&](Id id) {
    const float distance = b2DistanceSquared(from, entities_[id].feet);
    if (distance > best || entities_[id].hp == 0) return;
    best = distance;
    nearest = &entities_[id];
  });
  return nearest;
}

// Whether a wall or a ledge is just ahead.
bool Room::blocked(const Entity& monster) const {
  const float ahead = monster.feet.x + monster.facing * (kHalfWidth + 0.1f);
  return map_.solid(ahead, monster.feet.y - 0.5f) || !map_.solid(ahead, monster.feet.y + 0.5f);
}

float Room::thinkMonster(Entity& e) {
  const uint32_t age = now_ - e.stateStart;
  if (e.state == State::Dead) {
    if (age >= steps(2)) respawn(e);
    return 0;
  }
  Entity* target = nearestPlayer(e.feet);
  const bool inReach = target && within(e.feet, target->feet, kMonsterReach);
  switch (e.state) {
    case State::Idle:
    case State::Patrol:
      if (target)
        enter(e, State::Chase);
      else if (age >= e.duration)
        enter(e, e.state == State::Idle ? State::Patrol : State::Idle);
      break;
    case State::Chase:
      if (!target) enter(e, State::Idle);
      break;
    case State::Attack:
      if (age == steps(0.25) && inReach) hurt(*target, kMonsterDamage);
      if (age >= steps(0.5)) enter(e, target ? State::Chase : State::Idle);
      break;
    default:
      break;
  }
  switch (e.state) {
    case State::Patrol:
      if (blocked(e)) e.facing = -e.facing;
      return e.facing * kPatrolSpeed;
    case State::Chase: {
      const float gap = target->feet.x - e.feet.x;
      const bool level = std::abs(gap) < 0.1f;  // straight above or below: do not jitter
      if (!level) e.facing = gap < 0 ? -1 : 1;
      if (inReach) enter(e, State::Attack);
      return inReach || level || blocked(e) ? 0 : e.facing * kChaseSpeed;
    }
    default:
      return 0;
  }
}

void Room::step(uint32_t now) {
  now_ = now;
  for (Entity& e : entities_) {
    if (!e.body) continue;
    const float speed = e.kind == Kind::Player ? thinkPlayer(e) : thinkMonster(e);
    animate(e, speed);
    const b2Vec2 velocity = e.body->GetLinearVelocity();
    if (std::abs(velocity.x - speed) > 1e-3f)
      e.body->SetLinearVelocity({speed, velocity.y});  // or let it sleep
  }
  world_.Step(1.f / kStepsPerSecond, kVelocityIterations, kPositionIterations);
  players_.clear();
  monsters_.clear();
  for (Id id = 0; id < entities_.size(); ++id) {
    Entity& e = entities_[id];
    if (!e.body) continue;
    e.feet = e.body->GetPosition();
    (e.kind == Kind::Player ? players_ : monsters_).insert(id, e.feet);
  }
}

void Room::capture(std::vector<Fields>& out) const {
  auto quantise = [](float metres) { return int32_t(metres * kUnitsPerMetre + 0.5f); };
  out.clear();
  for (const Entity& e : entities_)
    out.push_back({quantise(e.feet.x), quantise(e.feet.y), e.facing, int32_t(e.state),
                   int32_t(e.animation), int32_t(e.animationStart), e.hp, int32_t(e.kind)});
}

void Room::listAll(std::vector<Id>& out) const {
  out.clear();
  for (Id id = 0; id < entities_.size(); ++id)
    if (entities_[id].body) out.push_back(id);
}

void Room::listInView(Id player, std::vector<Id>& out) const {
  out.clear();
  const b2Vec2 eye = entities_[player].feet;
  for (const Grid* grid : {&players_, &monsters_})
    grid->near(eye, {kViewAcross, kViewUp}, [&](Id id) {
      const b2Vec2 gap = b2Abs(entities_[id].feet - eye);
      if (gap.x <= kViewAcross && gap.y <= kViewUp) out.push_back(id);
    });
  std::ranges::sort(out);
}
