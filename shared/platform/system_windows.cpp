#include <windows.h>

#include <bit>

#include "shared/base/format.h"
#include "shared/platform/system.h"

namespace statecraft {

namespace {

std::error_code LastError() { return {static_cast<int>(GetLastError()), std::system_category()}; }

}  // namespace

// It takes the permissions of its folder, which under the user's profile are the user's alone.
std::error_code PublishFile(const std::filesystem::path& path, std::string_view content,
                            IfPresent if_present, Durability durability) {
  std::filesystem::path draft = path;
  draft += Format(".{}-{}", GetCurrentProcessId(), GetCurrentThreadId());
  HANDLE file = CreateFileW(draft.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS,
                            FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return LastError();
  const bool syncs = durability == Durability::kOnDisk;
  std::error_code error;
  if (DWORD written = 0;
      !::WriteFile(file, content.data(), static_cast<DWORD>(content.size()), &written, nullptr) ||
      (syncs && !FlushFileBuffers(file)))
    error = LastError();
  CloseHandle(file);
  const DWORD how = (if_present == IfPresent::kReplace ? MOVEFILE_REPLACE_EXISTING : 0) |
                    (syncs ? MOVEFILE_WRITE_THROUGH : 0);
  if (!error && !MoveFileExW(draft.c_str(), path.c_str(), how) &&
      GetLastError() != ERROR_ALREADY_EXISTS)
    error = LastError();
  DeleteFileW(draft.c_str());
  return error;
}

void TakeFoldersOwner(const std::filesystem::path& /*path*/) {}

intptr_t OpenToLock(const std::filesystem::path& path) {
  HANDLE file = CreateFileW(path.c_str(), GENERIC_READ,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) throw std::system_error(LastError());
  return reinterpret_cast<intptr_t>(file);
}

bool Lock(intptr_t file, bool wait) {
  OVERLAPPED start{};
  return LockFileEx(std::bit_cast<HANDLE>(file),
                    LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0,
                    &start);
}

void CloseAndUnlock(intptr_t file) {
  // Closing alone frees it only when the system gets round to it.
  OVERLAPPED start{};
  UnlockFileEx(std::bit_cast<HANDLE>(file), 0, 1, 0, &start);
  CloseHandle(std::bit_cast<HANDLE>(file));
}

std::string Environment(const std::string& name) {
  constexpr DWORD kLongest = 32'767;
  std::wstring value(kLongest, 0);
  value.resize(GetEnvironmentVariableW(PathFromUtf8(name).c_str(), value.data(), kLongest));
  return ToUtf8(value);
}

std::filesystem::path UserFolder(Purpose purpose) {
  const std::filesystem::path local = PathFromUtf8(Environment("LOCALAPPDATA"));
  if (local.empty()) throw std::runtime_error("LOCALAPPDATA is not set; give --state-dir");
  return purpose == Purpose::kState ? local / "statecraft" : local / "statecraft" / "cache";
}

void KeepLibraryLoaded() {
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(&KeepLibraryLoaded), &self);
}

void UseUtf8Console() { SetConsoleOutputCP(CP_UTF8); }

}  // namespace statecraft
