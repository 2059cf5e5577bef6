// A whole client in C: client HOST:PORT [FOLDER]. It joins, walks, says so, and leaves. The
// player's key and the art are kept in a folder with a Korean name inside FOLDER, or else where the
// system usually has them.
#include <statecraft/statecraft.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static void wait_for_frame(void) { Sleep(5); }
#else
#include <unistd.h>
static void wait_for_frame(void) { usleep(5000); }
#endif

// Its index among the entities, or -1.
static int find_own(const sc_client* client, sc_entity* out) {
  static sc_entity entities[256];
  const int count = sc_entities(client, entities, 256);
  for (int i = 0; i < count && i < 256; ++i) {
    if (!entities[i].own) continue;
    *out = entities[i];
    return i;
  }
  return -1;
}

int main(int argc, char** argv) {
  char folder[1024] = "";
  if (argc > 2) snprintf(folder, sizeof folder, "%s/플레이어", argv[2]);
  const sc_options options = {.address = argc > 1 ? argv[1] : NULL,
                              .name = "민지",
                              .state_folder = folder,
                              .art_folder = folder};
  sc_client* client = sc_connect(&options);
  int said = 0;
  for (; sc_poll(client) <= SC_PLAYING; wait_for_frame()) {
    sc_entity own;
    sc_set_stick(client, 1, 0);
    if (!said && find_own(client, &own) >= 0 && strcmp(own.layer.state, "walk") == 0) {
      printf("%s walks, with %s to draw\n", own.name,
             sc_draw(client, 1280, 720, NULL, 0) > 0 ? "sprites" : "nothing");
      sc_say(client, "안녕");
      said = 1;
    }
    for (sc_event event; sc_next_event(client, &event);) {
      if (event.type != SC_CHAT || strcmp(event.name, options.name) != 0) continue;
      printf("%s: %s\n", event.name, event.text);
      sc_close(client);
      return 0;
    }
  }
  fprintf(stderr, "%s\n", sc_message(client));
  sc_close(client);
  return 1;
}
