#include "files/linux_calls.h"

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <fstream>
#include <locale>
#include <sstream>
#include <thread>

namespace scorequant {
namespace {

bool ListsCpu(const std::string& controllers) {
  return ("," + controllers + ",").find(",cpu,") != std::string::npos;
}

// From lines of "number:controllers:path". Version 2 lists no controllers.
std::optional<std::string> OwnCgroup(const std::string& root, bool version_2) {
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(file, number, ':') &&
       std::getline(file, controllers, ':') && std::getline(file, path);) {
    if (version_2 ? controllers.empty() : ListsCpu(controllers)) return path;
  }
  return std::nullopt;
}

// A mount table writes a space or a backslash as three octal digits.
std::string UnescapeMountPath(std::string path) {
  for (size_t at = 0; at + 3 < path.size(); ++at) {
    if (path[at] != '\\') continue;
    int code = 0;
    for (const char digit : path.substr(at + 1, 3)) {
      code = 8 * code + (digit - '0');
    }
    path.replace(at, 4, 1, static_cast<char>(code));
  }
  return path;
}

std::ifstream OpenNumbers(const std::string& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  return file;
}

// A quota of "max" or -1 means that there is no limit.
int64_t CoresOfCgroup(const std::string& folder, bool version_2) {
  int64_t quota = 0;
  int64_t period = 0;
  if (version_2) {
    OpenNumbers(folder + "/cpu.max") >> quota >> period;
  } else {
    OpenNumbers(folder + "/cpu.cfs_quota_us") >> quota;
    OpenNumbers(folder + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? (quota - 1) / period + 1 : INT_MAX;
}

}  // namespace

std::optional<int> CpuQuota(const std::string& root) {
  int64_t cores = INT_MAX;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  // "id parent device top mount_point ... - type source options"
  for (std::string line; std::getline(mounts, line);) {
    std::istringstream fields(line);
    std::string skipped, top, mount_point, type, options;
    fields >> skipped >> skipped >> skipped >> top >> mount_point;
    while (skipped != "-" && fields) fields >> skipped;
    fields >> type >> skipped >> options;
    const bool version_2 = type == "cgroup2";
    if (!version_2 && !(type == "cgroup" && ListsCpu(options))) continue;

    // A container may be shown only the part of the tree under `top`.
    top = top == "/" ? "" : UnescapeMountPath(top);
    const std::optional<std::string> own = OwnCgroup(root, version_2);
    if (!own || !(*own + "/").starts_with(top + "/")) continue;
    const std::string mounted = root + UnescapeMountPath(mount_point);
    for (std::string path = own->substr(top.size());;
         path.resize(path.rfind('/'))) {
      cores = std::min(cores, CoresOfCgroup(mounted + path, version_2));
      if (path.empty()) break;
    }
  }
  if (cores == INT_MAX) return std::nullopt;
  return static_cast<int>(cores);
}

int UsableCores() {
  static const std::optional<int> quota = CpuQuota();
  cpu_set_t cores;
  const int allowed =
      sched_getaffinity(0, sizeof cores, &cores) == 0
          ? CPU_COUNT(&cores)
          : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, std::min(allowed, quota.value_or(allowed)));
}

void AskForHugePages(void* memory, size_t bytes) {
  madvise(memory, bytes, MADV_HUGEPAGE);
}

bool ListsDescriptors(const std::filesystem::path& folder) {
  return folder.native().starts_with("/proc/") && folder.filename() == "fd";
}

bool ListsOwnDescriptors(const std::filesystem::path& folder) {
  std::error_code missing;
  const auto own = std::filesystem::canonical("/proc/self", missing) / "";
  return ListsDescriptors(folder) && folder.native().starts_with(own.native());
}

}  // namespace scorequant
