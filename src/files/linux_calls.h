// All that needs Linux; the rest is POSIX. The command compiles this too, so it
// uses nothing else of the library.

#ifndef SCOREQUANT_FILES_LINUX_CALLS_H_
#define SCOREQUANT_FILES_LINUX_CALLS_H_

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

namespace scorequant {

// The tightest quota of the process's cgroup and those above it, in version 1
// or 2, rounded up to whole cores. `root` stands before every path.
std::optional<int> CpuQuota(const std::string& root = "");

// Those that the process may run on, within its quota.
int UsableCores();

void AskForHugePages(void* memory, size_t bytes);

// Whether this canonical folder names the open descriptors of some process, or
// of this one.
bool ListsDescriptors(const std::filesystem::path& folder);
bool ListsOwnDescriptors(const std::filesystem::path& folder);

}  // namespace scorequant

#endif  // SCOREQUANT_FILES_LINUX_CALLS_H_
