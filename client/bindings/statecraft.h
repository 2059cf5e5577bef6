// The Statecraft client, for any language that can call C.
//
// Use each client from one thread at a time. The library makes no callback and never waits for the
// network: it works inside sc_poll, and its only thread is one that looks up a server's name. No
// function throws, and a null client or an index out of range does nothing. Text is UTF-8, and
// belongs to the library: it lasts until sc_scene changes or sc_close, unless a comment says
// otherwise. Lengths are in metres, y up.

//
// Later versions may add fields to the structs. A caller states the sizes that it was built with
// when it connects, and the library then reads and writes no more than those.
#ifndef STATECRAFT_H_
#define STATECRAFT_H_

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C
#include <stdint.h>

#if defined(_WIN32) && defined(SC_BUILDING)
#define SC_API __declspec(dllexport)
#elif defined(_WIN32)
#define SC_API __declspec(dllimport)
#else
#define SC_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sc_client sc_client;

enum {
  SC_CONNECTING = 0,
  SC_PLAYING = 1,
  // The rest are endings, which sc_message puts in words.
  SC_LEFT = 2,
  SC_UNREACHABLE = 3,
  SC_WRONG_VERSION = 4,
  SC_WRONG_KEY = 5,
  SC_FULL = 6,
  SC_REFUSED = 7,
  SC_SERVER_STOPPED = 8,
  SC_TIMED_OUT = 9,
  SC_KICKED = 10,
  SC_BAD_SERVER = 11,
  // Something on this side went wrong, such as a name that does not resolve.
  SC_FAILED = 12
};

// What one of an entity's state machines shows.
typedef struct sc_layer {
  const char* state;
  // The heaviest clip; "" if the state plays none.
  const char* clip;
  // Unity's Animator.StringToHash of each name. A clip that there is none of has 0.
  int32_t state_hash;
  int32_t clip_hash;
  // The step at which the state was entered. It changes when a state restarts.
  uint32_t since;
  // The clip's frame, and how far through the clip that is, from 0 to 1.
  uint32_t frame;
  float phase;
  float speed;
  // The value of the state's blend tree.
  float blend;
  // How far the cross-fade into the state has come, from 0 to 1, and the clip that it is leaving.
  float fade;
  int32_t fading_clip_hash;
  float fading_phase;
  // Whether to flip the sprite left to right.
  int32_t mirrored;
  int32_t unused;
  // `phase` runs over a reversed, ping-pong or repeated Aseprite tag as it is played. These two are
  // the same moments within one forward pass of the tag, which is how Unity imports it.
  float tag_phase;
  float fading_tag_phase;
} sc_layer;

typedef struct sc_entity {
  const char* kind;
  // Its player's, or "". It lasts until the next sc_poll.
  const char* name;
  uint32_t id;
  // Whether it is this client's character.
  int32_t own;
  // Its feet, and its height above the ground in a top-down game.
  float x, y, z;
  // Of a crate or a ball, about its centre, in radians anticlockwise.
  float angle;
  float width, height;
  // From 0 to 7, anticlockwise from right.
  int32_t facing;
  int32_t hp, max_hp;
  int32_t layer_count;
  // The first layer. It stays last, so that both structs can grow.
  sc_layer layer;
} sc_entity;

enum {
  SC_APPEARED = 0,
  SC_ENTERED = 1,
  SC_EVENT = 2,
  SC_REMOVED = 3,
  SC_OUT_OF_VIEW = 4,
  SC_CHAT = 5,
  SC_ANNOUNCEMENT = 6,
  // To a command: `name` is the command, and `text` why it was refused, or "".
  SC_ANSWER = 7,
  // From a script: `name` is the message's, and `text` its value, as sc_entity_text gives one.
  SC_MESSAGE = 8
};

