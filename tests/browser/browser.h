#pragma once

#include <string>
#include <vector>

#include "tests/support/http.h"
#include "tests/support/process.h"

namespace statecraft {

/// Headless Chromium, through WebDriver. Any name that ends in .test is 127.0.0.1.
class Browser {
 public:
  explicit Browser(const TempFolder& home, const std::vector<std::string>& more_arguments = {});
  ~Browser() { http_.Send("DELETE", session_, ""); }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  void Open(const std::string& url) { Call("/url", {{"url", url}}); }
  void Reload() { Call("/refresh", nlohmann::json::object()); }
  /// It waits for a promise that the script returns.
  nlohmann::json Run(const std::string& script);
  /// Whether an expression is truthy. One that throws is not.
  bool Holds(const std::string& expression);
  /// Of all that match, a line each.
  std::string Text(const std::string& selector);
  /// With the mouse. False if it is not there, or is replaced meanwhile.
  bool Click(const std::string& xpath);
  /// A call of the DevTools protocol.
  nlohmann::json DevTools(const std::string& method, const nlohmann::json& parameters);
  /// By its KeyboardEvent.code, which must also be its `key` if that matters.
  void SetKey(const std::string& code, bool down);
  void Press(const std::string& code);
  /// Into whatever has the focus.
  void Type(const std::string& text) { DevTools("Input.insertText", {{"text", text}}); }
  /// In points. A phone has touch, and two pixels to a point.
  void SetScreen(int width, int height, bool phone);
  /// Into the folder that STATECRAFT_SCREENSHOTS names, if it is set.
  void Screenshot(const std::string& name);
  /// The console's errors since the last call.
  std::vector<std::string> TakeErrors();

 private:
  nlohmann::json Call(const std::string& path, const nlohmann::json& body);

  const TempFolder& home_;
  Process driver_;
  Http http_;
  std::string session_;
};

}  // namespace statecraft
