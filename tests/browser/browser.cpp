#include "tests/browser/browser.h"

#include <unistd.h>

#include <stdexcept>

#include "shared/platform/files.h"

namespace statecraft {

using nlohmann::json;

Browser::Browser(const TempFolder& home, const std::vector<std::string>& more_arguments)
    : home_(home), driver_({"chromedriver", "--port=0"}, home) {
  http_.port = std::to_string(std::stoi(driver_.Await("successfully on port ")));
  std::vector<std::string> arguments = {"--headless",
                                        "--host-resolver-rules=MAP *.test 127.0.0.1",
                                        "--no-proxy-server",
                                        "--disable-background-networking",
                                        "--disable-component-update",
                                        "--disable-dev-shm-usage",
                                        "--window-size=1400,1150",
                                        "--user-data-dir=" + (home.path() / "chromium").string()};
  arguments.append_range(more_arguments);
  if (geteuid() == 0) arguments.emplace_back("--no-sandbox");
  const json options = {{"goog:chromeOptions", {{"args", arguments}}},
                        {"goog:loggingPrefs", {{"browser", "SEVERE"}}}};
  session_ = "/session/" + Call("/session", {{"capabilities", {{"alwaysMatch", options}}}})
                               .at("sessionId")
                               .get<std::string>();
}

json Browser::Run(const std::string& script) {
  return Call("/execute/sync", {{"script", script}, {"args", json::array()}});
}

bool Browser::Holds(const std::string& expression) {
  return Run("try { return Boolean(" + expression + ") } catch { return false }");
}

std::string Browser::Text(const std::string& selector) {
  return Run("return [...document.querySelectorAll('" + selector +
             "')].map(it => it.textContent).join('\\n')");
}

bool Browser::Click(const std::string& xpath) {
  const HttpAnswer found =
      http_.Post(session_ + "/element", {{"using", "xpath"}, {"value", xpath}});
  return found.status == 200 &&
         http_.Post(session_ + "/element/" + found.json()["value"].front().get<std::string>() +
                    "/click")
                 .status == 200;
}

json Browser::DevTools(const std::string& method, const json& parameters) {
  return Call("/goog/cdp/execute", {{"cmd", method}, {"params", parameters}});
}

void Browser::SetKey(const std::string& code, bool down) {
  DevTools("Input.dispatchKeyEvent",
           {{"type", down ? "keyDown" : "keyUp"}, {"code", code}, {"key", code}});
}

void Browser::Press(const std::string& code) {
  for (const bool down : {true, false}) SetKey(code, down);
}

void Browser::SetScreen(int width, int height, bool phone) {
  DevTools("Emulation.setDeviceMetricsOverride", {{"width", width},
                                                  {"height", height},
                                                  {"deviceScaleFactor", phone ? 2 : 1},
                                                  {"mobile", phone}});
  DevTools("Emulation.setTouchEmulationEnabled", {{"enabled", phone}, {"maxTouchPoints", 5}});
}

void Browser::Screenshot(const std::string& name) {
  const std::string folder = Environment("STATECRAFT_SCREENSHOTS");
  if (folder.empty()) return;
  // So that what has just changed is drawn.
  Run("return new Promise(done => setTimeout(done, 400))");
  const std::string encoded =
      home_.Write("shot", http_.Get(session_ + "/screenshot").json()["value"].get<std::string>());
  Process({"sh", "-c", R"(base64 -d "$0" >"$1")", encoded, folder + "/" + name + ".png"}, home_)
      .Wait();
}

std::vector<std::string> Browser::TakeErrors() {
  std::vector<std::string> errors;
  for (const json& entry : Call("/se/log", {{"type", "browser"}}))
    errors.push_back(entry.at("message"));
  return errors;
}

json Browser::Call(const std::string& path, const json& body) {
  const HttpAnswer answer = http_.Post(session_ + path, body);
  if (answer.status != 200) throw std::runtime_error(path + ": " + answer.body);
  return answer.json()["value"];
}

}  // namespace statecraft