typedef struct sc_event {
  // The state that was entered, the event, the chat's speaker, or else the kind. From SC_CHAT on,
  // both of these last until the next sc_next_event.
  const char* name;
  const char* text;
  int32_t type;
  uint32_t entity;
  uint32_t step;
  int32_t layer;
  // The number that an SC_EVENT carries.
  double value;
} sc_event;

enum {
  SC_TAKES_NOTHING = 0,
  SC_TAKES_CHOICE = 1,
  SC_TAKES_INT = 2,
  SC_TAKES_FLOAT = 3,
  SC_TAKES_BOOL = 4,
  SC_TAKES_TEXT = 5
};

typedef struct sc_command {
  const char* name;
  // Of a number.
  double least, most;
  int32_t takes;
  int32_t choice_count;
} sc_command;

// Its text lasts until the next sc_poll.
typedef struct sc_member {
  const char* name;
  // Its character's id, or 0.
  uint32_t entity;
  int32_t spectator;
  int32_t away;
} sc_member;

typedef struct sc_listed_room {
  const char* name;
  // Of the room's own machine.
  const char* state;
  int32_t players, seats;
  int32_t locked;
} sc_listed_room;

// Any text may be null, and all zeros is a good start.
typedef struct sc_options {
  // "host:port".
  const char* address;
  const char* name;
  // Null for any free seat. In its place: make a private room, or join the one with a code.
  const char* room;
  const char* invite;
  // Whichever the server asks for.
  const char* password;
  const char* token;
  // The 64 hex digits that the server's key must be. Otherwise it is pinned on first use.
  const char* server_key;
  // Holds pinned keys and the player's own; null for the system's usual folder.
  const char* state_folder;
  // Which of the player's keys to use, for several people on one machine.
  const char* profile;
  int32_t make_private;
  // Watch, with no character.
  int32_t spectate;
  // Take no seat. The status becomes SC_LEFT once sc_listed has the list.
  int32_t list_rooms;
  // If not null, the map and art are fetched for sc_image and sc_draw, and kept in this folder; ""
  // for the user's cache.
  const char* art_folder;
  // Show the own character only as the server has it, even in a game that asks for prediction.
  int32_t no_prediction;
} sc_options;

enum { SC_PICTURE = 0, SC_RECTANGLE = 1, SC_ELLIPSE = 2 };

// Something to draw: a tile, a frame of an entity's clip, a shadow or a health bar.
typedef struct sc_sprite {
  int32_t form;
  // Of a picture: an index for sc_image, and its pixels there, from the top left corner.
  int32_t image;
  int32_t source_x, source_y, source_width, source_height;
  // Its centre and its size. A negative side flips it.
  float x, y, width, height;
  // About the centre and after any flip, in radians anticlockwise.
  float angle;
  // 0xRRGGBBAA. A picture's is white, with its opacity.
  uint32_t colour;
} sc_sprite;

// The map, and the part of it that the last sc_draw was for.
typedef struct sc_scenery {
  float width, height;
  // The scale of the map's tiles.
  float pixels_per_metre;
  float left, bottom, right, top;
  // 0xRRGGBBAA.
  uint32_t background;
  // If not, the sprites leave the map out: draw its solids.
  int32_t has_tile_art;
} sc_scenery;

enum { SC_WALL = 0, SC_ONE_WAY = 1, SC_LADDER = 2, SC_LOW = 3 };

// A convex shape, or a line, that the server takes as solid.
typedef struct sc_solid {
  int32_t type;
  int32_t corner_count;
  float x[8], y[8];
} sc_solid;

// A name or a number over the map. Its text lasts until the next sc_draw.
typedef struct sc_label {
  const char* text;
  // The middle of its bottom edge.
  float x, y;
  uint32_t colour;
  int32_t large;
} sc_label;

typedef struct sc_kind {
  const char* name;
  float width, height;
  int32_t layer_count, clip_count;
  // Its one entity is the room's own machine, which has nothing to draw.
  int32_t is_room;
} sc_kind;

