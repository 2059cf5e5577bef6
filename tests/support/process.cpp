#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "shared/platform/files.h"

namespace statecraft {
namespace {

constexpr std::chrono::milliseconds kPause{10};
constexpr int kPausesInAMinute = 6000;
constexpr size_t kLargestOutput = size_t{256} << 20;

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> ServerCommand(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "statecraft-server");
  arguments.insert(arguments.end(), {"--bind", "127.0.0.1", "--port", "0"});
  return arguments;
}

}  // namespace

Process::Process(std::vector<std::string> command, const TempFolder& home,
                 const std::vector<std::string>& more_environment) {
  if (exists(ProgramFolder() / command[0])) command[0] = ProgramFolder() / command[0];
  // The first of a name wins.
  std::vector<std::string> environment = more_environment;
  environment.push_back("XDG_STATE_HOME=" + home.path().string());
  environment.push_back("XDG_CACHE_HOME=" + home.path().string());
  for (char** variable = environ; *variable != nullptr; ++variable)
    environment.emplace_back(*variable);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, streams_.Write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, streams_.Write("err", "").c_str(),
                                   O_WRONLY, 0);
  const int error = posix_spawnp(&pid_, command[0].c_str(), &files, nullptr,
                                 Pointers(command).data(), Pointers(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
  if (status_ >= 0) return;
  Signal(SIGKILL);
  Join();
}

void Process::Join() {
  waitpid(pid_, nullptr, 0);
  status_ = 0;
}

int Process::Wait() {
  for (int pauses = 0; status_ < 0; ++pauses) {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) == pid_) {
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    } else if (pauses == 2 * kPausesInAMinute) {
      throw std::runtime_error("the program did not end; it said:\n" + err());
    } else {
      std::this_thread::sleep_for(kPause);
    }
  }
  return status_;
}

void Process::Signal(int signal) const { kill(pid_, signal); }

std::string Process::out() const { return ReadFile(streams_.path() / "out", kLargestOutput); }
std::string Process::err() const { return ReadFile(streams_.path() / "err", kLargestOutput); }

void Process::WaitUntil(const std::string& text, const std::function<bool()>& said) const {
  for (int pauses = 0; !said(); ++pauses) {
    if (pauses == kPausesInAMinute)
      throw std::runtime_error("the program never said '" + text + "'; it said:\n" + err());
    std::this_thread::sleep_for(kPause);
  }
}

std::string Process::Await(const std::string& text) const {
  std::string word;
  WaitUntil(text, [&] {
    const std::string said = err() + out();
    const size_t found = said.find(text);
    const size_t end =
        found == std::string::npos ? found : said.find_first_of(" \"\n", found + text.size());
    if (end != std::string::npos)
      word = said.substr(found + text.size(), end - found - text.size());
    return end != std::string::npos;
  });
  return word;
}

size_t Process::AwaitOutput(const std::string& text, size_t from) const {
  WaitUntil(text, [&] { return out().find(text, from) != std::string::npos; });
  return out().find(text, from) + text.size();
}

ServerProcess::ServerProcess(std::vector<std::string> arguments, const TempFolder& home,
                             const std::vector<std::string>& more_environment)
    : Process(ServerCommand(std::move(arguments)), home, more_environment),
      port_(Await("on UDP port ")) {}

}  // namespace statecraft
