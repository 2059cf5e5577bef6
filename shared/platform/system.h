// What differs between operating systems. system_posix.cpp and system_windows.cpp define these, and
// Environment.
#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

#include "shared/platform/files.h"

namespace statecraft {

enum class IfPresent : uint8_t { kKeep, kReplace };
/// Makes a file appear whole or not at all, in a folder that exists, for its user alone.
std::error_code PublishFile(const std::filesystem::path& path, std::string_view content,
                            IfPresent if_present, Durability durability);

/// A command that root runs would otherwise leave files that the service cannot read.
void TakeFoldersOwner(const std::filesystem::path& path);

/// Opens a file, which it makes if need be, in order to lock it. Throws std::system_error.
intptr_t OpenToLock(const std::filesystem::path& path);
bool Lock(intptr_t file, bool wait);
void CloseAndUnlock(intptr_t file);

enum class Purpose : uint8_t { kState, kCache };
/// The user's folder for Statecraft, where this system usually has such things. Throws
/// std::runtime_error.
std::filesystem::path UserFolder(Purpose purpose);

/// If this code is in a shared library, keeps that loaded, for a thread that may outlive its
/// caller.
void KeepLibraryLoaded();

/// Has the terminal take what is printed as UTF-8.
void UseUtf8Console();

}  // namespace statecraft