// One forward pass of an Aseprite tag.
typedef struct sc_clip {
  const char* name;
  int32_t frame_count;
} sc_clip;

typedef struct sc_frame {
  uint32_t ms;
  // As a sprite has them. The image is -1 if there is no art, or no `art_folder`.
  int32_t image;
  int32_t source_x, source_y, source_width, source_height;
  // Where it goes, from the feet.
  float left, bottom, width, height;
} sc_frame;

// A key, by SDL's name in lower case, such as "left shift", "mouse left" or "pad a".
typedef struct sc_key {
  const char* name;
  // A button, or "left", "right", "down" or "up".
  const char* action;
} sc_key;

// The size of each struct, as the caller has it.
typedef struct sc_sizes {
  uint32_t sizes, options, layer, entity, event, command, member, listed_room, sprite, scenery,
      solid, label, kind, clip, frame, key;
} sc_sizes;

// The library's, such as "0.1.0".
SC_API const char* sc_version(void);

// Starts to connect. It returns null only if there is no memory. A binding for another language
// gives the sizes of its own structs; in C and C++, call sc_connect.
SC_API sc_client* sc_connect_sized(const sc_options* options, const sc_sizes* sizes);
// The library's own symbol of this name takes the structs as they were in 0.1.0.
SC_API sc_client* sc_connect(const sc_options* options);
static inline sc_client* sc_connect_with_this_header(const sc_options* options) {
  const sc_sizes sizes = {
      sizeof(sc_sizes),  sizeof(sc_options), sizeof(sc_layer),  sizeof(sc_entity),
      sizeof(sc_event),  sizeof(sc_command), sizeof(sc_member), sizeof(sc_listed_room),
      sizeof(sc_sprite), sizeof(sc_scenery), sizeof(sc_solid),  sizeof(sc_label),
      sizeof(sc_kind),   sizeof(sc_clip),    sizeof(sc_frame),  sizeof(sc_key)};
  return sc_connect_sized(options, &sizes);
}
#define sc_connect sc_connect_with_this_header

// Says goodbye, and frees the client.
SC_API void sc_close(sc_client* client);

// Receives, sends and samples the entities. Call it once a frame. Returns the status.
SC_API int32_t sc_poll(sc_client* client);
SC_API const char* sc_message(const sc_client* client);
SC_API const char* sc_room(const sc_client* client);
// Of a private room, or "".
SC_API const char* sc_invite(const sc_client* client);
// Goes up with each change of map, reload and new connection. Entities then appear afresh.
SC_API uint32_t sc_scene(const sc_client* client);
// Whether the server has fallen silent, and the library is trying to get back to it.
SC_API int32_t sc_reconnecting(const sc_client* client);
SC_API int32_t sc_top_down(const sc_client* client);

// A button's index by its name, or -1; and its name by its index, or null. They need SC_PLAYING.
SC_API int32_t sc_button(const sc_client* client, const char* name);
SC_API const char* sc_button_name(const sc_client* client, int32_t button);
SC_API void sc_set_button(sc_client* client, int32_t button, int32_t down);
// Each axis from -1 to 1.
SC_API void sc_set_stick(sc_client* client, float x, float y);
// A direction; 0, 0 for none.
SC_API void sc_set_aim(sc_client* client, float x, float y);
SC_API void sc_click(sc_client* client, float x, float y);
SC_API void sc_say(sc_client* client, const char* text);
// For a spectator: follow the next player or, if `direction` is negative, the one before.
SC_API void sc_watch(sc_client* client, int32_t direction);
// The id of the entity to point a camera at, or 0.
SC_API uint32_t sc_focus(const sc_client* client);

// Copies up to `capacity` entities, as of the last sc_poll, and returns how many there are.
SC_API int32_t sc_entities(const sc_client* client, sc_entity* entities, int32_t capacity);
// These take an index into that list, and return 0 if there is no such thing.
SC_API int32_t sc_entity_layer(const sc_client* client, int32_t index, int32_t layer,
                               sc_layer* out);
