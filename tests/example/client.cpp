// A client that joins HOST:PORT and prints the first scene that has its own character.

#include <statecraft/client.h>

#include <algorithm>
#include <iostream>

int main(int argc, char** argv) try {
  statecraft::UdpClient udp(statecraft::HostPort::Parse(argc > 1 ? argv[1] : "127.0.0.1"),
                            {.name = "Ada"});
  statecraft::Client& client = udp.client();
  std::vector<statecraft::EntityPose> poses;
  const auto is_own = [](const statecraft::EntityPose& pose) { return pose.entity->own; };
  while (std::ranges::none_of(poses, is_own) && !client.ending()) {
    udp.Poll(std::chrono::milliseconds(16));
    statecraft::SampleScene(client, poses);
  }
  for (const statecraft::EntityPose& pose : poses)
    std::cout << pose.entity->kind->name << ": " << pose.layer.state->name << '\n';
  return poses.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