// "score", "team" or a shared parameter. A cooldown gives the seconds left.
SC_API int32_t sc_entity_value(const sc_client* client, int32_t index, const char* name,
                               double* out);

// A shared parameter: text as it is, or a table as JSON. Null if there is none, or it has yet to
// come. What this call and the other two of its sort give lasts until the next of them.
SC_API const char* sc_entity_text(sc_client* client, int32_t index, const char* name);

// The game's commands and their choices, by index. Each gives 0 or null past the end.
SC_API int32_t sc_command_at(const sc_client* client, int32_t index, sc_command* out);
SC_API const char* sc_command_choice(const sc_client* client, int32_t index, int32_t choice);
// `argument` may be null. An SC_ANSWER follows.
SC_API void sc_send_command(sc_client* client, const char* name, const char* argument);

// The name of the map that the room is on.
SC_API const char* sc_map(const sc_client* client);
// The room's own machine, as sc_entity_layer and sc_entity_value give an entity's.
SC_API int32_t sc_room_layer(const sc_client* client, int32_t layer, sc_layer* out);
SC_API int32_t sc_room_value(const sc_client* client, const char* name, double* out);
SC_API const char* sc_room_text(sc_client* client, const char* name);
// Who is in the room, and the rooms that `list_rooms` asked for. Each gives 0 past the end.
SC_API int32_t sc_member_at(const sc_client* client, int32_t index, sc_member* out);
SC_API int32_t sc_listed(const sc_client* client, int32_t index, sc_listed_room* out);
// A saved parameter, as the server has last confirmed storing it. 0 if it has not.
SC_API int32_t sc_saved(const sc_client* client, const char* name, double* out);
SC_API const char* sc_saved_text(sc_client* client, const char* name);

// What the game is made of, by index. Each gives 0 or null past the end.
SC_API int32_t sc_kind_at(const sc_client* client, int32_t index, sc_kind* out);
SC_API const char* sc_layer_name(const sc_client* client, int32_t kind, int32_t layer);
SC_API int32_t sc_clip_at(const sc_client* client, int32_t kind, int32_t index, sc_clip* out);
SC_API int32_t sc_frame_at(const sc_client* client, int32_t kind, int32_t clip, int32_t index,
                           sc_frame* out);

// The keys that the window would play this game by. In place of sc_set_button and sc_set_stick,
// tell the library of each. They may change with the scene.
SC_API int32_t sc_key_at(const sc_client* client, int32_t index, sc_key* out);
SC_API void sc_set_key(sc_client* client, int32_t index, int32_t down);
// A gamepad's two sticks, to go with those keys.
SC_API void sc_set_pad(sc_client* client, float x, float y, float aim_x, float aim_y);
// The mouse, in the pixels of the last sc_draw from the top left, to aim and click if the game
// does.
SC_API void sc_set_pointer(sc_client* client, float x, float y, int32_t pressing);

// These five need `art_folder`, and otherwise give 0 or null.
// A PNG file, by its index from 0, and its size in bytes. Null past the end.
SC_API const void* sc_image(const sc_client* client, int32_t index, int32_t* size);
// Points a camera for a window of so many pixels, and copies up to `capacity` of the sprites in its
// view, from the back to the front. Returns how many there are.
SC_API int32_t sc_draw(sc_client* client, int32_t width, int32_t height, sc_sprite* sprites,
                       int32_t capacity);
SC_API int32_t sc_label_at(const sc_client* client, int32_t index, sc_label* out);
SC_API int32_t sc_get_scenery(const sc_client* client, sc_scenery* out);
SC_API int32_t sc_solid_at(const sc_client* client, int32_t index, sc_solid* out);

// Takes the next event whose moment has come on screen. Returns 0 if there is none.
SC_API int32_t sc_next_event(sc_client* client, sc_event* out);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming)

#endif  // STATECRAFT_H_
